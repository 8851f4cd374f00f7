/* The widget that shows a scene and keeps it in step with the view-state. Input is attached from
 * outside: see pointer.h and commands.h.
 *
 * Its signal  void changed(TlCanvas *, void *data)  says that the caption, the rows or the
 * indexer's state may have changed.
 */
#pragma once

#include "gui/timeline/hit.h"
#include "gui/timeline/indexer.h"
#include "gui/view-state.h"

#define TL_TYPE_CANVAS (tl_canvas_get_type())
G_DECLARE_FINAL_TYPE(TlCanvas, tl_canvas, TL, CANVAS, GtkWidget)

TlCanvas *tl_canvas_new(TlViewState *state);
TlViewState *tl_canvas_state(TlCanvas *self);
TlIndexer *tl_canvas_indexer(TlCanvas *self);
/* Horizontally in nanoseconds, vertically in logical pixels. */
GtkAdjustment *tl_canvas_adjustment(TlCanvas *self, GtkOrientation orientation);

TlScene *tl_canvas_scene(TlCanvas *self);
/* Call it after changing the scene's arrangement or the flags of its rows. */
void tl_canvas_rearrange(TlCanvas *self);

/* Sets the visible range. Moves in quick succession are one step for Back. */
void tl_canvas_show(TlCanvas *self, TlRange visible, bool glide);
/* Zooms about the pointer if it is over the plot, else about the selection, else the middle. */
void tl_canvas_zoom(TlCanvas *self, double factor);
void tl_canvas_pan(TlCanvas *self, double lengths);

/* Points are in logical pixels. */
TlHit tl_canvas_hit(TlCanvas *self, double x, double y);
/* Says where the pointer is; a negative x when it has left. */
void tl_canvas_hover(TlCanvas *self, double x, double y);
/* Selects what hit found, puts the focus on its lane and instant, and scrolls to that lane. */
void tl_canvas_choose(TlCanvas *self, const TlHit *hit);
/* Likewise, and first brings the selection into sight. */
void tl_canvas_go_to(TlCanvas *self, const TlSelection *selection, TlTime time);

/* Of what is hovered, else of what is selected, else NULL. See caption.h. */
char *tl_canvas_caption(TlCanvas *self);
/* What is on screen, as vectors. */
void tl_canvas_draw(GtkWidget *canvas, cairo_t *cr);
