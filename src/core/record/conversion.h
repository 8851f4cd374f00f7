/* Turns a finished spool and its notes into a result. */
#pragma once

#include "core/model/run.h"
#include "core/record/run-notes.h"

typedef struct {
  void (*progress)(double fraction, void *data); /* may be NULL */
  void *data;
  GCancellable *cancellable;
  bool (*is_wanted)(const TlRun *run, void *data); /* optional; if not, fails without an error */
} TlConversionWatcher;

/* Writes notes->result. If a file has taken that name, changes it to an unused one. */
TlRun *tl_conversion_run(const char *spool, TlRunNotes *notes, const TlConversionWatcher *watcher,
                         GError **error);
