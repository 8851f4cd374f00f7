#include "core/analysis/lanes/slices.h"

#include "core/analysis/lanes/layer.h"

#define FEWEST_WAITS 500000
#define FEWEST_SLICES 16
/* These two bound what slices add to a result, and the time to read them. */
#define WAITS_IN_A_SLICE 32
#define MOST_IN_ALL_THREADS 400000

typedef struct {
  TlRun *run;
  TlStreamKind kind;
  TlThreadId thread;
  TlTime length;
  TlSlice open;
} Slicer;

typedef struct {
  Slicer waits, path;
  TlTime running_since;
} Lane;

struct TlSlices {
  TlRun *run;
  Slicer steps, path;
  Lane lanes[]; /* by thread */
};

static void flush(const Slicer *slicer) {
  if (slicer->open.end)
    TL_STREAM_APPEND(tl_run_open_stream(slicer->run, slicer->kind, slicer->thread), TlSlice) =
        slicer->open;
}

static inline void add_within(TlSlice *slice, TlTime length, unsigned channel, uint32_t value) {
  slice->time[channel - 1] += length;
  slice->area += (uint64_t)length * value;
  slice->highest = MAX(slice->highest, value);
}

G_NO_INLINE static void add_across(Slicer *slicer, TlTime start, TlTime end, unsigned channel,
                                   uint32_t value) {
  TlSlice *open = &slicer->open;
  for (end = MIN(end, slicer->run->wall); start < end; start = open->end) {
    if (start >= open->end) {
      flush(slicer);
      TlTime edge = start - start % slicer->length;
      *open = (TlSlice){edge, MIN(edge + slicer->length, slicer->run->wall)};
    }
    add_within(open, MIN(end, open->end) - start, channel, value);
  }
}

/* Stretches must come in order. */
G_ALWAYS_INLINE static inline void add(Slicer *slicer, TlTime start, TlTime end, unsigned channel,
                                       uint32_t value) {
  if (G_LIKELY(end <= slicer->open.end))
    add_within(&slicer->open, end - start, channel, value);
  else
    add_across(slicer, start, end, channel, value);
}

TlSlices *tl_slices_new(TlRun *run) {
  uint64_t waits = tl_run_count(run, TL_STREAM_WAITS);
  uint64_t each = MIN(waits / WAITS_IN_A_SLICE, MOST_IN_ALL_THREADS) / run->threads->len;
  if (waits < FEWEST_WAITS || each < FEWEST_SLICES)
    return NULL;
  TlTime finest = run->wall / TL_MOST_SLICES + 1, length = MAX(run->wall / (TlTime)each, finest);
  TlSlices *slices = g_malloc(sizeof *slices + run->threads->len * sizeof(Lane));
  slices->run = run;
  slices->steps = (Slicer){run, TL_STREAM_STEP_SLICES, 0, finest};
  slices->path = (Slicer){run, TL_STREAM_PATH_SLICES, 0, finest};
  for (TlThreadId id = 0; id < run->threads->len; id++) {
    const TlThread *thread = tl_run_thread(run, id);
    slices->lanes[id] = (Lane){{run, TL_STREAM_WAIT_SLICES, id, length},
                               {run, TL_STREAM_PATH_SLICES, id, length},
                               thread->start};
    add(&slices->lanes[id].waits, thread->created, thread->start, TL_ACTIVITY_READY, 0);
  }
  return slices;
}

void tl_slices_add_wait(TlSlices *slices, TlThreadId thread, const TlWait *wait) {
  Lane *lane = &slices->lanes[thread];
  add(&lane->waits, lane->running_since, wait->start, TL_ACTIVITY_RUNNING, 0);
  add(&lane->waits, wait->start, wait->signal, tl_layer_activity_of(wait), 0);
  add(&lane->waits, wait->signal, wait->end, TL_ACTIVITY_READY, 0);
  lane->running_since = wait->end;
}

void tl_slices_add_pieces(TlSlices *slices, const TlPiece *pieces, size_t count) {
  for (const TlPiece *piece = pieces; piece < pieces + count; piece++) {
    TlTime start = piece->start, end = piece->end;
    uint32_t threads = piece->step->threads, channel = 1U + piece->segment->category;
    add(&slices->steps, start, end, 1 + tl_concurrency_class(threads, piece->step->cpus), threads);
    add(&slices->path, start, end, channel, 0);
    if (piece->segment->thread)
      add(&slices->lanes[piece->segment->thread].path, start, end, channel, 0);
  }
}

void tl_slices_finish(TlSlices *slices) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(slices->run->threads); id++) {
    Lane *lane = &slices->lanes[id];
    add(&lane->waits, lane->running_since, tl_run_thread(slices->run, id)->end, TL_ACTIVITY_RUNNING,
        0);
    flush(&lane->waits);
    flush(&lane->path);
  }
  flush(&slices->steps);
  flush(&slices->path);
  g_free(slices);
}
