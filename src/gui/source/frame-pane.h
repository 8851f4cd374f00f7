/* Shows one frame: its source, or what there is without it, and what can be done about that.
 *
 * Signal "caller-wanted" (unsigned frame): the user took the offer of a caller that has source. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_FRAME_PANE (tl_frame_pane_get_type())
G_DECLARE_FINAL_TYPE(TlFramePane, tl_frame_pane, TL, FRAME_PANE, GtkBox)

/* name is what screen readers call its text. */
TlFramePane *tl_frame_pane_new(TlViewState *state, const char *name);
void tl_frame_pane_show(TlFramePane *self, TlStackId stack, TlFrameId frame);
void tl_frame_pane_show_nothing(TlFramePane *self, const char *reason);
