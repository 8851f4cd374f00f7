/* Records an activity from its checks to its result. This is the body of `tautline record`: it
 * takes over the process's signals and children, so the window uses recording.h instead. */
#pragma once

#include "core/model/run.h"
#include "core/record/activity.h"
#include "core/record/control.h"

typedef struct {
  const TlActivity *activity;
  const char *result;            /* must not exist; NULL for a new name in the current folder */
  TlControl *control;            /* may be NULL */
  void (*say)(const char *line); /* may be given the target's own bytes */
} TlRecorder;

/* Returns the run and the absolute path where it is kept. Errors before the launch are
 * TL_LAUNCH_ERRORs; after it, the run is left for recovery.h. */
TlRun *tl_recorder_run(const TlRecorder *recorder, char **result, GError **error);

/* Prepares a run that something else will launch, and that recovery.h will turn into a result.
 * Returns the NAME=VALUE to launch it with, and its scratch folder. */
char **tl_recorder_prepare_unattended(const TlRecorder *recorder, char **folder, GError **error);
