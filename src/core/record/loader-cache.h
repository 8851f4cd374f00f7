/* The index of libraries that ldconfig keeps for glibc's loader. */
#pragma once

#include <glib.h>

#define TL_LOADER_CACHE_PATH "/etc/ld.so.cache"

/* The paths that cache lists for a library's name, for any architecture, in the loader's order of
 * preference. They point into cache, which may be NULL or damaged. */
GPtrArray *tl_loader_cache_find(GBytes *cache, const char *name);
