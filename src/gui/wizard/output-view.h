/* The last lines that the target printed. It follows the end unless the user scrolls away. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_OUTPUT_VIEW (tl_output_view_get_type())
G_DECLARE_FINAL_TYPE(TlOutputView, tl_output_view, TL, OUTPUT_VIEW, AdwBin)

/* text is valid UTF-8, and is shown within a tenth of a second. */
void tl_output_view_append(TlOutputView *self, const char *text);
void tl_output_view_clear(TlOutputView *self);
/* A new view of what this one has, or NULL if it has nothing. */
GtkWidget *tl_output_view_duplicate(TlOutputView *self);
