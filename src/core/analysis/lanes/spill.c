/* Slabs of memory that move to a file as they fill. */
#include "core/analysis/lanes/spill.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLAB ((size_t)2 << 20)
#define RESIDENT_SLABS 4

struct TlSpill {
  GMutex lock;
  GPtrArray *slabs;
  size_t used; /* of the last slab */
  int file;
  guint
      filed; /* slabs after the resident ones that are in the file; none follows one that is not */
};

static void unmap_slab(void *slab) {
  munmap(slab, SLAB);
}

TlSpill *tl_spill_new(void) {
  TlSpill *spill = g_new0(TlSpill, 1);
  g_mutex_init(&spill->lock);
  spill->slabs = g_ptr_array_new_with_free_func(unmap_slab);
  spill->used = SLAB;
  spill->file = -1;
  return spill;
}

void tl_spill_free(TlSpill *spill) {
  g_ptr_array_unref(spill->slabs);
  if (spill->file >= 0)
    close(spill->file);
  g_mutex_clear(&spill->lock);
  g_free(spill);
}

static uint8_t *map_slab(void *address, int protection, int flags, int file, off_t offset) {
  void *slab = mmap(address, SLAB, protection, flags, file, offset);
  if (slab == MAP_FAILED)
    g_error("failed to map %zu bytes", SLAB);
  return slab;
}

static void move_to_file(TlSpill *spill, guint index) {
  if (spill->file < 0 && g_mkdir_with_parents(g_get_user_cache_dir(), 0700) == 0)
    spill->file = open(g_get_user_cache_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

  /* A write past the file size limit would raise a fatal signal instead of failing. */
  struct rlimit limit;
  off_t offset = (off_t)((index - RESIDENT_SLABS) * SLAB);
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)offset + SLAB > limit.rlim_cur)
    return;

  void *slab = spill->slabs->pdata[index];
  if (index != RESIDENT_SLABS + spill->filed ||
      pwrite(spill->file, slab, SLAB, offset) != (ssize_t)SLAB)
    return;
  spill->filed++;
  map_slab(slab, PROT_READ, MAP_SHARED | MAP_FIXED, spill->file, offset);
  /* Or one byte that a frame reads would bring the whole slab back. */
  madvise(slab, SLAB, MADV_NOHUGEPAGE);
}

void tl_spill_rest(const TlSpill *spill) {
  for (guint i = 0; i < spill->filed; i++)
    madvise(spill->slabs->pdata[RESIDENT_SLABS + i], SLAB, MADV_DONTNEED);
}

const uint8_t *tl_spill_keep(TlSpill *spill, const uint8_t *bytes, size_t length) {
  g_assert(length <= TL_SPILL_PIECE);
  g_mutex_lock(&spill->lock);
  if (spill->used + length + TL_SPILL_SLACK > SLAB) {
    if (spill->slabs->len > RESIDENT_SLABS)
      move_to_file(spill, spill->slabs->len - 1);
    int populate = spill->slabs->len > 0 ? MAP_POPULATE : 0;
    g_ptr_array_add(spill->slabs, map_slab(NULL, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0));
    spill->used = 0;
  }
  uint8_t *copy = (uint8_t *)spill->slabs->pdata[spill->slabs->len - 1] + spill->used;
  memcpy(copy, bytes, length);
  spill->used += length;
  g_mutex_unlock(&spill->lock);
  return copy;
}
