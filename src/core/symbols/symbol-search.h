/* Where to look for a module's file and its debug information, besides the usual places. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

/* All of it may be zero. */
typedef struct {
  const char *sysroot;        /* holds the files of the machine that recorded the run */
  const char *const *folders; /* hold modules, debug files or a .build-id folder */
  bool download;              /* from the servers in DEBUGINFOD_URLS, if it names any */
  /* Called now and then during a download. total is 0 while it is unknown. */
  void (*progress)(const char *module, uint64_t bytes, uint64_t total, void *data);
  void *data;
  GCancellable *cancellable;
} TlSymbolSearch;
