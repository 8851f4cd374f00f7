/* Changes the modules of interest of an existing result, without running the program again.
 *
 * Signal "changed": the file has been rewritten, and whoever shows it should open it again. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_MODULES_DIALOG (tl_modules_dialog_get_type())
G_DECLARE_FINAL_TYPE(TlModulesDialog, tl_modules_dialog, TL, MODULES_DIALOG, AdwWindow)

/* The caller presents it. */
GtkWindow *tl_modules_dialog_new(GtkWindow *parent, const char *result_path);
