/* Sizes follow the text, so that large fonts and dense screens need no cases of their own. */
#include "gui/timeline/scene.h"

#include <math.h>

static TlBand below(TlBand band, int height) {
  return (TlBand){tl_band_bottom(band), height};
}

void tl_scene_lay_out(TlScene *scene) {
  int line = scene->text_height, pixel = scene->scale;
  bool cramped = scene->height < 36 * line;
  scene->plot_left = MIN(CLAMP(scene->width / 6, 12 * line, 16 * line), scene->width / 2);
  scene->overview = (TlBand){0, line + (cramped ? 4 : 12) * pixel};
  scene->ruler = below(scene->overview, line + 8 * pixel);
  scene->concurrency = below(scene->ruler, (cramped ? 2 : 4) * line + 4 * pixel);
  scene->span_strip = below(scene->concurrency, scene->spans ? scene->concurrency.height : 0);
  scene->path_strip = below(scene->span_strip, line + (cramped ? 10 : 16) * pixel);
  scene->lanes =
      below(scene->path_strip, MAX(scene->height - tl_band_bottom(scene->path_strip), 1));

  /* A few rows grow to use the room. */
  int least = scene->arrangement.by_object ? 3 * line + 4 * pixel : 2 * line - 2 * pixel;
  int even = scene->lanes.height / (int)MAX(scene->rows->shown->len, 1);
  scene->row_height = CLAMP(even, least, least + 3 * line / 2);
  scene->n_fixed = MIN((int)scene->rows->n_pinned, scene->lanes.height / 2 / scene->row_height);
  scene->scroll = CLAMP(scene->scroll, 0, tl_scene_scroll_limit(scene));
}

TlRange tl_scene_whole(const TlScene *scene) {
  return tl_viewport_clamp(TL_RANGE_ALL, tl_scene_run(scene)->wall);
}

static int plot_width(const TlScene *scene) {
  return MAX(scene->width - scene->plot_left, 1);
}

double tl_scene_place_at(const TlScene *scene, double x) {
  return (x - scene->plot_left) / plot_width(scene);
}

int tl_scene_x_of(const TlScene *scene, TlRange range, TlTime time) {
  double x = tl_viewport_place_of(range, time) * plot_width(scene), margin = 16 * scene->scale;
  return scene->plot_left + (int)lrint(CLAMP(x, -margin, plot_width(scene) + margin));
}

TlTime tl_scene_time_of_pixels(const TlScene *scene, TlRange range, double pixels) {
  double share = MIN(pixels * scene->scale / plot_width(scene), 1);
  return (TlTime)ceil((double)tl_viewport_length(range) * share);
}

TlBand tl_scene_scrolling_band(const TlScene *scene) {
  int fixed = scene->n_fixed * scene->row_height;
  return (TlBand){scene->lanes.top + fixed, scene->lanes.height - fixed};
}

int tl_scene_scroll_limit(const TlScene *scene) {
  return MAX(0, (int)scene->rows->shown->len * scene->row_height - scene->lanes.height);
}

TlBand tl_scene_row_band(const TlScene *scene, int row) {
  int scroll = row < scene->n_fixed ? 0 : scene->scroll;
  return (TlBand){scene->lanes.top + row * scene->row_height - scroll, scene->row_height};
}

TlRowParts tl_scene_row_parts(const TlScene *scene, int row) {
  TlBand band = tl_scene_row_band(scene, row);
  int margin = band.height / 10;
  TlBand inner = {band.top + margin, band.height - 2 * margin};
  if (scene->arrangement.path_only)
    return (TlRowParts){inner, below(inner, 0), below(inner, 0)};

  const TlLane *lane = tl_scene_lane(scene, tl_rows_get(scene->rows, row)->lane);
  bool held = lane->kind == TL_LANE_OBJECT &&
              tl_object_type_is_lock(tl_run_object(tl_scene_run(scene), lane->object)->type);
  TlRowParts parts = {.path = {inner.top, inner.height * (lane->object ? 2 : 4) / 11}};
  int rest = inner.height - parts.path.height;
  int holder = held ? MIN(scene->text_height, rest / 2) : 0;
  parts.body = below(parts.path, rest - holder);
  parts.holder = below(parts.body, holder);
  return parts;
}

int tl_scene_row_at(const TlScene *scene, double y) {
  if (!tl_band_holds(scene->lanes, y))
    return -1;
  int scroll = tl_band_holds(tl_scene_scrolling_band(scene), y) ? scene->scroll : 0;
  int row = ((int)y - scene->lanes.top + scroll) / scene->row_height;
  return row < (int)scene->rows->shown->len ? row : -1;
}

bool tl_scene_shows_row(const TlScene *scene, int row) {
  TlBand band = tl_scene_row_band(scene, row), seen = tl_scene_scrolling_band(scene);
  return row >= 0 && row < (int)scene->rows->shown->len &&
         (row < scene->n_fixed ||
          (tl_band_bottom(band) > seen.top && band.top < tl_band_bottom(seen)));
}

int tl_scene_scroll_to(const TlScene *scene, int row) {
  if (row < scene->n_fixed)
    return scene->scroll;
  TlBand band = tl_scene_row_band(scene, row), seen = tl_scene_scrolling_band(scene);
  if (band.top < seen.top)
    return scene->scroll + band.top - seen.top;
  return scene->scroll + MAX(0, tl_band_bottom(band) - tl_band_bottom(seen));
}

int tl_scene_name_left(const TlScene *scene, int row) {
  return scene->text_height + (4 + 12 * tl_rows_get(scene->rows, row)->depth) * scene->scale;
}

TlLaneId tl_scene_lane_of(const TlScene *scene, const TlSelection *selection) {
  TlThreadId thread = selection->thread ? selection->thread : selection->place.thread;
  bool has_lane = tl_run_object(tl_scene_run(scene), selection->object)->waits > 0;
  if (has_lane && (scene->arrangement.by_object || !thread))
    return tl_lanes_of_object(scene->rows->lanes, selection->object);
  return thread;
}

void tl_scene_arrange(TlScene *scene) {
  TlLayer *layers[TL_N_LAYERS];
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    layers[kind] = tl_scene_layer(scene, kind);
  tl_rows_arrange(scene->rows, &scene->arrangement, layers);
  tl_scene_lay_out(scene);
}
