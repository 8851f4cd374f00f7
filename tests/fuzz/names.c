/* Any bytes as a symbol's name, and as the loader's cache. */
#include "core/record/loader-cache.h"
#include "core/symbols/demangle.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
  g_free(tl_demangle_shorten(text));
  g_autoptr(GBytes) cache = g_bytes_new(data, size);
  g_autoptr(GPtrArray) paths = tl_loader_cache_find(cache, "libc.so.6");
  for (unsigned i = 0; i < paths->len; i++)
    g_assert_cmpuint(strlen(paths->pdata[i]), <, size);
  return 0;
}
