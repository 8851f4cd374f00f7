/* A strip across a view, with one line of plain text and perhaps some buttons. */
#pragma once

#include "core/model/terms.h"

#include <gtk/gtk.h>

#define TL_TYPE_BANNER (tl_banner_get_type())
G_DECLARE_FINAL_TYPE(TlBanner, tl_banner, TL, BANNER, GtkBox)

/* Hidden until it has something to show. */
TlBanner *tl_banner_new(void);
/* NULL hides it. */
void tl_banner_show(TlBanner *self, TlSeverity severity, const char *text);
/* Shows a spinner in place of the icon, until the next tl_banner_show(). */
void tl_banner_show_busy(TlBanner *self, const char *text);
/* Returns the button. A click calls clicked(data). */
GtkWidget *tl_banner_add_button(TlBanner *self, const char *label, GCallback clicked, void *data);
/* Adds a button that hides the banner. */
void tl_banner_add_dismissal(TlBanner *self);
