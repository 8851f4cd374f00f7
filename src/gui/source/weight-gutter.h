/* A column beside source text that gives each line's impact, or its wait, as a tinted figure. */
#pragma once

#include <gtksourceview/gtksource.h>
#include <stdbool.h>

#define TL_TYPE_WEIGHT_GUTTER (tl_weight_gutter_get_type())
G_DECLARE_FINAL_TYPE(TlWeightGutter, tl_weight_gutter, TL, WEIGHT_GUTTER, GtkSourceGutterRenderer)

TlWeightGutter *tl_weight_gutter_new(bool impact);
/* Keeps a reference to an array of TlSiteLine, in order, or NULL. */
void tl_weight_gutter_set_lines(TlWeightGutter *self, GArray *lines);
