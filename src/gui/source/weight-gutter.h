/* A column beside source text that gives one of each line's times as a tinted figure. */
#pragma once

#include <gtksourceview/gtksource.h>
#include <stdbool.h>

#define TL_TYPE_WEIGHT_GUTTER (tl_weight_gutter_get_type())
G_DECLARE_FINAL_TYPE(TlWeightGutter, tl_weight_gutter, TL, WEIGHT_GUTTER, GtkSourceGutterRenderer)

typedef enum {
  TL_WEIGHT_IMPACT,
  TL_WEIGHT_WAIT,
  TL_WEIGHT_CPU,
  TL_N_WEIGHTS
} TlWeight;

/* That of processor time shows only where there is any. */
TlWeightGutter *tl_weight_gutter_new(TlWeight weight);
/* Keeps a reference to an array of TlSiteLine, in order, or NULL. */
void tl_weight_gutter_set_lines(TlWeightGutter *self, GArray *lines);
