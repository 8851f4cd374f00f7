/* Hands a source file to the user's own editor. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>
#include <stdint.h>

/* Uses the Editor command in the settings, or else the desktop's editor for plain text. path must
 * be absolute, so that it cannot be taken for an option. */
bool tl_editor_open(GtkWidget *asker, const char *path, uint32_t line, GError **error);
