/* Starts an activity's target with the collector in it, and otherwise as a shell would. */
#pragma once

#include "core/record/activity.h"
#include "core/record/signals.h"

/* The NAME=VALUE that make a program record into arena, merged with the activity's own. */
char **tl_launch_variables(const TlActivity *activity, const char *arena, GError **error);

/* Returns the pid of a child that has the program running, or 0 with a TL_LAUNCH_ERROR. */
pid_t tl_launch(const TlActivity *activity, char **variables, const TlSignals *signals,
                GError **error);
