/* libdebuginfod is loaded on first use: it brings in some thirty libraries, which every launch
 * would otherwise pay for. */
#include "core/symbols/download.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <unistd.h>

static struct {
  __typeof__(debuginfod_begin) *begin;
  __typeof__(debuginfod_end) *end;
  __typeof__(debuginfod_find_debuginfo) *find_debuginfo;
  __typeof__(debuginfod_set_progressfn) *set_progressfn;
  __typeof__(debuginfod_set_user_data) *set_user_data;
  __typeof__(debuginfod_get_user_data) *get_user_data;
} library;

typedef struct {
  const TlSymbolSearch *search;
  const char *module;
} Download;

static void *load_library(void *unused) {
  void *handle = dlopen(DEBUGINFOD_SONAME, RTLD_LAZY);
  if (!handle)
    return NULL;
#define LOAD(name) (library.name = dlsym(handle, "debuginfod_" #name))
  bool complete = LOAD(begin) && LOAD(end) && LOAD(find_debuginfo) && LOAD(set_progressfn) &&
                  LOAD(set_user_data) && LOAD(get_user_data);
#undef LOAD
  return complete ? handle : NULL;
}

static int on_progress(debuginfod_client *client, long bytes, long total) {
  const Download *download = library.get_user_data(client);
  const TlSymbolSearch *search = download->search;
  if (search->progress)
    search->progress(download->module, (uint64_t)MAX(bytes, 0), (uint64_t)MAX(total, 0),
                     search->data);
  return g_cancellable_is_cancelled(search->cancellable);
}

char *tl_download_debug_file(const TlSymbolSearch *search, const char *module,
                             const char *build_id) {
  static GOnce loaded = G_ONCE_INIT;
  const char *servers = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
  if (!search->download || !servers || !*servers ||
      g_cancellable_is_cancelled(search->cancellable) || !g_once(&loaded, load_library, NULL))
    return NULL;
  debuginfod_client *client = library.begin();
  if (!client)
    return NULL;
  Download download = {search, module};
  library.set_user_data(client, &download);
  library.set_progressfn(client, on_progress);
  char *path = NULL;
  int descriptor = library.find_debuginfo(client, (const unsigned char *)build_id, 0, &path);
  library.end(client);
  if (descriptor < 0)
    return NULL;
  close(descriptor);
  return path;
}
