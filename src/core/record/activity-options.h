/* Activities as the options of `tautline record`, in both directions. */
#pragma once

#include "core/record/activity.h"

/* Holds what the options say until there is an activity, new or loaded, to apply it to. */
typedef struct TlActivityOptions TlActivityOptions;

/* others are the command's own options, which come first. */
TlActivityOptions *tl_activity_options_new(const GOptionEntry *others);
void tl_activity_options_free(TlActivityOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlActivityOptions, tl_activity_options_free)

const GOptionEntry *tl_activity_options_entries(const TlActivityOptions *options);
bool tl_activity_options_apply(const TlActivityOptions *options, TlActivity *activity,
                               GError **error);

/* The `tautline record` command that does the same, quoted for a shell. */
char *tl_activity_options_command_line(const TlActivity *activity);
