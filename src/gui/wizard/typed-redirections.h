/* Understands the plain redirections that people type among the arguments, so that the wizard can
 * move them into its fields, where they are checked like any others. */
#pragma once

#include "core/record/activity.h"

/* Sets the activity's streams from <, >, >>, 2>, 2>> and a final 2>&1 in typed, and returns the
 * text without them. Returns NULL, changing nothing, if typed has anything else that needs a shell,
 * such as a pipe, or a file name that a shell would expand. */
char *tl_typed_redirections_take(const char *typed, TlActivity *activity);
