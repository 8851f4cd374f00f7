#include "core/analysis/lanes/preview.h"

#include "core/analysis/lanes/slices.h"

G_STATIC_ASSERT(TL_SLICE_CHANNELS == TL_N_CHANNELS - 1);

bool tl_preview_exists(TlLayerKind kind, const TlLayerOrder *order) {
  const TlRun *run = order->lanes->run;
  return tl_run_stream(run, TL_STREAM_STEP_SLICES, 0) &&
         (kind == TL_LAYER_ACTIVITY || kind == TL_LAYER_TEAMS ||
          (kind == TL_LAYER_CONCURRENCY && !order->cpus) ||
          (kind == TL_LAYER_PATH && order->path == tl_run_stream(run, TL_STREAM_PATH, 0)));
}

/* A result may come from anywhere. */
static bool is_sound(const TlSlice *slice) {
  TlTime left = slice->end - slice->start;
  for (size_t i = 0; i < TL_SLICE_CHANNELS; i++) {
    if (slice->time[i] < 0 || slice->time[i] > left)
      return false;
    left -= slice->time[i];
  }
  return slice->end > slice->start;
}

static void place(TlTrack *track, const TlSlice *slice) {
  if (slice->start < tl_track_end(track) || !is_sound(slice))
    return;
  TlMix mix = {0};
  if (slice->start > tl_track_end(track))
    tl_track_add_mix(track, slice->start, &mix, 0);
  memcpy(mix.time + 1, slice->time, sizeof slice->time);
  mix.area = slice->area;
  tl_track_add_mix(track, slice->end, &mix, slice->highest);
}

/* Adds a member's slice to a group's, which are in order. *place is where to look first. */
static void add_to_group(GArray *sums, guint *place, const TlSlice *slice, bool as_team) {
  while (*place < sums->len && g_array_index(sums, TlSlice, *place).start < slice->start)
    ++*place;
  if (*place == sums->len || g_array_index(sums, TlSlice, *place).start != slice->start) {
    if (sums->len > TL_MOST_SLICES)
      return;
    g_array_insert_vals(sums, *place, &(TlSlice){slice->start, slice->end}, 1);
  }
  TlSlice *sum = &g_array_index(sums, TlSlice, *place);
  TlTime length = sum->end - sum->start;
  if (as_team) {
    /* When its members were busy is not known: as far as can be, they take turns. */
    sum->area +=
        (uint64_t)(slice->time[TL_ACTIVITY_RUNNING - 1] + slice->time[TL_ACTIVITY_READY - 1]);
    sum->time[TL_CHANNEL_PRESENT - 1] = (TlTime)MIN(sum->area, (uint64_t)length);
    sum->highest = (uint32_t)((sum->area + (uint64_t)length - 1) / (uint64_t)length);
  }
  for (size_t i = 0; !as_team && i < TL_SLICE_CHANNELS; i++)
    sum->time[i] = MIN(sum->time[i] + slice->time[i], length);
}

static void add_up_groups(TlLayer *layer, const TlLanes *lanes, TlStreamKind kind) {
  g_autofree GArray **groups = g_new0(GArray *, lanes->table->len);
  for (TlThreadId id = 1; id <= TL_LAST_ID(lanes->run->threads); id++) {
    for (TlLaneId lane = id; (lane = tl_lanes_get(lanes, lane)->parent) != TL_LANE_WHOLE;) {
      if (!groups[lane])
        groups[lane] = g_array_new(false, false, sizeof(TlSlice));
      guint from = 0;
      g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(lanes->run, kind, id), -1);
      for (const TlSlice *slice; (slice = tl_cursor_next(&cursor));)
        if (is_sound(slice))
          add_to_group(groups[lane], &from, slice, kind == TL_STREAM_WAIT_SLICES);
    }
  }
  for (TlLaneId lane = 0; lane < lanes->table->len; lane++) {
    g_autoptr(GArray) sums = groups[lane];
    for (guint i = 0; sums && i < sums->len; i++)
      place(tl_layer_open_track(layer, lane), &g_array_index(sums, TlSlice, i));
  }
}

TlLayer *tl_preview_build(TlLayerKind kind, const TlLayerOrder *order) {
  const TlRun *run = order->lanes->run;
  TlStreamKind source = kind == TL_LAYER_CONCURRENCY ? TL_STREAM_STEP_SLICES
                        : kind == TL_LAYER_PATH      ? TL_STREAM_PATH_SLICES
                                                     : TL_STREAM_WAIT_SLICES;
  TlLayer *layer = tl_layer_new(order->lanes);
  /* A thread's lane has its id, and the streams of the whole are at 0 as its lane is. */
  for (TlThreadId id = 0; kind != TL_LAYER_TEAMS && id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, source, id), -1);
    for (const TlSlice *slice; (slice = tl_cursor_next(&cursor));)
      place(tl_layer_open_track(layer, id), slice);
  }
  if (kind == TL_LAYER_PATH || kind == TL_LAYER_TEAMS)
    add_up_groups(layer, order->lanes, source);
  tl_layer_seal(layer);
  return layer;
}
