/* A few stops to switch between, each with its code and its stack. A transition has two sides, and
 * a creation one. */
#pragma once

#include "core/source/stop.h"
#include "gui/view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_SIDE (tl_side_get_type())
G_DECLARE_FINAL_TYPE(TlSide, tl_side, TL, SIDE, GtkBox)

/* orientation says whether the stack is under the code or beside it. */
TlSide *tl_side_new(TlViewState *state, const char *name, GtkOrientation orientation);
/* Shows the first stop that has a frame. The others without one are greyed out. */
void tl_side_show(TlSide *self, const TlLife *stops);
