/* Turns what the collector wrote into a run: threads, objects, waits and their wakers. */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

/* What the activity says about the modules that turn up. */
typedef struct {
  /* Sets of_interest and level of a module, given its path. program is the executable of the
   * process that loaded it. */
  void (*choose)(TlModule *module, const char *program, void *data);
  /* Whether a process whose last program was this is the application of interest. It and its
   * descendants are; the rest are launchers. If none is, none is a launcher either. */
  bool (*is_application)(const char *program, void *data);
  /* Called now and then with the fraction done. May be NULL. */
  void (*progress)(double fraction, void *data);
  /* The same during a download of symbols. total is 0 while it is unknown. May be NULL. */
  void (*downloading)(const char *module, uint64_t bytes, uint64_t total, void *data);
  void *data;
  bool embed_sources;
} TlImportOptions;

/* Reads a spool (core/record/arena.h writes it) into an empty run, with symbols. Sets all but
 * command, recorded_at and exit_status, sets complete if nothing was lost, and leaves the analysis
 * to the caller. Damaged and unfinished spools give what they hold, with diagnostics. */
bool tl_import_spool(const char *spool, const TlImportOptions *options, TlRun *run,
                     GCancellable *cancellable, GError **error);
