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
#include "core/record/control.h"

#define TL_TYPE_RECORDING (tl_recording_get_type())
G_DECLARE_FINAL_TYPE(TlRecording, tl_recording, TL, RECORDING, GObject)

/* result must not exist yet. Files that the redirections name are replaced: ask first (see
 * tl_activity_check_replaced()). */
TlRecording *tl_recording_start(const TlActivity *activity, const char *result, GError **error);

const TlRecordingProgress *tl_recording_get_progress(TlRecording *recording);
const char *tl_recording_get_result(TlRecording *recording);
/* Once finished: why there is no result, or NULL if there is one. */
const GError *tl_recording_get_error(TlRecording *recording);

/* The recorder's pid. */
int32_t tl_recording_get_recorder(TlRecording *recording);

void tl_recording_set_paused(TlRecording *recording, bool paused);
/* Ends the target and keeps the run. A target that does not end when asked is killed. Once
 * the target has ended, this and pausing do nothing. */
void tl_recording_stop(TlRecording *recording);
