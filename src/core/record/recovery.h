/* Runs that were recorded but have no result: their recorder was killed, could not write the
 * result, or never existed. Each is known by the path of its scratch folder. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  char *folder;
  char *command;       /* valid UTF-8 */
  int64_t recorded_at; /* seconds since 1970 */
  bool running;    /* its target still runs: recovering now ends the recording, not the target */
  bool unattended; /* made by `tautline record --print-variables`: it may not have begun yet */
} TlLostRun;

/* The user's TlLostRun, oldest first. Quick enough for every start. */
GPtrArray *tl_recovery_list(void);

/* Writes the result, removes the scratch and returns the result's path. With no result given, it
 * goes where it was meant to, under a new name if that is taken. Slow: call it off the main thread.
 */
char *tl_recovery_recover(const char *folder, const char *result, GCancellable *cancellable,
                          GError **error);
bool tl_recovery_discard(const char *folder, GError **error);
