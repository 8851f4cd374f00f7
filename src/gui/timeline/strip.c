/* Spans become boxes. Each span gets at least a pixel of width, and each channel in it at least a
 * pixel of height, so nothing that happened is too small to be seen. */
#include "config.h"

#include "gui/timeline/strip.h"

#include <glib/gi18n.h>
#include <math.h>

/* In logical pixels: the finest detail in a lane and in a graph of the whole. */
#define LANE_GRAIN 2.0
#define GRAPH_GRAIN 1.0
#define SHORTEST_WITH_ARROW 5
/* Queues and graphs up to this depth are linear, and deeper ones logarithmic. */
#define DEEPEST_LINEAR 64

typedef struct {
  TlFrameParts *frame;
  const TlScene *scene;
  TlDrawList *list;
  TlLaneId lane;
  TlBand band;
  TlRange range;
  double pixels_per_ns;
  int left, right; /* of the present span */
  uint32_t highest;
  TlStretch previous;
} Pen;

static void draw(Pen pen, TlLayerKind layer, double grain, TlSpanFunc func) {
  const TlScene *scene = pen.scene = pen.frame->scene;
  pen.list = pen.frame->list;
  pen.range = pen.range.end ? pen.range : scene->visible;
  pen.pixels_per_ns = (scene->width - scene->plot_left) / (double)tl_viewport_length(pen.range);
  pen.right = scene->plot_left;
  if (pen.band.height > 0)
    tl_track_sample(tl_scene_track(scene, layer, pen.lane), pen.range,
                    tl_scene_time_of_pixels(scene, pen.range, grain), func, &pen);
}

static inline int x_of(const Pen *pen, TlTime time) {
  TlTime offset = CLAMP(time, pen->range.start, pen->range.end) - pen->range.start;
  return pen->scene->plot_left + (int)((double)offset * pen->pixels_per_ns + 0.5); // NOLINT
}

static inline TlTime length_of(const TlSpan *span) {
  return span->stretch.end - span->stretch.start;
}

/* Moves on to span, unless there is nothing of it to draw. */
static inline bool advance(Pen *pen, const TlSpan *span) {
  if (span->stretch.end <= pen->range.start || span->stretch.start >= pen->range.end ||
      span->mix.time[TL_CHANNEL_NONE] == length_of(span))
    return false;
  pen->left = MIN(MAX(pen->right, x_of(pen, span->stretch.start)), pen->scene->width - 1);
  pen->right = MAX(pen->left + 1, x_of(pen, span->stretch.end));
  return true;
}

static inline TlBand lowest(TlBand band, int height) {
  return (TlBand){tl_band_bottom(band) - height, height};
}

/* Piles up a mixed span's channels from the bottom, each as high as its share of the time. */
static inline void pile(const Pen *pen, const TlSpan *span, const uint8_t *order, int n_channels,
                        const TlInk *inks, int least) {
  float per_ns = (float)pen->band.height / (float)length_of(span);
  int heights[TL_N_CHANNELS], sum = 0, tallest = 0;
  for (int i = 0; i < n_channels; i++) {
    TlTime time = span->mix.time[order[i]];
    heights[i] = time ? MAX((int)((float)time * per_ns), least) : 0;
    sum += heights[i];
    tallest = heights[i] > heights[tallest] ? i : tallest;
  }
  if (sum > pen->band.height || span->mix.time[TL_CHANNEL_NONE] == 0)
    heights[tallest] = MAX(heights[tallest] + pen->band.height - sum, 1);
  for (int i = 0, top = tl_band_bottom(pen->band); i < n_channels; i++)
    if (heights[i]) {
      top -= heights[i];
      tl_draw_list_box(pen->list, pen->left, pen->right, (TlBand){top, heights[i]},
                       &inks[order[i]]);
    }
}

static bool has_room_for_text(const Pen *pen, TlBand band) {
  return pen->right - pen->left > 3 * pen->scene->text_height &&
         band.height >= pen->scene->text_height * 3 / 4;
}

static void label(const Pen *pen, const char *text, TlBand band, const TlInk *ink) {
  int margin = 4 * pen->scene->scale;
  tl_draw_list_text(pen->list, text, pen->left + margin, pen->right - margin, band, ink->text, 0);
}

static const char *object_name(const Pen *pen, TlObjectId object) {
  return tl_rows_name(pen->scene->rows, tl_lanes_of_object(pen->scene->rows->lanes, object));
}

static void add_arrow(const Pen *pen, TlArrow arrow) {
  if (arrow.time >= pen->range.start && arrow.time < pen->range.end)
    g_array_append_val(pen->list->arrows, arrow);
}

/* The path */

static void follow_path(Pen *pen, const TlStretch *stretch) {
  const TlStretch *previous = &pen->previous;
  bool adjoins = pen->left - x_of(pen, previous->end) <= 2 * pen->scene->scale;
  if (previous->value && previous->value != stretch->value && adjoins)
    add_arrow(pen, (TlArrow){previous->end, previous->value, stretch->value, true,
                             MIN(stretch->end - stretch->start, previous->end - previous->start)});
  pen->previous = *stretch;
}

static void draw_path(const TlSpan *span, void *data) {
  static const uint8_t order[] = {1 + TL_CATEGORY_IMPACT, 1 + TL_CATEGORY_OVERHEAD,
                                  1 + TL_CATEGORY_BLOCKING, 1 + TL_CATEGORY_CRUISE};
  Pen *pen = data;
  if (!advance(pen, span))
    return;
  const TlStretch *stretch = &span->stretch;
  const TlFrameParts *frame = pen->frame;
  const TlInks *inks = &pen->list->inks;
  if (stretch->channel == TL_CHANNEL_MIXED) {
    pile(pen, span, order, TL_N_CATEGORIES, inks->path[frame->hues[pen->left]], pen->scene->scale);
    return;
  }

  for (int x = pen->left; x < pen->right; x = frame->hue_ends[x])
    tl_draw_list_box(pen->list, x, MIN(frame->hue_ends[x], pen->right), pen->band,
                     &inks->path[frame->hues[x]][stretch->channel]);
  if (has_room_for_text(pen, pen->band) && (pen->lane == TL_LANE_WHOLE || stretch->other)) {
    int x = MIN(pen->left + pen->scene->text_height, pen->right - 1);
    bool by_object = stretch->other && !tl_scene_lane(pen->scene, pen->lane)->object;
    label(pen,
          by_object ? object_name(pen, stretch->other)
                    : tl_rows_name(pen->scene->rows, stretch->value),
          pen->band, &inks->path[frame->hues[x]][stretch->channel]);
  }
  if (pen->lane == TL_LANE_WHOLE)
    follow_path(pen, stretch);
}

void tl_strip_path(TlFrameParts *frame, TlLaneId lane, TlBand band) {
  draw((Pen){frame, .lane = lane, .band = band}, TL_LAYER_PATH,
       lane == TL_LANE_WHOLE ? GRAPH_GRAIN : LANE_GRAIN, draw_path);
}

/* Threads */

static void draw_activity(const TlSpan *span, void *data) {
  static const uint8_t order[] = {TL_ACTIVITY_RUNNING, TL_ACTIVITY_READY,   TL_ACTIVITY_SPINNING,
                                  TL_ACTIVITY_WAITING, TL_ACTIVITY_BLOCKED, TL_ACTIVITY_UNKNOWN};
  Pen *pen = data;
  if (!advance(pen, span))
    return;
  const TlStretch *stretch = &span->stretch;
  const TlInk *inks = pen->list->inks.activities;
  if (stretch->channel == TL_CHANNEL_MIXED) {
    pile(pen, span, order, G_N_ELEMENTS(order), inks, 2 * pen->scene->scale);
    return;
  }

  tl_draw_list_box(pen->list, pen->left, pen->right, pen->band, &inks[stretch->channel]);
  if (stretch->value && has_room_for_text(pen, pen->band))
    label(pen, object_name(pen, stretch->value), pen->band, &inks[stretch->channel]);
  if (stretch->other && pen->scene->arrows &&
      (double)length_of(span) * pen->pixels_per_ns >= SHORTEST_WITH_ARROW * pen->scene->scale)
    add_arrow(pen, (TlArrow){stretch->end, stretch->other, pen->lane, false, length_of(span)});
}

void tl_strip_activity(TlFrameParts *frame, TlThreadId thread, TlBand band) {
  Pen pen = {frame, frame->scene, frame->list, thread, band, frame->scene->visible};
  draw(pen, TL_LAYER_ACTIVITY, LANE_GRAIN, draw_activity);
  const TlThread *row = tl_run_thread(tl_scene_run(frame->scene), thread);
  if (row->creator && frame->scene->arrows)
    add_arrow(&pen, (TlArrow){row->created, row->creator, thread, false, row->end - row->created});
}

/* Counts */

static int height_of(double count, uint32_t highest, TlBand band, int least) {
  double share = highest > DEEPEST_LINEAR ? log1p(count) / log1p(highest) : count / MAX(highest, 1);
  return CLAMP((int)lrint(MIN(share, 1) * band.height), least, band.height);
}

static double mean_of(const TlSpan *span) {
  return (double)span->mix.area / (double)length_of(span);
}

static void draw_crowd(const TlSpan *span, void *data) {
  Pen *pen = data;
  if (!advance(pen, span))
    return;
  const TlStretch *stretch = &span->stretch;
  bool is_queue = tl_scene_lane(pen->scene, pen->lane)->object;
  const TlInk *ink = is_queue ? &pen->list->inks.queue : &pen->list->inks.team;
  TlBand bar =
      lowest(pen->band, height_of(mean_of(span), pen->highest, pen->band, 2 * pen->scene->scale));
  tl_draw_list_box(pen->list, pen->left, pen->right, bar, ink);
  if (!stretch->other || !has_room_for_text(pen, pen->band))
    return;

  const char *first = tl_rows_name(pen->scene->rows, stretch->other);
  /* Translators: the thread that has waited longest, and how many more wait. */
  g_autofree char *several = g_strdup_printf(_("%s +%u"), first, stretch->value - 1);
  label(pen, stretch->value > 1 ? several : first,
        lowest(pen->band, MIN(pen->band.height, pen->scene->text_height)),
        &(TlInk){.text = pen->list->inks.text.color});
}

void tl_strip_crowd(TlFrameParts *frame, TlLaneId lane, TlBand band) {
  const TlLane *row = tl_scene_lane(frame->scene, lane);
  TlLayerKind layer = row->object ? TL_LAYER_QUEUES : TL_LAYER_TEAMS;
  uint32_t highest = tl_track_highest_value(tl_scene_track(frame->scene, layer, lane));
  draw((Pen){frame, .lane = lane, .band = band, .highest = highest}, layer, LANE_GRAIN, draw_crowd);
}

static void draw_holder(const TlSpan *span, void *data) {
  static const uint8_t order[] = {TL_CHANNEL_PRESENT};
  Pen *pen = data;
  if (!advance(pen, span))
    return;
  G_STATIC_ASSERT(TL_ACTIVITY_RUNNING == TL_CHANNEL_PRESENT);
  const TlInk *inks = pen->list->inks.activities;
  if (span->stretch.channel == TL_CHANNEL_MIXED) {
    pile(pen, span, order, 1, inks, 2 * pen->scene->scale);
    return;
  }
  /* A gap tells one holder from the next. */
  int gap = pen->right - pen->left > 4 * pen->scene->scale ? pen->scene->scale : 0;
  tl_draw_list_box(pen->list, pen->left, pen->right - gap, pen->band, &inks[TL_CHANNEL_PRESENT]);
  if (has_room_for_text(pen, pen->band))
    label(pen, tl_rows_name(pen->scene->rows, span->stretch.value), pen->band,
          &inks[TL_CHANNEL_PRESENT]);
}

void tl_strip_holders(TlFrameParts *frame, TlLaneId lane, TlBand band) {
  draw((Pen){frame, .lane = lane, .band = band}, TL_LAYER_HOLDERS, LANE_GRAIN, draw_holder);
}

int tl_strip_concurrency_height(const TlScene *scene, double threads, TlBand band) {
  const TlTrack *track = tl_scene_track(scene, TL_LAYER_CONCURRENCY, TL_LANE_WHOLE);
  return height_of(threads, tl_track_highest_value(track), band, 2 * scene->scale);
}

static void draw_concurrency(const TlSpan *span, void *data) {
  Pen *pen = data;
  if (!advance(pen, span))
    return;
  uint8_t longest = 1;
  for (int channel = 2; channel <= TL_N_CLASSES; channel++)
    longest = span->mix.time[channel] > span->mix.time[longest] ? (uint8_t)channel : longest;
  int height = height_of(mean_of(span), pen->highest, pen->band, 2 * pen->scene->scale);
  tl_draw_list_box(pen->list, pen->left, pen->right, lowest(pen->band, height),
                   &pen->list->inks.classes[longest]);
  memset(pen->frame->hues + pen->left, longest, (size_t)(pen->right - pen->left));
}

void tl_strip_concurrency(TlFrameParts *frame, TlRange range, TlBand band) {
  const TlScene *scene = frame->scene;
  const TlTrack *track = tl_scene_track(scene, TL_LAYER_CONCURRENCY, TL_LANE_WHOLE);
  memset(frame->hues, TL_CHANNEL_NONE, (size_t)scene->width + 1);
  draw((Pen){frame, .band = band, .range = range, .highest = tl_track_highest_value(track)},
       TL_LAYER_CONCURRENCY, GRAPH_GRAIN, draw_concurrency);
  frame->hue_ends[scene->width] = scene->width + 1;
  for (int x = scene->width - 1; x >= 0; x--)
    frame->hue_ends[x] = frame->hues[x] == frame->hues[x + 1] ? frame->hue_ends[x + 1] : x + 1;
}
