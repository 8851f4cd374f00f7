/* Reads what an activity's files say about it, off the main thread: a program may need hundreds of
 * libraries, on a slow disk. */
#pragma once

#include "core/record/activity.h"

typedef struct {
  char *path;
  TlSymbolStatus symbols;
  bool loaded_later; /* seen in the last run, and not among what the program needs */
} TlInspectedModule;

typedef struct {
  GPtrArray *checks; /* TlCheck, the gravest first */
  GArray *modules;   /* TlInspectedModule, the program first */
} TlInspection;

void tl_inspection_free(TlInspection *inspection);

/* last_result may be NULL. Fails only when cancelled. */
void tl_inspection_start(const TlActivity *activity, const char *last_result,
                         GCancellable *cancellable, GAsyncReadyCallback done, void *data);
TlInspection *tl_inspection_finish(GAsyncResult *result);
