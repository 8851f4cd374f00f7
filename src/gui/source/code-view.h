/* Highlighted, searchable text with one line marked, and impact and wait in its gutter. */
#pragma once

#include "core/source/listing.h"

#include <gtk/gtk.h>

#define TL_TYPE_CODE_VIEW (tl_code_view_get_type())
G_DECLARE_FINAL_TYPE(TlCodeView, tl_code_view, TL, CODE_VIEW, GtkBox)

/* name is for screen readers. */
TlCodeView *tl_code_view_new(const char *name);
/* file chooses the language. note is a quiet remark above the text, or NULL. */
void tl_code_view_show(TlCodeView *self, const TlListing *listing, const char *file,
                       const char *note);
/* An array of TlSiteLine, or NULL. */
void tl_code_view_set_weights(TlCodeView *self, GArray *lines);
void tl_code_view_start_search(TlCodeView *self);
