/* Slabs of memory that move to a file as they fill. */
#include "core/analysis/lanes/scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLAB ((size_t)2 << 20)
#define RESIDENT_SLABS 4

struct TlScratch {
  GMutex lock;
  GPtrArray *slabs;
  size_t used; /* of the last slab */
  int file;
};

static void unmap_slab(void *slab) {
  munmap(slab, SLAB);
}

TlScratch *tl_scratch_new(void) {
  TlScratch *scratch = g_new0(TlScratch, 1);
  g_mutex_init(&scratch->lock);
  scratch->slabs = g_ptr_array_new_with_free_func(unmap_slab);
  scratch->used = SLAB;
  scratch->file = -1;
  return scratch;
}

void tl_scratch_free(TlScratch *scratch) {
  g_ptr_array_unref(scratch->slabs);
  if (scratch->file >= 0)
    close(scratch->file);
  g_mutex_clear(&scratch->lock);
  g_free(scratch);
}

static uint8_t *map_slab(void *address, int protection, int flags, int file, off_t offset) {
  void *slab = mmap(address, SLAB, protection, flags, file, offset);
  if (slab == MAP_FAILED)
    g_error("failed to map %zu bytes", SLAB);
  return slab;
}

static void move_to_file(TlScratch *scratch, guint index) {
  if (scratch->file < 0 && g_mkdir_with_parents(g_get_user_cache_dir(), 0700) == 0)
    scratch->file = open(g_get_user_cache_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

  /* A write past the file size limit would raise a fatal signal instead of failing. */
  struct rlimit limit;
  off_t offset = (off_t)((index - RESIDENT_SLABS) * SLAB);
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)offset + SLAB > limit.rlim_cur)
    return;

  void *slab = scratch->slabs->pdata[index];
  if (pwrite(scratch->file, slab, SLAB, offset) == (ssize_t)SLAB)
    map_slab(slab, PROT_READ, MAP_SHARED | MAP_FIXED, scratch->file, offset);
}

const uint8_t *tl_scratch_keep(TlScratch *scratch, const uint8_t *bytes, size_t length) {
  g_assert(length <= TL_SCRATCH_PIECE);
  g_mutex_lock(&scratch->lock);
  if (scratch->used + length + TL_SCRATCH_SLACK > SLAB) {
    if (scratch->slabs->len > RESIDENT_SLABS)
      move_to_file(scratch, scratch->slabs->len - 1);
    int populate = scratch->slabs->len > 0 ? MAP_POPULATE : 0;
    g_ptr_array_add(scratch->slabs, map_slab(NULL, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0));
    scratch->used = 0;
  }
  uint8_t *copy = (uint8_t *)scratch->slabs->pdata[scratch->slabs->len - 1] + scratch->used;
  memcpy(copy, bytes, length);
  scratch->used += length;
  g_mutex_unlock(&scratch->lock);
  return copy;
}
