/* Tracks find the stretch that was meant, and the run's streams then give its record. */
#include "gui/timeline/hit.h"

#include "core/analysis/lanes/neighbours.h"

#include <math.h>

/* In logical pixels. A mixed span can lie this far from the stretches in it. */
#define REACH 6.0
#define ARROW_REACH 3
/* A stretch this wide can be aimed at, so it is hit only where it is. */
#define WIDE 4.0

/* Of the channels with a bit in `channels`, the stretch that a click at time means: the one under
 * it if that is wide, unless a rarer one that is too narrow to aim at is close by. */
static bool find_stretch(const TlScene *scene, const TlTrack *track, unsigned channels, TlTime time,
                         TlStretch *best) {
  TlTime reach = tl_scene_time_of_pixels(scene, scene->visible, REACH);
  TlTime wide = tl_scene_time_of_pixels(scene, scene->visible, WIDE);
  *best = tl_track_at(track, time);
  bool found = channels >> best->channel & 1;
  if (best->end - best->start >= wide)
    reach = found ? reach / 4 : reach / 2;

  TlMix mix = tl_track_mix(track, (TlRange){time - reach, time + reach + 1});
  TlTime rarest = found ? mix.time[best->channel] : TL_TIME_MAX;
  for (uint8_t channel = 1; channel < TL_N_CHANNELS; channel++) {
    if (!(channels >> channel & 1) || mix.time[channel] == 0 || mix.time[channel] > rarest)
      continue;
    TlStretch before = {.end = -TL_TIME_MAX}, after = {.start = TL_TIME_MAX};
    bool has_before = tl_track_find(track, time, channel, false, &before);
    bool has_after = tl_track_find(track, time, channel, true, &after);
    TlStretch near = time - before.end < after.start - time ? before : after;
    if ((has_before || has_after) && near.end - near.start < wide) {
      *best = near;
      rarest = mix.time[channel];
      found = true;
    }
  }
  return found;
}

static bool select_wait(const TlScene *scene, TlThreadId thread, TlTime time, TlSelection *item) {
  TlFoundWait found = tl_neighbours_wait_at(tl_scene_run(scene), thread, time);
  if (found.thread)
    *item = tl_selection_of_wait(thread, &found.wait);
  return found.thread;
}

static bool select_segment(const TlScene *scene, TlTime time, TlSelection *item) {
  TlSegment segment;
  bool found = tl_neighbours_segment_at(scene->path, time, &segment);
  if (found)
    *item = tl_selection_of_segment(&segment);
  return found;
}

static bool hit_path(const TlScene *scene, TlLaneId lane, TlHit *hit) {
  TlStretch stretch;
  return find_stretch(scene, tl_scene_track(scene, TL_LAYER_PATH, lane), ~1U, hit->time,
                      &stretch) &&
         select_segment(scene, stretch.start, &hit->selection);
}

static bool hit_arrow(const TlScene *scene, const TlDrawList *drawn, double x, double y,
                      TlHit *hit) {
  const TlArrow *nearest = NULL;
  double least = ARROW_REACH * scene->scale;
  for (guint i = 0; i < drawn->arrows->len; i++) {
    const TlArrow *arrow = &g_array_index(drawn->arrows, TlArrow, i);
    double distance = fabs(arrow->x + 0.5 - x);
    if (distance <= least && y >= MIN(arrow->from_y, arrow->to_y) &&
        y <= MAX(arrow->from_y, arrow->to_y)) {
      nearest = arrow;
      least = distance;
    }
  }
  if (!nearest)
    return false;
  hit->lane = nearest->to;
  hit->time = nearest->time;
  if (nearest->on_path)
    return select_segment(scene, nearest->time, &hit->selection);
  if (!select_wait(scene, nearest->to, nearest->time - 1, &hit->selection))
    hit->selection = tl_selection_of_thread(nearest->to);
  return true;
}

static bool hit_body(const TlScene *scene, TlHit *hit) {
  const TlLane *lane = tl_scene_lane(scene, hit->lane);
  TlStretch stretch;
  if (lane->object)
    return find_stretch(scene, tl_scene_track(scene, TL_LAYER_QUEUES, hit->lane),
                        1 << TL_CHANNEL_PRESENT, hit->time, &stretch) &&
           select_wait(scene, stretch.other, stretch.start, &hit->selection);
  unsigned waits = ~(1U << TL_ACTIVITY_ABSENT | 1U << TL_ACTIVITY_RUNNING);
  return find_stretch(scene, tl_scene_track(scene, TL_LAYER_ACTIVITY, hit->lane), waits, hit->time,
                      &stretch) &&
         select_wait(scene, hit->lane, stretch.start, &hit->selection);
}

TlSelection tl_hit_lane_selection(const TlScene *scene, TlLaneId id) {
  const TlLane *lane = tl_scene_lane(scene, id);
  /* The members of a family or a pool were made alike, so the first stands for them. */
  if (lane->object)
    return tl_selection_of_object(lane->object);
  if (lane->kind == TL_LANE_THREAD || lane->kind == TL_LANE_POOL)
    return tl_selection_of_thread(lane->thread);
  return (TlSelection){0};
}

static TlHit hit_row(const TlScene *scene, const TlDrawList *drawn, double x, double y, TlHit hit) {
  int index = tl_scene_row_at(scene, y);
  if (index < 0)
    return hit;
  const TlRow *row = tl_rows_get(scene->rows, index);
  hit.lane = row->lane;
  hit.selection = tl_hit_lane_selection(scene, row->lane);
  if (x < scene->plot_left) {
    bool on_mark = tl_scene_lane(scene, row->lane)->members && x < tl_scene_name_left(scene, index);
    hit.zone = on_mark ? TL_ZONE_FOLD : TL_ZONE_NAME;
    return hit;
  }

  hit.zone = TL_ZONE_LANE;
  TlRowParts parts = tl_scene_row_parts(scene, index);
  if (hit_arrow(scene, drawn, x, y, &hit))
    return hit;
  if ((y < parts.body.top || parts.body.height == 0) && !row->open &&
      hit_path(scene, row->lane, &hit))
    return hit;
  if (parts.body.height > 0 && !tl_band_holds(parts.holder, y))
    hit_body(scene, &hit);
  return hit;
}

TlHit tl_hit_test(const TlScene *scene, const TlDrawList *drawn, double x, double y) {
  TlHit hit = {.time = -1};
  bool in_overview = tl_band_holds(scene->overview, y);
  if (x >= scene->plot_left)
    hit.time = tl_viewport_time_at(in_overview ? tl_scene_whole(scene) : scene->visible,
                                   tl_scene_place_at(scene, x));
  if (y >= scene->lanes.top)
    return hit_row(scene, drawn, x, y, hit);
  if (hit.time < 0)
    return hit;
  hit.zone = in_overview                            ? TL_ZONE_OVERVIEW
             : tl_band_holds(scene->ruler, y)       ? TL_ZONE_RULER
             : tl_band_holds(scene->concurrency, y) ? TL_ZONE_CONCURRENCY
             : tl_band_holds(scene->span_strip, y)  ? TL_ZONE_SPANS
                                                    : TL_ZONE_PATH;
  TlTime reach = tl_scene_time_of_pixels(scene, scene->visible, ARROW_REACH);
  if (hit.zone == TL_ZONE_SPANS)
    hit.selection.place =
        tl_span_series_longest(scene->spans, (TlRange){hit.time - reach, hit.time + reach});
  if (hit.zone == TL_ZONE_PATH)
    hit_path(scene, TL_LANE_WHOLE, &hit);
  return hit;
}
