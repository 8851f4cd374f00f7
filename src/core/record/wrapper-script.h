/* The POSIX sh script through which an activity with redirections is launched. */
#pragma once

#include "core/record/activity.h"

/* Starts the launcher or else the program, with the script's own arguments and the activity's
 * redirections. To use it as a file, save it, make it the launcher and unset the redirections. */
char *tl_wrapper_script_for_activity(const TlActivity *activity);

/* For arguments typed with < or |: the script that gives them to a shell as typed. Save it, make
 * it the launcher and leave the activity without arguments. */
char *tl_wrapper_script_for_typed(const TlActivity *activity, const char *typed_arguments);

/* Writes a script, or the user's edit of one, that its owner can run. Replaces path. */
bool tl_wrapper_script_save(const char *script, const char *path, GError **error);
