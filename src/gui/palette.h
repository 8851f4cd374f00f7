/* The colours and textures of every view, for the current light, dark or high-contrast style.
 *
 * Hue is the concurrency class and shade the category. Neighbours in a legend differ in lightness
 * or texture as well, so colour is never the only cue.
 */
#pragma once

#include "core/model/terms.h"

#include <gtk/gtk.h>

typedef enum {
  TL_TEXTURE_SOLID,
  TL_TEXTURE_STRIPES,
  TL_TEXTURE_DOTS,
  TL_TEXTURE_CROSSES,
} TlTexture;

typedef struct {
  GdkRGBA color;            /* opaque; enough by itself where a texture is too small to be seen */
  GdkRGBA ink;              /* for text on top */
  cairo_pattern_t *pattern; /* color with its texture, for cairo_set_source() */
} TlPaint;

typedef struct {
  bool dark;
  bool high_contrast;
  TlPaint path[TL_N_CLASSES][TL_N_CATEGORIES];
  TlPaint classes[TL_N_CLASSES];       /* where there is no category */
  TlPaint categories[TL_N_CATEGORIES]; /* where there is no class */
  TlPaint states[TL_N_STATES];
  TlPaint waiting; /* blocked on an object, as against asleep or in I/O */
  GdkRGBA background;
  GdkRGBA band; /* a background just apart from the other: rulers, headers, every second row */
  GdkRGBA text;
  GdkRGBA dim_text;
  GdkRGBA grid;
  GdkRGBA accent;    /* outlines what is selected or hovered */
  GdkRGBA selection; /* translucent, over a selected range */
} TlPalette;

/* The palette in force. Palettes last for ever, so a changed pointer means a changed style. */
const TlPalette *tl_palette_get(void);
/* Needs no display. */
const TlPalette *tl_palette_for_style(bool dark, bool high_contrast);
/* Redraws widget whenever the palette changes. */
void tl_palette_watch(GtkWidget *widget);
