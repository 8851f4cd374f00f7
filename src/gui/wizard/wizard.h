/* The window in which an activity is made or edited.
 *
 * Signal "finished" (const TlActivity *activity, gboolean record): the user has a sound activity,
 * and wants it saved and perhaps recorded. The handler destroys the wizard once that has worked.
 */
#pragma once

#include "core/record/activity.h"

#include <adwaita.h>

#define TL_TYPE_WIZARD (tl_wizard_get_type())
G_DECLARE_FINAL_TYPE(TlWizard, tl_wizard, TL, WIZARD, AdwWindow)

/* Starts from a copy of activity. path is the file that it came from and last_result its newest
 * result; either may be NULL. The caller presents the wizard. */
TlWizard *tl_wizard_new(GtkWindow *parent, const TlActivity *activity, const char *path,
                        const char *last_result);

const char *tl_wizard_get_path(TlWizard *self);
