/* Reads the format that glibc has written since 2.2, alone or after the older one. */
#include "core/record/loader-cache.h"

#include <stdint.h>

#define MAGIC "glibc-ld.so.cache1.1"

typedef struct {
  char magic[sizeof MAGIC - 1];
  uint32_t count;
  uint32_t unused[6];
} Header;

/* Strings are at offsets from the header. */
typedef struct {
  int32_t flags;
  uint32_t name;
  uint32_t path;
  uint32_t unused;
  uint64_t capabilities; /* not zero for a variant that only some processors can run */
} Entry;

GPtrArray *tl_loader_cache_find(GBytes *cache, const char *name) {
  GPtrArray *paths = g_ptr_array_new();
  size_t size = 0;
  const char *bytes = cache ? g_bytes_get_data(cache, &size) : NULL;
  const char *start = size ? memmem(bytes, size, MAGIC, strlen(MAGIC)) : NULL;
  if (!start)
    return paths;
  size -= (size_t)(start - bytes);
  Header header;
  if (size < sizeof header)
    return paths;
  memcpy(&header, start, sizeof header);
  /* Any string that starts before the last zero byte ends in time. */
  const char *last_zero = memrchr(start, '\0', size);
  size_t strings_end = last_zero ? (size_t)(last_zero - start) : 0;
  size_t count = MIN(header.count, (size - sizeof header) / sizeof(Entry));
  for (size_t i = 0; i < count; i++) {
    Entry entry;
    memcpy(&entry, start + sizeof header + i * sizeof entry, sizeof entry);
    if (!entry.capabilities && entry.name < strings_end && entry.path < strings_end &&
        strcmp(start + entry.name, name) == 0)
      g_ptr_array_add(paths, (void *)(start + entry.path));
  }
  return paths;
}
