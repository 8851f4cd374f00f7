/* Turns a run's streams into tracks. */
#include "core/analysis/lanes/layer.h"
#include "core/model/time-heap.h"

/* Notes take 72 bytes each. Past this many waits they thin out, so that memory stops growing. */
#define STRIDE 32
#define WAITS_AT_FULL_DETAIL 4000000
/* There is one lane of the whole, against dozens of the others on a screen. */
#define WHOLE_STRIDES 4
#define EVENTS_BETWEEN_REPORTS 65536

struct TlLayer {
  TlSpill *spill;
  uint32_t stride;
  guint n_tracks;
  TlTrack *tracks[];
};

TlLayer *tl_layer_new(const TlLanes *lanes) {
  guint n_tracks = lanes->table->len;
  TlLayer *layer = g_atomic_rc_box_alloc0(sizeof(TlLayer) + n_tracks * sizeof(TlTrack *));
  uint64_t waits = tl_run_count(lanes->run, TL_STREAM_WAITS);
  layer->stride = STRIDE * (uint32_t)(1 + waits / WAITS_AT_FULL_DETAIL);
  layer->spill = tl_spill_new();
  layer->n_tracks = n_tracks;
  return layer;
}

TlTrack *tl_layer_open_track(TlLayer *layer, TlLaneId lane) {
  if (G_UNLIKELY(!layer->tracks[lane]))
    layer->tracks[lane] =
        tl_track_new(layer->spill, layer->stride * (lane == TL_LANE_WHOLE ? WHOLE_STRIDES : 1));
  return layer->tracks[lane];
}

void tl_layer_seal(TlLayer *layer) {
  for (guint lane = 0; lane < layer->n_tracks; lane++)
    if (layer->tracks[lane])
      tl_track_seal(layer->tracks[lane]);
}

/* Notes the progress, and returns whether to go on. */
static bool report(TlLayerOrder *order, double done, double whole) {
  order->thousandths = (int)(1000 * MIN(done / MAX(whole, 1), 1));
  return !g_cancellable_is_cancelled(order->cancellable);
}

static inline bool report_time(TlLayerOrder *order, size_t event, TlTime time) {
  return event % EVENTS_BETWEEN_REPORTS ||
         report(order, (double)time, (double)order->lanes->run->wall);
}

static void add_waits(TlTrack *track, const TlWait *waits, size_t count) {
  for (const TlWait *wait = waits; wait < waits + count; wait++) {
    if (wait->start > tl_track_end(track))
      tl_track_add(track, wait->start, TL_ACTIVITY_RUNNING, 0, 0);
    if (wait->signal > wait->start)
      tl_track_add(track, wait->signal, tl_layer_activity_of(wait), wait->object, wait->waker);
    if (wait->end > wait->signal)
      tl_track_add(track, wait->end, TL_ACTIVITY_READY, 0, 0);
  }
}

static void build_activity(TlLayer *layer, TlLayerOrder *order) {
  const TlRun *run = order->lanes->run;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlThread *thread = tl_run_thread(run, id);
    const TlStream *waits = tl_run_stream(run, TL_STREAM_WAITS, id);
    TlTrack *track = tl_layer_open_track(layer, id);
    tl_track_add(track, thread->created, TL_ACTIVITY_ABSENT, 0, 0);
    tl_track_add(track, thread->start, TL_ACTIVITY_READY, 0, 0);

    size_t n_chunks = 0;
    const TlChunk *chunks = tl_stream_chunks(waits, &n_chunks);
    for (size_t i = 0; i < n_chunks; i++) {
      if (!report(order, id - 1 + (double)i / (double)n_chunks, TL_LAST_ID(run->threads)))
        return;
      g_autoptr(GBytes) records = tl_stream_unpack(waits, i);
      if (records)
        add_waits(track, g_bytes_get_data(records, NULL), chunks[i].count);
      else
        tl_track_add(track, chunks[i].end, TL_ACTIVITY_UNKNOWN, 0, 0);
    }
    tl_track_add(track, thread->end, TL_ACTIVITY_RUNNING, 0, 0);
    tl_track_seal(track);
  }
}

static void build_concurrency(TlLayer *layer, TlLayerOrder *order) {
  TlTrack *track = tl_layer_open_track(layer, TL_LANE_WHOLE);
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(order->lanes->run, TL_STREAM_STEPS, 0), -1);
  const TlStep *step;
  for (size_t i = 0; (step = tl_cursor_next(&cursor)) && report_time(order, i, step->end); i++) {
    uint32_t cpus = order->cpus ? order->cpus : step->cpus;
    uint8_t channel = (uint8_t)(1 + tl_concurrency_class(step->threads, cpus));
    tl_track_place(track, &(TlStretch){step->start, step->end, step->threads, cpus, channel});
  }
}

static void place_upwards(TlLayer *layer, const TlLanes *lanes, TlLaneId lane,
                          const TlStretch *stretch) {
  for (; lane != TL_LANE_WHOLE; lane = tl_lanes_get(lanes, lane)->parent)
    tl_track_place(tl_layer_open_track(layer, lane), stretch);
}

static void place_path(TlLayer *layer, TlLayerOrder *order, bool by_object) {
  g_auto(TlCursor) cursor = tl_cursor_at(order->path, -1);
  const TlSegment *segment;
  for (size_t i = 0; (segment = tl_cursor_next(&cursor)) && report_time(order, i, segment->end);
       i++) {
    TlStretch stretch = {segment->start, segment->end, segment->thread, segment->object,
                         1 + segment->category};
    if (!by_object) {
      tl_track_place(tl_layer_open_track(layer, TL_LANE_WHOLE), &stretch);
      place_upwards(layer, order->lanes, segment->thread, &stretch);
    } else if (segment->object) {
      place_upwards(layer, order->lanes, tl_lanes_of_object(order->lanes, segment->object),
                    &stretch);
    }
  }
}

static void build_path(TlLayer *layer, TlLayerOrder *order) {
  place_path(layer, order, false);
}

static void build_object_path(TlLayer *layer, TlLayerOrder *order) {
  place_path(layer, order, true);
}

/* Layers that merge all threads read them from tracks, since a reader of a track takes a few bytes
 * and a cursor on a stream a whole chunk. */
typedef struct {
  TlLayer *layer;
  const TlLanes *lanes;
  TlCrowd **crowds;  /* by lane */
  unsigned channels; /* a bit for each that matters */
  bool by_end;
} Merge;

typedef void (*MergeFunc)(Merge *merge, TlThreadId thread, const TlStretch *stretch);

static bool read_wanted(const Merge *merge, TlTrackReader *reader, TlTime *time) {
  while (tl_track_read(reader)) {
    *time = merge->by_end ? reader->stretch.end : reader->stretch.start;
    if (merge->channels >> reader->stretch.channel & 1)
      return true;
  }
  return false;
}

static void merge_threads(Merge *merge, const TlLayer *source, MergeFunc func,
                          TlLayerOrder *order) {
  guint n_threads = merge->lanes->run->threads->len;
  g_autofree TlTrackReader *readers = g_new(TlTrackReader, n_threads);
  g_autofree TlCrowd **crowds = merge->crowds = g_new0(TlCrowd *, merge->layer->n_tracks);
  g_autoptr(TlTimeHeap) heap = tl_time_heap_new();
  TlTime time = 0;
  for (TlThreadId id = 1; id < n_threads; id++) {
    readers[id] = tl_track_read_from(source->tracks[id], -1);
    if (read_wanted(merge, &readers[id], &time))
      tl_time_heap_add(heap, time, &readers[id]);
  }
  for (size_t i = 0; heap->len > 0 && report_time(order, i, tl_time_heap_first(heap)->time); i++) {
    TlTrackReader *reader = tl_time_heap_first(heap)->item;
    if (i % (16 * EVENTS_BETWEEN_REPORTS) == 0)
      tl_layer_rest(source);
    func(merge, (TlThreadId)(reader - readers), &reader->stretch);
    if (read_wanted(merge, reader, &time))
      tl_time_heap_postpone(heap, time);
    else
      tl_time_heap_remove_first(heap);
  }
  for (guint lane = 0; lane < merge->layer->n_tracks; lane++)
    g_clear_pointer(&crowds[lane], tl_crowd_finish);
}

static void count_upwards(Merge *merge, TlLaneId lane, const TlStretch *stretch, uint32_t who) {
  for (; lane != TL_LANE_WHOLE; lane = tl_lanes_get(merge->lanes, lane)->parent) {
    if (!merge->crowds[lane])
      merge->crowds[lane] = tl_crowd_new(tl_layer_open_track(merge->layer, lane));
    tl_crowd_add(merge->crowds[lane], (TlRange){stretch->start, stretch->end}, who);
  }
}

static void count_waiter(Merge *merge, TlThreadId thread, const TlStretch *stretch) {
  if (stretch->value)
    count_upwards(merge, tl_lanes_of_object(merge->lanes, stretch->value), stretch, thread);
}

static void build_queues(TlLayer *layer, TlLayerOrder *order) {
  unsigned channels = 1 << TL_ACTIVITY_WAITING | 1 << TL_ACTIVITY_SPINNING;
  merge_threads(&(Merge){layer, order->lanes, .channels = channels}, order->activity, count_waiter,
                order);
}

static void count_member(Merge *merge, TlThreadId thread, const TlStretch *stretch) {
  count_upwards(merge, tl_lanes_get(merge->lanes, thread)->parent, stretch, 0);
}

static void build_teams(TlLayer *layer, TlLayerOrder *order) {
  unsigned channels = 1 << TL_ACTIVITY_RUNNING | 1 << TL_ACTIVITY_READY;
  merge_threads(&(Merge){layer, order->lanes, .channels = channels}, order->activity, count_member,
                order);
}

/* Holds nest, so on its way to the merge a hold is a stretch that ends where it does, with its
 * object and length as value and other. Lengths past 4 s are counted in these units. */
enum {
  HOLD_IN_NANOSECONDS = 1,
  HOLD_IN_TICKS
};
#define HOLD_TICK (64 * TL_MICROSECOND)

static void place_holder(Merge *merge, TlThreadId thread, const TlStretch *hold) {
  TlTime length = hold->other * (hold->channel == HOLD_IN_TICKS ? HOLD_TICK : 1);
  tl_track_place(tl_layer_open_track(merge->layer, tl_lanes_of_object(merge->lanes, hold->value)),
                 &(TlStretch){hold->end - length, hold->end, thread, 0, TL_CHANNEL_PRESENT});
}

static void build_holders(TlLayer *layer, TlLayerOrder *order) {
  const TlRun *run = order->lanes->run;
  g_autoptr(TlLayer) holds = tl_layer_new(order->lanes);
  holds->stride *= WHOLE_STRIDES * WHOLE_STRIDES;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    TlTrack *track = tl_layer_open_track(holds, id);
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, id), -1);
    const TlHold *hold;
    for (size_t i = 0; (hold = tl_cursor_next(&cursor)) && report_time(order, i, 0); i++) {
      TlTime length = hold->end - hold->start;
      bool is_long = length > UINT32_MAX;
      if (hold->object)
        tl_track_add(track, hold->end, is_long ? HOLD_IN_TICKS : HOLD_IN_NANOSECONDS, hold->object,
                     (uint32_t)MIN(is_long ? length / HOLD_TICK : length, UINT32_MAX));
    }
    tl_track_seal(track);
  }
  merge_threads(&(Merge){layer, order->lanes, .channels = ~0U, .by_end = true}, holds, place_holder,
                order);
}

TlLayer *tl_layer_build(TlLayerKind kind, TlLayerOrder *order) {
  static void (*const builders[TL_N_LAYERS])(TlLayer *, TlLayerOrder *) = {
      build_activity, build_concurrency, build_path,  build_object_path,
      build_queues,   build_holders,     build_teams,
  };
  g_autoptr(TlLayer) layer = tl_layer_new(order->lanes);
  builders[kind](layer, order);
  if (!report(order, 1, 1))
    return NULL;
  tl_layer_seal(layer);
  return g_steal_pointer(&layer);
}

TlLayer *tl_layer_ref(TlLayer *layer) {
  return g_atomic_rc_box_acquire(layer);
}

static void layer_clear(void *data) {
  TlLayer *layer = data;
  for (guint lane = 0; lane < layer->n_tracks; lane++)
    tl_track_free(layer->tracks[lane]);
  tl_spill_free(layer->spill);
}

void tl_layer_unref(TlLayer *layer) {
  g_atomic_rc_box_release_full(layer, layer_clear);
}

const TlTrack *tl_layer_track(const TlLayer *layer, TlLaneId lane) {
  return layer && lane < layer->n_tracks ? layer->tracks[lane] : NULL;
}

void tl_layer_rest(const TlLayer *layer) {
  if (layer)
    tl_spill_rest(layer->spill);
}
