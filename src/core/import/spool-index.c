#include "core/import/spool-index.h"

#include "collector/raw-format.h"

#include <unistd.h>

static int compare_places(const void *first, const void *second) {
  const TlSpoolPlace *a = first, *b = second;
  if (a->stream != b->stream)
    return a->stream < b->stream ? -1 : 1;
  if (a->sequence != b->sequence)
    return a->sequence < b->sequence ? -1 : 1;
  return (a->used < b->used) - (a->used > b->used);
}

GArray *tl_spool_index(int fd, uint64_t size, uint64_t *damaged) {
  GArray *places = g_array_new(false, false, sizeof(TlSpoolPlace));
  TlRawChunk chunk;
  for (uint64_t offset = 0; offset < size; offset += chunk.used) {
    if (pread(fd, &chunk, sizeof chunk, (off_t)offset) != sizeof chunk ||
        !tl_raw_chunk_is_whole(&chunk)) {
      ++*damaged;
      break;
    }
    TlSpoolPlace place = {offset, chunk.stream, chunk.sequence,
                          (uint32_t)MIN(chunk.used, (size - offset) & ~(uint64_t)15)};
    *damaged += place.used < chunk.used;
    g_array_append_val(places, place);
  }
  g_array_sort(places, compare_places);
  return places;
}
