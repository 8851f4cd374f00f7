/* A window in which the user reads a wrapper script, changes it and saves it.
 *
 * Signal "saved" (char *path): the script is in that file, ready to run.
 */
#pragma once

#include "core/record/activity.h"

#include <adwaita.h>

#define TL_TYPE_SCRIPT_EDITOR (tl_script_editor_get_type())
G_DECLARE_FINAL_TYPE(TlScriptEditor, tl_script_editor, TL, SCRIPT_EDITOR, AdwWindow)

/* path is the file that script came from. Without one, saving makes a new file among the user's
 * data. Bytes that are not UTF-8 are saved as they were unless the text is edited. */
TlScriptEditor *tl_script_editor_show(GtkWidget *asker, const TlActivity *activity,
                                      const char *script, const char *path);
