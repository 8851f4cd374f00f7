/* Labels for names from a result, which may be of any length and hold line breaks. */
#pragma once

#include <gtk/gtk.h>

/* Appends one line of plain text, which is cut short where there is no room. Both may be NULL. */
GtkLabel *tl_caption_add(GtkWidget *box, const char *text, const char *css_class);
