/* Attends a running target: drains its arena, keeps its times, and ends it when asked to. */
#pragma once

#include "core/record/arena.h"
#include "core/record/control.h"
#include "core/record/cpu-probe.h"
#include "core/record/run-notes.h"
#include "core/record/signals.h"

typedef struct {
  TlArena *arena;
  pid_t target;
  /* Children that this process had before the launch, as after "exec" or with "> >(tee log)".
   * They are neither waited for nor signalled. */
  const GArray *strangers;
  const TlSignals *signals;
  TlControl *control; /* may be NULL */
  void (*say)(const char *line);
  TlRecordingProgress *progress;
  TlRunNotes *notes; /* gets the exit status and the ending */
  TlCpuSampling sampling;
} TlWatch;

/* Returns when the target and all that it started have ended. Sleeps in between. */
void tl_watch_run(const TlWatch *watch);
