/* An arrow stands at its signal's instant and is upright, so it takes no room from the time axis.
 */
#include "gui/timeline/overlay.h"

/* In logical pixels. Crowded arrows keep one to each such width. */
#define PATH_SPACING 12
#define TRANSITION_SPACING 40
#define NARROWEST_MARK 5

/* An arrow's end in a row: on its path strip for the path, and else on its body. */
static TlBand end_band(const TlScene *scene, int row, bool on_path) {
  TlRowParts parts = tl_scene_row_parts(scene, row);
  return on_path || parts.body.height == 0 ? parts.path : parts.body;
}

static bool place(const TlScene *scene, TlArrow *arrow, bool whole) {
  int from = scene->rows->row_of[arrow->from], to = scene->rows->row_of[arrow->to];
  bool from_shown = tl_scene_shows_row(scene, from), to_shown = tl_scene_shows_row(scene, to);
  if (from < 0 || to < 0 || from == to || !(from_shown || to_shown))
    return false;
  TlBand source = end_band(scene, from, arrow->on_path);
  TlBand target = end_band(scene, to, arrow->on_path);
  int down = from < to ? 1 : -1, stub = scene->row_height / 2;
  arrow->x = tl_scene_x_of(scene, scene->visible, arrow->time);
  arrow->from_y = source.top + source.height / 2;
  arrow->to_y = down > 0 ? target.top - 1 : tl_band_bottom(target);
  /* Lines to rows far out of sight would only stripe the screen. */
  if (!from_shown)
    arrow->from_y = arrow->to_y - down * (whole ? scene->height : stub);
  if (!to_shown)
    arrow->to_y = arrow->from_y + down * (whole ? scene->height : stub);
  return true;
}

static void draw_arrow(const TlScene *scene, TlDrawList *list, const TlArrow *arrow, bool strong,
                       const TlInk *ink) {
  int down = arrow->from_y < arrow->to_y ? 1 : -1, head = (strong ? 5 : 4) * scene->scale;
  int tail = arrow->to_y - down * (head - 1),
      half = scene->scale / 2 + (strong && scene->scale > 1);
  tl_draw_list_box(list, arrow->x - half, arrow->x + half + 1,
                   (TlBand){MIN(arrow->from_y, tail), ABS(tail - arrow->from_y) + 1}, ink);
  tl_draw_list_triangle(list, arrow->x, arrow->to_y, 0, down, head, ink);
  tl_draw_list_box(list, arrow->x - half - scene->scale, arrow->x + half + scene->scale + 1,
                   (TlBand){arrow->from_y - scene->scale, 2 * scene->scale + 1}, ink);
}

/* Moves one set's arrows to kept: all of them if they are few, else the heaviest in each stretch.
 */
static void thin_out(const TlScene *scene, const GArray *proposed, bool on_path, GArray *kept) {
  int spacing = on_path ? PATH_SPACING : TRANSITION_SPACING;
  TlTime cell = tl_scene_time_of_pixels(scene, scene->visible, spacing);
  guint first = kept->len, n_cells = (guint)(tl_viewport_length(scene->visible) / cell) + 2;
  for (guint i = 0; i < proposed->len; i++) {
    TlArrow arrow = g_array_index(proposed, TlArrow, i);
    if (arrow.on_path == on_path && place(scene, &arrow, false))
      g_array_append_val(kept, arrow);
  }
  if (kept->len - first <= n_cells)
    return;

  /* Cells are fixed in time, so that the same arrows survive a pan. */
  g_autofree TlArrow *heaviest = g_new0(TlArrow, n_cells);
  for (guint i = first; i < kept->len; i++) {
    const TlArrow *arrow = &g_array_index(kept, TlArrow, i);
    TlArrow *rival = &heaviest[arrow->time / cell - scene->visible.start / cell];
    *rival = arrow->weight > rival->weight ? *arrow : *rival;
  }
  g_array_set_size(kept, first);
  for (guint i = 0; i < n_cells; i++)
    if (heaviest[i].to)
      g_array_append_val(kept, heaviest[i]);
}

static void outline(const TlScene *scene, TlDrawList *list, TlRange range, TlBand band, int width) {
  int left = tl_scene_x_of(scene, scene->visible, range.start);
  int right = tl_scene_x_of(scene, scene->visible, range.end);
  int grow = MAX(width, (NARROWEST_MARK * scene->scale - (right - left)) / 2 + width);
  band = (TlBand){band.top - width, band.height + 2 * width};
  tl_draw_list_outline(list, left - grow, right + grow, band, width, &list->inks.text);
  tl_draw_list_outline(list, left - grow + width, right + grow - width,
                       (TlBand){band.top + width, band.height - 2 * width}, scene->scale,
                       &list->inks.background);
}

static void outline_in_lane(const TlScene *scene, TlDrawList *list, TlLaneId lane, TlRange range,
                            bool on_path, int width) {
  int row = scene->rows->row_of[lane];
  if (tl_scene_shows_row(scene, row))
    outline(scene, list, range, end_band(scene, row, on_path), width);
}

static void mark_transition(const TlScene *scene, TlDrawList *list, TlArrow arrow) {
  if (arrow.from && place(scene, &arrow, true))
    draw_arrow(scene, list, &arrow, true, &list->inks.text);
}

/* Lights what the waker did last before its signal. */
static void mark_waker(const TlScene *scene, TlDrawList *list, const TlWait *wait) {
  TlStretch work =
      tl_track_at(tl_scene_track(scene, TL_LAYER_ACTIVITY, wait->waker), wait->signal - 1);
  if (wait->waker)
    outline_in_lane(scene, list, wait->waker, (TlRange){work.start, wait->signal}, false,
                    scene->scale);
}

static void mark(const TlScene *scene, TlDrawList *list, const TlSelection *item, int width) {
  TlRange range = item->place.range;
  if (range.start >= range.end)
    return;
  const TlSegment *segment = &item->segment;
  bool on_path = item->kind == TL_SELECTED_SEGMENT;
  tl_draw_list_clip(list, scene->plot_left, scene->width, scene->lanes);
  outline_in_lane(scene, list, item->place.thread, range, on_path, width);
  if (item->object)
    outline_in_lane(scene, list, tl_lanes_of_object(scene->rows->lanes, item->object), range,
                    on_path, width);
  if (item->kind == TL_SELECTED_WAIT) {
    mark_waker(scene, list, &item->wait);
    mark_transition(scene, list, (TlArrow){item->wait.signal, item->wait.waker, item->thread});
  } else if (on_path) {
    if (segment->category == TL_CATEGORY_OVERHEAD)
      mark_transition(scene, list, (TlArrow){range.start, segment->other, segment->thread, true});
    tl_draw_list_clip(list, scene->plot_left, scene->width, scene->path_strip);
    int margin = 3 * scene->scale;
    outline(scene, list, range,
            (TlBand){scene->path_strip.top + margin, scene->path_strip.height - 2 * margin}, width);
  }
}

void tl_overlay_draw(const TlScene *scene, TlDrawList *list) {
  g_autoptr(GArray) proposed = list->arrows;
  list->arrows = g_array_new(false, false, sizeof(TlArrow));
  thin_out(scene, proposed, false, list->arrows);
  thin_out(scene, proposed, true, list->arrows);

  tl_draw_list_clip(list, scene->plot_left, scene->width, scene->lanes);
  for (guint i = 0; i < list->arrows->len; i++) {
    const TlArrow *arrow = &g_array_index(list->arrows, TlArrow, i);
    draw_arrow(scene, list, arrow, false, arrow->on_path ? &list->inks.text : &list->inks.queue);
  }

  int row = scene->rows->row_of[scene->focus];
  if (scene->focus_time >= 0 && scene->selection.place.range.end == 0 &&
      tl_scene_shows_row(scene, row)) {
    int x = tl_scene_x_of(scene, scene->visible, scene->focus_time);
    tl_draw_list_box(list, x - scene->scale, x + scene->scale, tl_scene_row_band(scene, row),
                     &list->inks.text);
  }
  mark(scene, list, &scene->hovered, scene->scale);
  mark(scene, list, &scene->selection, 2 * scene->scale);
}
