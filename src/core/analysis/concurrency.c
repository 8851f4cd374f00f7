#include "core/analysis/concurrency.h"

#include "core/model/time-heap.h"

/* A thread's life, as the instants at which it turns active and inactive in turn. */
typedef struct {
  TlCursor waits;
  TlTime end;
  TlTime wakes; /* after the wait that it enters next or is in; negative if that is its end */
  bool active;
} Life;

/* The life's next turn after the one just taken, or a negative time. */
static TlTime next_turn(Life *life) {
  if (!life->active)
    return life->wakes;
  const TlWait *wait;
  do
    wait = tl_cursor_next(&life->waits);
  while (wait && wait->state == TL_STATE_READY);
  life->wakes = wait ? wait->signal : -1;
  return wait ? wait->start : life->end;
}

typedef struct {
  const TlRun *run;
  TlStream *steps;
  TlStep *last; /* in steps; it may still grow */
  TlTime end;
  size_t next_change;
  uint32_t cpus;
} Tiler;

static inline void extend(Tiler *tiler, TlTime end, uint32_t threads) {
  if (end <= tiler->end)
    return;
  if (!tiler->last || tiler->last->threads != threads || tiler->last->cpus != tiler->cpus) {
    tiler->last = &TL_STREAM_APPEND(tiler->steps, TlStep);
    *tiler->last = (TlStep){tiler->end, end, threads, tiler->cpus};
  }
  tiler->last->end = tiler->end = end;
}

/* Lays steps of this many threads up to end, cut where the number of processors changes. */
static inline void tile(Tiler *tiler, TlTime end, uint32_t threads) {
  GArray *changes = tiler->run->cpu_changes;
  end = MIN(end, tiler->run->wall);
  for (; tiler->next_change < changes->len; tiler->next_change++) {
    const TlCpuChange *change = &g_array_index(changes, TlCpuChange, tiler->next_change);
    if (change->time >= end)
      break;
    extend(tiler, change->time, threads);
    tiler->cpus = change->cpus;
  }
  extend(tiler, end, threads);
}

void tl_concurrency_measure(const TlRun *run, TlStream *steps) {
  g_autofree Life *lives = g_new0(Life, run->threads->len);
  g_autoptr(TlTimeHeap) turns = tl_time_heap_new();
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    lives[id].waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    lives[id].end = tl_run_thread(run, id)->end;
    tl_time_heap_add(turns, tl_run_thread(run, id)->created, &lives[id]);
  }

  Tiler tiler = {.run = run, .steps = steps, .cpus = run->cpus};
  uint32_t active = 0;
  while (turns->len > 0) {
    Life *life = tl_time_heap_first(turns)->item;
    const Life *second = tl_time_heap_look_ahead(turns);
    if (second)
      __builtin_prefetch(second->waits.place);
    tile(&tiler, tl_time_heap_first(turns)->time, active);
    life->active = !life->active;
    active = life->active ? active + 1 : active - 1;
    TlTime turn = next_turn(life);
    if (turn >= 0)
      tl_time_heap_postpone(turns, turn);
    else
      tl_time_heap_remove_first(turns);
  }
  tile(&tiler, run->wall, 0);
  tl_stream_seal(steps);
}
