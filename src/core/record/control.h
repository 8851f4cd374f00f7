/* The lines that the window and `tautline record --control FD` exchange on a socket.
 *
 * Each is a verb, a space and a text with C escapes. The window sends "activity" first, with the
 * text of an activity file, and then "pause", "resume" or "stop". The recorder sends "progress",
 * and last "result" with its path or "error" with a message. Either goes on if the other is gone.
 */
#pragma once

#include "core/model/units.h"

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
  double imported;     /* from 0 to 1 */
  int32_t exit_status; /* -1 until the run is over, and if it was stopped */
} TlRecordingProgress;

typedef struct {
  int socket; /* -1 once the other side is gone */
  GString *received;
} TlControl;

/* Takes the socket, and keeps it from the programs that this process starts. */
TlControl *tl_control_new(int socket);
void tl_control_free(TlControl *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlControl, tl_control_free)

/* With no control, these two do nothing. Progress is dropped rather than waited for. */
void tl_control_send(TlControl *control, const char *verb, const char *text);
void tl_control_send_progress(TlControl *control, const TlRecordingProgress *progress);

/* The next line as its verb and its text, or NULL if none has come or, with wait, ever will. */
char **tl_control_receive(TlControl *control, bool wait);
void tl_control_parse_progress(const char *text, TlRecordingProgress *progress);
