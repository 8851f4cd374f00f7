/* The furniture of a frame, and the order in which its parts are drawn. */
#include "config.h"

#include "gui/timeline/bands.h"
#include "gui/timeline/overlay.h"
#include "gui/timeline/sketch.h"
#include "gui/timeline/strip.h"
#include "gui/timeline/ticks.h"

#include <glib/gi18n.h>

static TlBand inset(TlBand band, int above, int below) {
  return (TlBand){band.top + above, band.height - above - below};
}

static TlTicks ticks_of(const TlScene *scene) {
  return tl_ticks_for(scene->visible, (scene->width - scene->plot_left) / (6 * scene->text_height));
}

static void rule_under(const TlScene *scene, TlDrawList *list, TlBand band) {
  tl_draw_list_box(list, 0, scene->width,
                   (TlBand){tl_band_bottom(band) - scene->scale, scene->scale}, &list->inks.grid);
}

static void draw_grid(const TlScene *scene, TlDrawList *list, TlBand band, const TlInk *ink) {
  TlTicks ticks = ticks_of(scene);
  for (TlTime time = ticks.first; time < scene->visible.end; time += ticks.step) {
    int x = tl_scene_x_of(scene, scene->visible, time);
    if (x > scene->plot_left)
      tl_draw_list_box(list, x, x + scene->scale, band, ink);
  }
}

/* A title left of the plot, and a figure at its right. */
static void draw_title(const TlScene *scene, TlDrawList *list, TlBand band, const char *title,
                       const char *figure) {
  int margin = 8 * scene->scale, right = scene->plot_left - margin;
  tl_draw_list_clip(list, 0, scene->plot_left, band);
  tl_draw_list_text(list, title, margin, right, band, list->inks.text.color, TL_TEXT_SHORTEN);
  tl_draw_list_text(list, figure, margin, right, band, list->inks.dim_text.color, TL_TEXT_RIGHT);
  tl_draw_list_clip(list, scene->plot_left, scene->width, band);
}

static void draw_overview(TlFrameParts *frame) {
  const TlScene *scene = frame->scene;
  TlDrawList *list = frame->list;
  TlRange whole = tl_scene_whole(scene);
  TlBand band = inset(scene->overview, 0, scene->scale);
  g_autofree char *length = tl_time_format(tl_scene_run(scene)->wall);
  draw_title(scene, list, band, _("Whole run"), length);
  tl_strip_concurrency(frame, whole, inset(band, 4 * scene->scale, 0));

  int narrowest = 4 * scene->scale;
  int left = MIN(tl_scene_x_of(scene, whole, scene->visible.start), scene->width - narrowest);
  int right = MAX(tl_scene_x_of(scene, whole, scene->visible.end), left + narrowest);
  tl_draw_list_box(list, scene->plot_left, left, band, &list->inks.veil);
  tl_draw_list_box(list, right, scene->width, band, &list->inks.veil);
  if (scene->range.end > scene->range.start)
    tl_draw_list_box(list, tl_scene_x_of(scene, whole, scene->range.start),
                     tl_scene_x_of(scene, whole, scene->range.end) + 1, band,
                     &list->inks.selection);
  if (tl_viewport_length(scene->visible) < tl_viewport_length(whole))
    tl_draw_list_outline(list, left, right, band, 2 * scene->scale, &list->inks.accent);
}

/* Shades the selected range, and gives the part of the ruler that its length takes. */
static void draw_range(const TlScene *scene, TlDrawList *list, int *label_left, int *label_right) {
  if (tl_range_overlap(scene->visible, scene->range.start, scene->range.end) == 0)
    return;
  int left = MAX(tl_scene_x_of(scene, scene->visible, scene->range.start), scene->plot_left - 1);
  int right = MIN(tl_scene_x_of(scene, scene->visible, scene->range.end), scene->width + 1);
  TlBand band = {scene->ruler.top, scene->height - scene->ruler.top};
  tl_draw_list_clip(list, scene->plot_left, scene->width, band);
  tl_draw_list_box(list, left, right, band, &list->inks.selection);
  tl_draw_list_box(list, left, left + scene->scale, band, &list->inks.accent);
  tl_draw_list_box(list, right - scene->scale, right, band, &list->inks.accent);

  int half = MAX((right - left + 1) / 2, 2 * scene->text_height);
  int middle = MAX(MIN((left + right) / 2, scene->width - half), scene->plot_left + half);
  *label_left = middle - half;
  *label_right = middle + half;
  g_autofree char *length = tl_time_format(tl_viewport_length(scene->range));
  tl_draw_list_box(list, *label_left, *label_right, scene->ruler, &list->inks.accent);
  tl_draw_list_text(list, length, *label_left, *label_right, scene->ruler, list->inks.accent.text,
                    TL_TEXT_CENTER | TL_TEXT_BOLD);
}

static void draw_ruler(const TlScene *scene, TlDrawList *list) {
  TlTicks ticks = ticks_of(scene);
  g_autofree char *base = tl_ticks_instant(ticks.base, 1);
  draw_title(scene, list, scene->ruler, "", ticks.base ? base : "");
  draw_grid(scene, list, inset(scene->ruler, 4 * scene->scale, 0), &list->inks.grid);

  int taken_left = 0, taken_right = 0, margin = 4 * scene->scale;
  draw_range(scene, list, &taken_left, &taken_right);
  for (TlTime time = ticks.first; time < scene->visible.end; time += ticks.step) {
    int left = tl_scene_x_of(scene, scene->visible, time) + margin;
    int right = MIN(tl_scene_x_of(scene, scene->visible, time + ticks.step), scene->width);
    if (time < scene->visible.start || (left >= taken_left && left < taken_right))
      continue;
    g_autofree char *label = tl_ticks_label(&ticks, time);
    tl_draw_list_text(list, label, left, left < taken_left ? MIN(right, taken_left) : right,
                      scene->ruler, list->inks.dim_text.color, 0);
  }
}

static void draw_concurrency(TlFrameParts *frame) {
  const TlScene *scene = frame->scene;
  const TlTrack *track = tl_scene_track(scene, TL_LAYER_CONCURRENCY, TL_LANE_WHOLE);
  uint32_t cpus = tl_track_at(track, tl_viewport_time_at(scene->visible, 0.5)).other;
  g_autofree char *figure = g_strdup_printf(ngettext("%u CPU", "%u CPUs", cpus), cpus);
  draw_title(scene, frame->list, scene->concurrency, _("Concurrency"), cpus ? figure : "");
  TlBand band = inset(scene->concurrency, 4 * scene->scale, scene->scale);
  tl_strip_concurrency(frame, scene->visible, band);
  if (cpus == 0 || cpus > tl_track_highest_value(track))
    return;

  int dash = 4 * scene->scale;
  TlBand line = {tl_band_bottom(band) - tl_strip_concurrency_height(scene, cpus, band) - 1,
                 scene->scale};
  for (int x = scene->plot_left; x < scene->width; x += 2 * dash)
    tl_draw_list_box(frame->list, x, x + dash, line, &frame->list->inks.dim_text);
}

/* The budget lies at half the height, and what is over twice as long is cut. */
static void draw_spans(const TlScene *scene, TlDrawList *list) {
  g_autofree char *budget = tl_time_format(scene->budget);
  rule_under(scene, list, scene->span_strip);
  draw_title(scene, list, scene->span_strip, _("Spans"), budget);
  TlBand band = inset(scene->span_strip, 4 * scene->scale, scene->scale);
  tl_draw_list_clip(list, scene->plot_left, scene->width, band);
  for (int x = scene->plot_left; x < scene->width; x++) {
    TlRange pixel = {tl_viewport_time_at(scene->visible, tl_scene_place_at(scene, x)),
                     tl_viewport_time_at(scene->visible, tl_scene_place_at(scene, x + 1))};
    TlTime length = tl_place_length(tl_span_series_longest(scene->spans, pixel));
    double share = MIN((double)length / (double)MAX(2 * scene->budget, 1), 1);
    int height = length ? MAX((int)(share * band.height), 2 * scene->scale) : 0;
    tl_draw_list_box(
        list, x, x + 1, (TlBand){tl_band_bottom(band) - height, height},
        &list->inks.classes[1 + (length > scene->budget ? TL_CLASS_SERIAL : TL_CLASS_PARALLEL)]);
  }
  tl_draw_list_box(list, scene->plot_left, scene->width,
                   (TlBand){band.top + band.height / 2, scene->scale}, &list->inks.dim_text);
}

/* How much of the path is a lane's, or nothing if none is. */
static char *share_of_path(const TlScene *scene, TlLaneId lane) {
  TlTime whole = tl_track_end(tl_scene_track(scene, TL_LAYER_PATH, TL_LANE_WHOLE));
  TlTime own = tl_track_busy_time(tl_scene_track(scene, TL_LAYER_PATH, lane));
  double percent = 100 * (double)own / (double)MAX(whole, 1);
  /* Translators: a percentage. */
  return percent >= 0.5 ? g_strdup_printf(_("%.0f%%"), percent) : NULL;
}

static void draw_name(const TlScene *scene, TlDrawList *list, int index) {
  const TlRow *row = tl_rows_get(scene->rows, index);
  const TlLane *lane = tl_scene_lane(scene, row->lane);
  TlBand band = tl_scene_row_band(scene, index);
  bool focused = scene->focus && scene->rows->row_of[scene->focus] == index;
  if (focused)
    tl_draw_list_box(list, 0, scene->plot_left, band, &list->inks.selection);
  if (focused && scene->focus_ring)
    tl_draw_list_outline(list, 0, scene->plot_left, band, 2 * scene->scale, &list->inks.accent);

  int left = tl_scene_name_left(scene, index), right = scene->plot_left - 8 * scene->scale;
  int size = scene->text_height / 3, x = left - scene->text_height / 2 - scene->scale;
  int y = band.top + band.height / 2;
  if (index < (int)scene->rows->n_pinned)
    tl_draw_list_box(list, x - size / 2, x + size - size / 2, (TlBand){y - size / 2, size},
                     &list->inks.accent);
  else if (lane->members)
    tl_draw_list_triangle(list, x + (row->open ? 0 : size / 2), y + (row->open ? size / 2 : 0),
                          !row->open, row->open, size, &list->inks.dim_text);

  g_autofree char *share = share_of_path(scene, row->lane);
  if (share) {
    tl_draw_list_text(list, share, left, right, band, list->inks.dim_text.color, TL_TEXT_RIGHT);
    right -= 2 * scene->text_height;
  }
  const char *name = tl_rows_name(scene->rows, row->lane);
  /* Translators: a group's name, and how many threads or objects it has. */
  g_autofree char *counted = g_strdup_printf(_("%s × %u"), name, lane->members);
  const TlWait *hovered = &scene->hovered.wait;
  bool lit = hovered->waker && scene->rows->row_of[hovered->waker] == index;
  tl_draw_list_text(list, lane->members ? counted : name, left, right, band,
                    lit ? list->inks.accent.color : list->inks.text.color,
                    TL_TEXT_SHORTEN | (lane->members || lit ? TL_TEXT_BOLD : 0));
}

static void draw_row(TlFrameParts *frame, int index, TlBand clip) {
  const TlScene *scene = frame->scene;
  TlDrawList *list = frame->list;
  const TlRow *row = tl_rows_get(scene->rows, index);
  TlBand band = tl_scene_row_band(scene, index);
  tl_draw_list_clip(list, 0, scene->width, clip);
  tl_draw_list_box(list, 0, scene->width, band,
                   row->open ? &list->inks.band : &list->inks.background);
  draw_name(scene, list, index);
  if (index + 1 == (int)scene->rows->n_pinned || scene->arrangement.by_object)
    rule_under(scene, list, band);

  tl_draw_list_clip(list, scene->plot_left, scene->width, clip);
  draw_grid(scene, list, band, &list->inks.band);
  tl_bands_draw(scene, list, row->lane, band);
  TlRowParts parts = tl_scene_row_parts(scene, index);
  if (!row->open)
    tl_strip_path(frame, row->lane, parts.path);
  if (tl_scene_lane(scene, row->lane)->kind == TL_LANE_THREAD)
    tl_strip_activity(frame, row->lane, parts.body);
  else
    tl_strip_crowd(frame, row->lane, parts.body);
  tl_strip_holders(frame, row->lane, parts.holder);
}

static void draw_rows(TlFrameParts *frame) {
  const TlScene *scene = frame->scene;
  TlDrawList *list = frame->list;
  TlBand scrolling = tl_scene_scrolling_band(scene);
  for (int row = 0; row < scene->n_fixed; row++)
    draw_row(frame, row, scene->lanes);
  int row = tl_scene_row_at(scene, scrolling.top);
  for (; tl_scene_shows_row(scene, row); row++)
    draw_row(frame, row, scrolling);

  int top = tl_scene_row_band(scene, (int)scene->rows->shown->len).top;
  TlBand rest = {top, tl_band_bottom(scene->lanes) - top};
  tl_draw_list_clip(list, 0, scene->width, scene->lanes);
  tl_draw_list_box(list, 0, scene->width, rest, &list->inks.background);
  draw_grid(scene, list, rest, &list->inks.band);
  if (scene->rows->shown->len > 0)
    return;
  bool waited = false;
  for (TlObjectId id = 1; id <= TL_LAST_ID(tl_scene_run(scene)->objects) && !waited; id++)
    waited = tl_run_object(tl_scene_run(scene), id)->waits > 0;
  tl_draw_list_text(
      list,
      scene->arrangement.by_object && !waited ? _("No thread waited on any object.")
                                              : _("Every lane is hidden or filtered out."),
      scene->plot_left, scene->width, rest, list->inks.dim_text.color, TL_TEXT_CENTER);
}

void tl_sketch(const TlScene *scene, const TlPalette *palette, TlDrawList *list) {
  /* One layer in turn, so that a long session does not gather all of a large run in memory. */
  tl_layer_rest(scene->layers[list->frames++ % TL_N_LAYERS]);
  g_autofree uint8_t *hues = g_new(uint8_t, (size_t)scene->width + 1);
  g_autofree int *hue_ends = g_new(int, (size_t)scene->width + 1);
  TlFrameParts frame = {scene, list, hues, hue_ends};
  TlBand all = {0, scene->height}, heading = {0, scene->lanes.top};
  tl_draw_list_restart(list, palette);
  tl_draw_list_clip(list, 0, scene->width, all);
  tl_draw_list_box(list, 0, scene->width, heading, &list->inks.band);
  rule_under(scene, list, scene->overview);
  rule_under(scene, list, scene->ruler);
  rule_under(scene, list, scene->concurrency);
  rule_under(scene, list, scene->path_strip);
  if (scene->spans)
    draw_spans(scene, list);

  draw_overview(&frame);
  draw_concurrency(&frame);
  draw_title(scene, list, scene->path_strip, _("Critical path"), "");
  tl_strip_path(&frame, TL_LANE_WHOLE,
                inset(scene->path_strip, 3 * scene->scale, 4 * scene->scale));
  draw_rows(&frame);
  tl_draw_list_clip(list, 0, scene->width, all);
  tl_draw_list_box(list, scene->plot_left - scene->scale, scene->plot_left, all, &list->inks.grid);
  draw_ruler(scene, list);
  tl_overlay_draw(scene, list);
}
