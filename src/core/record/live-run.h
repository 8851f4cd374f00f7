/* The user's runs that are being recorded just now, as another process finds them. */
#pragma once

#include "core/record/conversion.h"
#include "core/record/scratch.h"

#include <gio/gio.h>
#include <unistd.h>

/* For the recorder: the run can be found until this is closed, or the recorder dies. */
typedef int TlLiveMark;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(TlLiveMark, close, -1)
TlLiveMark tl_live_run_announce(const TlScratch *scratch);

typedef struct {
  int32_t recorder; /* its pid */
  char *folder;
  char *command; /* valid UTF-8 */
} TlLiveRun;

GPtrArray *tl_live_run_list(void);
/* Only to the process that still holds the run's mark. */
bool tl_live_run_signal(const TlLiveRun *run, int number);
/* The text of the finding that the run of this recorder hangs, or NULL. As slow as the next. */
char *tl_live_run_explain_hang(int32_t recorder);
/* Writes a result of the run so far, without disturbing it. With no path, it goes beside the result
 * to come. *written is where it went. Slow: call it off the main thread. */
TlRun *tl_live_run_snapshot(const TlLiveRun *run, const char *path,
                            const TlConversionWatcher *watcher, char **written, GError **error);
