/* A run of `tautline record` as the window sees it: a child process, watched from the main loop.
 *
 * Dropping the object, or dying, harms nothing: the run goes on and its result is written.
 *
 * Signals:
 *   changed()                  the progress has
 *   output(const char *text)   more of what the target and the recorder printed, as valid UTF-8
 *   finished()                 once, last; see tl_recording_get_error()
 */
#pragma once

#include "core/record/activity.h"

typedef enum {
  TL_PHASE_STARTING,
  TL_PHASE_RUNNING,
  TL_PHASE_LINGERING, /* the launched process has ended, and processes that it started have not */
  TL_PHASE_STOPPING,
  TL_PHASE_IMPORTING,
} TlRecordingPhase;

typedef struct {
  TlRecordingPhase phase;
  bool paused;
  TlTime elapsed;
  uint32_t threads; /* alive now */
  uint32_t active;  /* of those, the ones that are not waiting: the live concurrency */
  uint32_t cpus;
  uint64_t waits;
  uint64_t bytes;
  double imported; /* from 0 to 1 */
} TlRecordingProgress;

#define TL_TYPE_RECORDING (tl_recording_get_type())
G_DECLARE_FINAL_TYPE(TlRecording, tl_recording, TL, RECORDING, GObject)

/* result must not exist yet. Files that the redirections name are replaced: ask first (see
 * tl_activity_check_replaced()). */
TlRecording *tl_recording_start(const TlActivity *activity, const char *result, GError **error);

const TlRecordingProgress *tl_recording_get_progress(TlRecording *recording);
const char *tl_recording_get_result(TlRecording *recording);
/* Once finished: why there is no result, or NULL if there is one. */
const GError *tl_recording_get_error(TlRecording *recording);

void tl_recording_set_paused(TlRecording *recording, bool paused);
/* Ends the target and keeps the run. A target that does not end when asked is killed. */
void tl_recording_stop(TlRecording *recording);
