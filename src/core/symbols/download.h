/* Fetches debug files from the debuginfod servers that the user has named. */
#pragma once

#include "core/symbols/symbol-search.h"

/* The path of the file in debuginfod's cache, or NULL. Does nothing unless the search allows
 * downloads and DEBUGINFOD_URLS is set. module is only for reporting progress. */
char *tl_download_debug_file(const TlSymbolSearch *search, const char *module,
                             const char *build_id);
