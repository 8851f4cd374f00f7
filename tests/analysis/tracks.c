/* Tracks, crowds and layers, each against a naive count. */
#include "core/analysis/lanes/neighbours.h"
#include "core/analysis/lanes/preview.h"
#include "support/written-run.h"

#define EACH(Type, item, array)                                                                    \
  for (const Type(*(item)) = (const Type *)(array)->data;                                          \
       (item) < (const Type *)(array)->data + (array)->len; (item)++)

typedef struct {
  GRand *random;
  TlSpill *spill;
  TlTrack *track;
  GArray *stretches;
} Sample;

static uint32_t below(Sample *sample, TlTime limit) {
  return (uint32_t)g_rand_double_range(sample->random, 0, (double)limit);
}

static TlTime any_time(Sample *sample) {
  return (TlTime)g_rand_double_range(sample->random, 0, 1.01 * (double)tl_track_end(sample->track));
}

/* Lengths and numbers of every packed size. Channel 6 is rare. */
static Sample sample_new(uint32_t seed, uint32_t count) {
  Sample sample = {g_rand_new_with_seed(seed), tl_spill_new(), NULL,
                   g_array_new(false, false, sizeof(TlStretch))};
  sample.track = tl_track_new(sample.spill, 1 + below(&sample, seed % 2 ? 40 : 400));
  for (TlStretch next = {0}; sample.stretches->len < count; next.start = next.end) {
    next.end += 1 + ((TlTime)below(&sample, 200) << (below(&sample, 300) ? 0 : below(&sample, 36)));
    next.channel = (uint8_t)(below(&sample, 500) ? below(&sample, 6) : 6);
    next.value = g_rand_int(sample.random) >> below(&sample, 32) >> 1;
    next.other = g_rand_int(sample.random) >> below(&sample, 32);
    tl_track_add(sample.track, next.end, next.channel, next.value, next.other);
    g_array_append_val(sample.stretches, next);
  }
  tl_track_seal(sample.track);
  return sample;
}

static void sample_clear(Sample *sample) {
  tl_track_free(sample->track);
  tl_spill_free(sample->spill);
  g_array_unref(sample->stretches);
  g_rand_free(sample->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static void assert_same_stretch(const TlStretch *a, const TlStretch *b) {
  g_assert_true(a->start == b->start && a->end == b->end && a->channel == b->channel);
  g_assert_true(a->value == b->value && a->other == b->other);
}

static void assert_mix(const Sample *sample, TlRange range, const TlMix *mix) {
  TlMix naive = {0};
  EACH(TlStretch, stretch, sample->stretches) {
    TlTime length = tl_range_overlap(range, stretch->start, stretch->end);
    naive.time[stretch->channel] += length;
    naive.area += (uint64_t)length * stretch->value;
  }
  g_assert_true(memcmp(mix, &naive, sizeof naive) == 0);
}

/* Long enough that the spill moves most of it to its file. */
static void test_reading_back(void) {
  g_auto(Sample) sample = sample_new(1, 1500000);
  TlTrackReader reader = tl_track_read_from(sample.track, -1);
  EACH(TlStretch, stretch, sample.stretches)
  assert_same_stretch(tl_track_read(&reader), stretch);
  g_assert_null(tl_track_read(&reader));
}

static void test_look_ups(void) {
  for (uint32_t seed = 0; seed < 60; seed++) {
    g_auto(Sample) sample = sample_new(seed, seed * seed);
    for (int i = 0; i < 40; i++) {
      TlTime time = any_time(&sample);
      if (i % 2 && seed)
        time = g_array_index(sample.stretches, TlStretch, below(&sample, seed * seed)).end - i % 3;
      TlRange range = {time, time + any_time(&sample)};
      TlMix mix = tl_track_mix(sample.track, range);
      assert_mix(&sample, range, &mix);

      uint8_t channel = (uint8_t)(1 + i % 6);
      const TlStretch *before = NULL, *after = NULL;
      TlStretch found = tl_track_at(sample.track, time);
      EACH(TlStretch, stretch, sample.stretches) {
        if (stretch->start <= time && time < stretch->end)
          assert_same_stretch(&found, stretch);
        before = stretch->channel == channel && stretch->start <= time ? stretch : before;
        after = stretch->channel == channel && stretch->end > time && !after ? stretch : after;
      }
      for (int forwards = 0; forwards < 2; forwards++) {
        const TlStretch *naive = forwards ? after : before;
        g_assert_cmpint(tl_track_find(sample.track, time, channel, forwards, &found), ==, !!naive);
        if (naive)
          assert_same_stretch(&found, naive);
      }
    }
  }
}

static void collect(const TlSpan *span, void *spans) {
  g_array_append_vals(spans, span, 1);
}

static void test_spans(void) {
  for (uint32_t seed = 1; seed < 150; seed++) {
    g_auto(Sample) sample = sample_new(seed, 2000);
    TlTime start = g_array_index(sample.stretches, TlStretch, below(&sample, 2000)).start;
    TlTime grain = 1 + ((TlTime)below(&sample, 50) << below(&sample, seed % 2 ? 10 : 36));
    TlRange range = {start, MIN(start + 100 * grain, tl_track_end(sample.track))};
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(TlSpan));
    tl_track_sample(sample.track, range, grain, collect, spans);

    TlTime reached = g_array_index(spans, TlSpan, 0).stretch.start;
    g_assert_cmpint(reached, <=, range.start);
    EACH(TlSpan, span, spans) {
      g_assert_cmpint(span->stretch.start, ==, reached);
      reached = span->stretch.end;
      assert_mix(&sample, (TlRange){span->stretch.start, reached}, &span->mix);
      if (span->stretch.channel == TL_CHANNEL_MIXED) {
        g_assert_cmpint(reached - span->stretch.start, <=, 4 * grain);
      } else {
        TlStretch naive = tl_track_at(sample.track, span->stretch.start);
        assert_same_stretch(&span->stretch, &naive);
      }
    }
    g_assert_cmpint(reached, >=, range.end);
    g_assert_cmpuint(spans->len, <=, 300);
  }
}

static TlRun *random_run(uint32_t seed, uint32_t threads, uint64_t waits) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  return written_run_random(shelf, seed, threads, waits);
}

static uint8_t naive_activity(const TlRun *run, TlThreadId id, TlTime time) {
  const TlThread *thread = tl_run_thread(run, id);
  TlFoundWait found = tl_neighbours_wait_at(run, id, time);
  if (time < thread->created || time >= thread->end)
    return TL_ACTIVITY_ABSENT;
  if (time < thread->start || (found.thread && time >= found.wait.signal))
    return TL_ACTIVITY_READY;
  if (!found.thread)
    return TL_ACTIVITY_RUNNING;
  return found.wait.object ? TL_ACTIVITY_WAITING : TL_ACTIVITY_BLOCKED;
}

static TlThreadId naive_holder(const TlRun *run, TlObjectId object, TlTime time) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, id), time);
    for (const TlHold *hold; (hold = tl_cursor_next(&cursor));)
      if (hold->object == object && hold->start <= time)
        return id;
  }
  return 0;
}

static void check_instant(const TlLanes *lanes, TlLayer **layers, TlTime time) {
  const TlRun *run = lanes->run;
#define AT(kind, lane) tl_track_at(tl_layer_track(layers[kind], lane), time)
  uint32_t active = 0, active_workers = 0;
  TlSegment segment;
  g_assert_true(tl_neighbours_segment_at(tl_run_stream(run, TL_STREAM_PATH, 0), time, &segment));
  g_assert_cmpuint(AT(TL_LAYER_PATH, TL_LANE_WHOLE).value, ==, segment.thread);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    uint8_t activity = naive_activity(run, id, time);
    bool is_active = activity == TL_ACTIVITY_RUNNING || activity == TL_ACTIVITY_READY;
    active += is_active;
    active_workers += is_active && id > 1;
    g_assert_cmpuint(AT(TL_LAYER_ACTIVITY, id).channel, ==, activity);
    g_assert_cmpint(AT(TL_LAYER_PATH, id).channel, ==,
                    id == segment.thread ? 1 + segment.category : TL_CHANNEL_NONE);
  }
  g_assert_cmpuint(AT(TL_LAYER_CONCURRENCY, TL_LANE_WHOLE).value, ==, active);
  g_assert_cmpuint(AT(TL_LAYER_TEAMS, tl_lanes_get(lanes, 2)->parent).value, ==, active_workers);

  for (TlObjectId object = 1; object <= TL_LAST_ID(run->objects); object++) {
    TlLaneId lane = tl_lanes_of_object(lanes, object);
    uint32_t depth = 0;
    TlTime earliest = TL_TIME_MAX;
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
      TlWait wait = tl_neighbours_wait_at(run, id, time).wait;
      if (wait.object == object && time < wait.signal) {
        depth++;
        earliest = MIN(earliest, wait.start);
      }
    }
    TlStretch queue = AT(TL_LAYER_QUEUES, lane);
    g_autoptr(GArray) waiters = tl_neighbours_waiters(run, layers[TL_LAYER_ACTIVITY], object, time);
    g_assert_cmpint(AT(tl_layer_of_path(lanes, lane), lane).channel, ==,
                    object == segment.object ? 1 + segment.category : TL_CHANNEL_NONE);
    g_assert_cmpuint(queue.value, ==, depth);
    g_assert_cmpuint(waiters->len, ==, depth);
    if (depth)
      g_assert_cmpint(tl_neighbours_wait_at(run, queue.other, time).wait.start, ==, earliest);
    g_assert_cmpuint(AT(TL_LAYER_HOLDERS, lane).value, ==, naive_holder(run, object, time));
  }
}

static void check_woken(const TlRun *run, const TlLayer *activity, TlThreadId waker, TlTime time) {
  TlTime first = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), time);
    for (const TlWait *wait; (wait = tl_cursor_next(&cursor));)
      if (wait->waker == waker && wait->signal >= time && wait->signal > wait->start)
        first = first ? MIN(first, wait->signal) : wait->signal;
  }
  g_assert_cmpint(tl_neighbours_woken(run, activity, waker, time).wait.signal, ==, first);
}

static void test_layers(void) {
  for (uint32_t seed = 1; seed <= 6; seed++) {
    g_autoptr(TlRun) run = random_run(seed, 3 + 2 * seed, 12000);
    g_autoptr(TlLanes) lanes = tl_lanes_new(run);
    TlLayerOrder order = {lanes, (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0)};
    TlLayer *layers[TL_N_LAYERS];
    for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++) {
      layers[kind] = tl_layer_build(kind, &order);
      order.activity = layers[TL_LAYER_ACTIVITY];
    }
    for (TlTime time = seed; time < run->wall; time += run->wall / 80) {
      check_instant(lanes, layers, time);
      check_woken(run, order.activity, seed, time);
    }
    for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
      tl_layer_unref(layers[kind]);
  }
}

typedef struct {
  TlLayerKind kind;
  const TlTrack *exact;
  TlTime end;
} Comparison;

static void compare_with_exact(const TlSpan *span, void *data) {
  Comparison *comparison = data;
  g_assert_cmpint(span->stretch.channel, ==, TL_CHANNEL_MIXED);
  g_assert_cmpint(span->stretch.start, ==, comparison->end);
  comparison->end = span->stretch.end;
  TlMix mix = tl_track_mix(comparison->exact, (TlRange){span->stretch.start, span->stretch.end});
  for (int channel = 1; comparison->kind != TL_LAYER_TEAMS && channel < TL_N_CHANNELS; channel++)
    g_assert_cmpint(span->mix.time[channel], ==, mix.time[channel]);
  if (comparison->kind == TL_LAYER_TEAMS || comparison->kind == TL_LAYER_CONCURRENCY)
    g_assert_cmpuint(span->mix.area, ==, mix.area);
}

static void test_previews_against_layers(void) {
  g_autoptr(TlRun) run = random_run(3, 7, 510000);
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  TlLayerOrder order = {lanes, (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0)};
  g_autoptr(TlLayer) activity = order.activity = tl_layer_build(TL_LAYER_ACTIVITY, &order);
  const TlLayerKind kinds[] = {TL_LAYER_ACTIVITY, TL_LAYER_CONCURRENCY, TL_LAYER_PATH,
                               TL_LAYER_TEAMS};
  for (const TlLayerKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
    g_assert_true(tl_preview_exists(*kind, &order));
    g_autoptr(TlLayer) exact = tl_layer_build(*kind, &order);
    g_autoptr(TlLayer) preview = tl_preview_build(*kind, &order);
    for (TlLaneId lane = 0; lane < lanes->table->len; lane++) {
      const TlTrack *track = tl_layer_track(preview, lane);
      for (TlTime pixels = 300; pixels <= 30000; pixels *= 10) {
        Comparison comparison = {*kind, tl_layer_track(exact, lane)};
        tl_track_sample(track, TL_RANGE_ALL, run->wall / pixels, compare_with_exact, &comparison);
        g_assert_cmpint(comparison.end, >=, tl_track_end(comparison.exact));
      }
      g_assert_cmpint(tl_track_at(track, run->wall / 2).channel, ==, TL_CHANNEL_NONE);
    }
  }
  g_assert_false(tl_preview_exists(TL_LAYER_CONCURRENCY, &(TlLayerOrder){lanes, .cpus = 3}));
  g_assert_false(tl_preview_exists(TL_LAYER_PATH, &(TlLayerOrder){lanes}));
}

static void test_cancelling(void) {
  g_autoptr(TlRun) run = random_run(1, 4, 1000);
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  TlLayerOrder order = {lanes, (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0),
                        .cancellable = cancellable};
  g_autoptr(TlLayer) activity = order.activity = tl_layer_build(TL_LAYER_ACTIVITY, &order);
  g_assert_cmpint(order.thousandths, ==, 1000);
  g_cancellable_cancel(cancellable);
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    g_assert_null(tl_layer_build(kind, &order));
}

static void test_unseen_time_is_unknown(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  TlThreadId thread = written_thread(run, "main", 0, 0, 1000);
  written_wait(run, thread, (TlWait){100, 300, .state = TL_STATE_UNKNOWN});
  TlThreadId damaged = written_thread(run, "damaged", 0, 0, 1000);
  tl_stream_add_chunk(tl_run_open_stream(run, TL_STREAM_WAITS, damaged),
                      &(TlChunk){.key = 999, .start = 0, .end = 600, .count = 5});
  tl_run_seal(run);
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  g_autoptr(TlLayer) layer = tl_layer_build(TL_LAYER_ACTIVITY, &(TlLayerOrder){lanes});
  TlMix mix = tl_track_mix(tl_layer_track(layer, thread), TL_RANGE_ALL);
  g_assert_cmpint(mix.time[TL_ACTIVITY_UNKNOWN], ==, 200);
  g_assert_cmpint(mix.time[TL_ACTIVITY_RUNNING], ==, 800);
  mix = tl_track_mix(tl_layer_track(layer, damaged), TL_RANGE_ALL);
  g_assert_cmpint(mix.time[TL_ACTIVITY_UNKNOWN], ==, 600);
  g_assert_cmpuint(tl_neighbours_of_thread(run, thread, 0, true).thread, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/track/reading-back", test_reading_back);
  g_test_add_func("/track/look-ups", test_look_ups);
  g_test_add_func("/track/spans", test_spans);
  g_test_add_func("/layer/random-runs", test_layers);
  g_test_add_func("/layer/previews", test_previews_against_layers);
  g_test_add_func("/layer/cancelling", test_cancelling);
  g_test_add_func("/layer/unseen-time-is-unknown", test_unseen_time_is_unknown);
  return g_test_run();
}
