/* Activities as the options of `tautline record`, in both directions. */
#pragma once

#include "core/record/activity.h"

/* Options that edit activity, which must outlive the group. */
GOptionGroup *tl_activity_options_group(TlActivity *activity);

/* The `tautline record` command that does the same, quoted for a shell. */
char *tl_activity_options_command_line(const TlActivity *activity);
