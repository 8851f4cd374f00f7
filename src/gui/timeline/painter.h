/* Paints a draw list, as pixels for the screen or as vectors for a file. */
#pragma once

#include "gui/timeline/draw-list.h"

typedef struct TlPainter TlPainter;

/* For lists with `scale` device pixels to a logical one. font is of logical size. */
TlPainter *tl_painter_new(const PangoFontDescription *font, int scale);
void tl_painter_free(TlPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPainter, tl_painter_free)

/* In device pixels. */
int tl_painter_text_height(const TlPainter *painter);
/* image is an image surface of 32 bits a pixel. */
void tl_painter_paint_image(TlPainter *painter, const TlDrawList *list, cairo_surface_t *image);
/* The same picture through paths alone, in logical pixels. */
void tl_painter_paint_vectors(TlPainter *painter, const TlDrawList *list, cairo_t *cr);
