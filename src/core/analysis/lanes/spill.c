/* Slabs of memory, or of a file that is written with system calls and read through a mapping. */
#include "core/analysis/lanes/spill.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLAB ((size_t)8 << 20)
#define RESIDENT_SLABS 1

struct TlSpill {
  GMutex lock;
  GPtrArray *slabs;
  size_t used; /* of the last slab */
  int file;
  guint filed; /* how many slabs are in the file: those next after the resident ones */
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

static void add_slab(TlSpill *spill, int protection, int flags, int file, off_t offset) {
  void *slab = mmap(NULL, SLAB, protection, flags, file, offset);
  if (slab == MAP_FAILED)
    g_error("failed to map %zu bytes", SLAB);
  /* Or one byte that a frame reads would bring the whole slab in. */
  madvise(slab, SLAB, MADV_NOHUGEPAGE);
  g_ptr_array_add(spill->slabs, slab);
  spill->used = 0;
}

static void add_memory(TlSpill *spill) {
  add_slab(spill, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static bool add_file(TlSpill *spill) {
  if (spill->slabs->len != RESIDENT_SLABS + spill->filed)
    return false;
  if (spill->file < 0 && g_mkdir_with_parents(g_get_user_cache_dir(), 0700) == 0)
    spill->file = open(g_get_user_cache_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

  /* Growing past the file size limit would raise a fatal signal instead of failing. */
  struct rlimit limit;
  off_t offset = (off_t)(spill->filed * SLAB);
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)offset + SLAB > limit.rlim_cur ||
      fallocate(spill->file, 0, offset, SLAB) != 0)
    return false;
  add_slab(spill, PROT_READ, MAP_SHARED, spill->file, offset);
  spill->filed++;
  return true;
}

void tl_spill_rest(const TlSpill *spill) {
  for (guint i = 0; i < spill->filed; i++)
    madvise(spill->slabs->pdata[RESIDENT_SLABS + i], SLAB, MADV_DONTNEED);
}

const uint8_t *tl_spill_keep(TlSpill *spill, const uint8_t *bytes, size_t length) {
  g_assert(length <= TL_SPILL_PIECE);
  g_mutex_lock(&spill->lock);
  if (spill->used + length + TL_SPILL_SLACK > SLAB && !add_file(spill))
    add_memory(spill);
  bool filed = spill->filed && spill->slabs->len == RESIDENT_SLABS + spill->filed;
  if (filed && pwrite(spill->file, bytes, length,
                      (off_t)((spill->filed - 1) * SLAB + spill->used)) != (ssize_t)length) {
    filed = false;
    add_memory(spill);
  }
  uint8_t *copy = (uint8_t *)spill->slabs->pdata[spill->slabs->len - 1] + spill->used;
  if (!filed)
    memcpy(copy, bytes, length);
  spill->used += length;
  g_mutex_unlock(&spill->lock);
  return copy;
}
