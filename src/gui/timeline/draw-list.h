/* A frame as plain data, in device pixels: boxes in order, then texts on top. */
#pragma once

#include "gui/palette.h"
#include "gui/timeline/scene.h"

typedef struct {
  uint32_t color;           /* 0xAARRGGBB, not premultiplied */
  uint32_t text;            /* for text on top */
  cairo_pattern_t *texture; /* NULL if it is solid */
} TlInk;

typedef struct {
  int16_t left, top, right, bottom;
} TlArea;

typedef struct {
  TlArea area;
  const TlInk *ink;
} TlBox;

typedef enum {
  TL_TEXT_BOLD = 1 << 0,
  TL_TEXT_RIGHT = 1 << 1,
  TL_TEXT_CENTER = 1 << 2,
  TL_TEXT_SHORTEN = 1 << 3, /* otherwise a text that does not fit is left out */
} TlTextStyle;

typedef struct {
  const char *text;
  int left, right, middle;
  TlArea clip;
  uint32_t color;
  TlTextStyle style;
} TlText;

/* A line from one thread's row to another's at one instant, kept so that it can be clicked. */
typedef struct {
  TlTime time;
  TlThreadId from, to;
  bool on_path;
  TlTime weight; /* the heaviest is kept where they crowd */
  int x, from_y, to_y;
} TlArrow;

typedef struct {
  TlInk activities[TL_N_CHANNELS]; /* these three by channel */
  TlInk classes[TL_N_CHANNELS];
  TlInk path[TL_N_CHANNELS][TL_N_CHANNELS]; /* by the class's channel, then the category's */
  TlInk background, band, text, dim_text, grid, accent, selection, veil, queue, team;
} TlInks;

typedef struct {
  const TlPalette *palette;
  TlInks inks;
  TlArea clip; /* applies to whatever is added */
  TlBox *boxes;
  size_t n_boxes, box_room;
  GArray *texts;  /* TlText */
  GArray *arrows; /* TlArrow */
  GStringChunk *strings;
  unsigned frames; /* drawn so far */
} TlDrawList;

TlDrawList *tl_draw_list_new(void);
void tl_draw_list_free(TlDrawList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDrawList, tl_draw_list_free)
void tl_draw_list_restart(TlDrawList *list, const TlPalette *palette);

void tl_draw_list_clip(TlDrawList *list, int left, int right, TlBand band);
void tl_draw_list_grow(TlDrawList *list);

static inline void tl_draw_list_box(TlDrawList *list, int left, int right, TlBand band,
                                    const TlInk *ink) {
  int top = MAX(band.top, list->clip.top), bottom = MIN(tl_band_bottom(band), list->clip.bottom);
  left = MAX(left, list->clip.left);
  right = MIN(right, list->clip.right);
  if (left >= right || top >= bottom)
    return;
  if (G_UNLIKELY(list->n_boxes == list->box_room))
    tl_draw_list_grow(list);
  list->boxes[list->n_boxes++] =
      (TlBox){{(int16_t)left, (int16_t)top, (int16_t)right, (int16_t)bottom}, ink};
}

/* A border of this width, just inside. */
void tl_draw_list_outline(TlDrawList *list, int left, int right, TlBand band, int width,
                          const TlInk *ink);
/* A triangle with its tip at x, y, that points along one axis: dx or dy is 1 or -1. */
void tl_draw_list_triangle(TlDrawList *list, int x, int y, int dx, int dy, int size,
                           const TlInk *ink);
/* One line of plain text, copied, in the middle of band. */
void tl_draw_list_text(TlDrawList *list, const char *text, int left, int right, TlBand band,
                       uint32_t color, TlTextStyle style);
