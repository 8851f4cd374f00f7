/* Collects a frame, and turns the palette into pixel values. */
#include "gui/timeline/draw-list.h"

TlDrawList *tl_draw_list_new(void) {
  TlDrawList *list = g_new0(TlDrawList, 1);
  list->texts = g_array_new(false, false, sizeof(TlText));
  list->arrows = g_array_new(false, false, sizeof(TlArrow));
  list->strings = g_string_chunk_new(8192);
  return list;
}

void tl_draw_list_free(TlDrawList *list) {
  g_free(list->boxes);
  g_array_unref(list->texts);
  g_array_unref(list->arrows);
  g_string_chunk_free(list->strings);
  g_free(list);
}

static uint32_t pixel_of(GdkRGBA color) {
  uint32_t pixel = 0;
  const float parts[] = {color.alpha, color.red, color.green, color.blue};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    pixel = pixel << 8 | (uint32_t)lrintf(parts[i] * 255);
  return pixel;
}

static TlInk ink_of(const TlPaint *paint) {
  bool solid = cairo_pattern_get_type(paint->pattern) == CAIRO_PATTERN_TYPE_SOLID;
  return (TlInk){pixel_of(paint->color), pixel_of(paint->ink), solid ? NULL : paint->pattern};
}

static void mix_inks(TlInks *inks, const TlPalette *palette) {
  inks->activities[TL_ACTIVITY_RUNNING] = ink_of(&palette->states[TL_STATE_RUNNING]);
  inks->activities[TL_ACTIVITY_READY] = ink_of(&palette->states[TL_STATE_READY]);
  inks->activities[TL_ACTIVITY_SPINNING] = ink_of(&palette->states[TL_STATE_SPINNING]);
  inks->activities[TL_ACTIVITY_WAITING] = ink_of(&palette->waiting);
  inks->activities[TL_ACTIVITY_BLOCKED] = ink_of(&palette->states[TL_STATE_BLOCKED]);
  inks->activities[TL_ACTIVITY_UNKNOWN] = ink_of(&palette->states[TL_STATE_UNKNOWN]);
  for (int category = 0; category < TL_N_CATEGORIES; category++) {
    inks->path[TL_CHANNEL_NONE][1 + category] = ink_of(&palette->categories[category]);
    for (int level = 0; level < TL_N_CLASSES; level++)
      inks->path[1 + level][1 + category] = ink_of(&palette->path[level][category]);
  }
  for (int level = 0; level < TL_N_CLASSES; level++)
    inks->classes[1 + level] = ink_of(&palette->classes[level]);

  inks->background = (TlInk){pixel_of(palette->background)};
  inks->band = (TlInk){pixel_of(palette->band)};
  inks->text = (TlInk){pixel_of(palette->text)};
  inks->dim_text = (TlInk){pixel_of(palette->dim_text)};
  inks->grid = (TlInk){pixel_of(palette->grid)};
  inks->accent = (TlInk){pixel_of(palette->accent), inks->background.color};
  inks->selection = (TlInk){pixel_of(palette->selection)};
  inks->veil = (TlInk){inks->background.color & 0xa0ffffff};
  inks->queue = ink_of(&palette->categories[TL_CATEGORY_CRUISE]);
  inks->team = inks->activities[TL_ACTIVITY_RUNNING];
}

void tl_draw_list_restart(TlDrawList *list, const TlPalette *palette) {
  if (list->palette != palette)
    mix_inks(&list->inks, palette);
  list->palette = palette;
  list->n_boxes = 0;
  g_array_set_size(list->texts, 0);
  g_array_set_size(list->arrows, 0);
  g_string_chunk_clear(list->strings);
}

static int16_t within_reach(int coordinate) {
  return (int16_t)CLAMP(coordinate, 0, INT16_MAX);
}

void tl_draw_list_clip(TlDrawList *list, int left, int right, TlBand band) {
  list->clip = (TlArea){within_reach(left), within_reach(band.top), within_reach(right),
                        within_reach(tl_band_bottom(band))};
}

void tl_draw_list_grow(TlDrawList *list) {
  list->box_room = MAX(2 * list->box_room, 4096);
  list->boxes = g_renew(TlBox, list->boxes, list->box_room);
}

void tl_draw_list_outline(TlDrawList *list, int left, int right, TlBand band, int width,
                          const TlInk *ink) {
  tl_draw_list_box(list, left, right, (TlBand){band.top, width}, ink);
  tl_draw_list_box(list, left, right, (TlBand){tl_band_bottom(band) - width, width}, ink);
  tl_draw_list_box(list, left, left + width, band, ink);
  tl_draw_list_box(list, right - width, right, band, ink);
}

void tl_draw_list_triangle(TlDrawList *list, int x, int y, int dx, int dy, int size,
                           const TlInk *ink) {
  for (int i = 0; i < size; i++)
    if (dy)
      tl_draw_list_box(list, x - i, x + i + 1, (TlBand){y - dy * i, 1}, ink);
    else
      tl_draw_list_box(list, x - dx * i, x - dx * i + 1, (TlBand){y - i, 2 * i + 1}, ink);
}

void tl_draw_list_text(TlDrawList *list, const char *text, int left, int right, TlBand band,
                       uint32_t color, TlTextStyle style) {
  TlText item = {g_string_chunk_insert(list->strings, text),
                 left,
                 right,
                 band.top + band.height / 2,
                 list->clip,
                 color,
                 style};
  g_array_append_val(list->texts, item);
}
