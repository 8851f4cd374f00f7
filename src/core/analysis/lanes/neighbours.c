/* Tracks say where to look; the run's streams then give the whole record. */
#include "core/analysis/lanes/neighbours.h"
#include "core/model/time-heap.h"

static TlCursor waits_at(const TlRun *run, TlThreadId thread, TlTime time) {
  return tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), time);
}

static TlFoundWait found(TlThreadId thread, const TlWait *wait) {
  return wait ? (TlFoundWait){thread, *wait} : (TlFoundWait){0};
}

TlFoundWait tl_neighbours_wait_at(const TlRun *run, TlThreadId thread, TlTime time) {
  g_auto(TlCursor) cursor = waits_at(run, thread, time);
  const TlWait *wait = tl_cursor_next(&cursor);
  return found(thread, wait && wait->start <= time ? wait : NULL);
}

TlFoundWait tl_neighbours_of_thread(const TlRun *run, TlThreadId thread, TlTime time,
                                    bool forwards) {
  g_auto(TlCursor) cursor = waits_at(run, thread, time);
  if (!forwards)
    tl_cursor_next(&cursor);
  const TlWait *wait;
  do
    wait = forwards ? tl_cursor_next(&cursor) : tl_cursor_previous(&cursor);
  while (wait && (tl_wait_is_gap(wait) || (forwards ? wait->start <= time : wait->start >= time)));
  return found(thread, wait);
}

TlFoundWait tl_neighbours_of_object(const TlRun *run, const TlTrack *queue, TlTime time,
                                    bool forwards) {
  /* Going back, begin where the wait that starts at time is no longer at the front. */
  TlTime from = forwards ? time : time - 1;
  for (TlStretch front; tl_track_find(queue, from, TL_CHANNEL_PRESENT, forwards, &front);) {
    TlFoundWait near = tl_neighbours_wait_at(run, front.other, front.start);
    if (near.thread && (forwards ? near.wait.start > time : near.wait.start < time))
      return near;
    from = forwards ? MAX(front.end, near.wait.signal) : front.start - 1;
  }
  return (TlFoundWait){0};
}

TlFoundWait tl_neighbours_waker(const TlRun *run, const TlWait *wait) {
  if (!wait->waker)
    return (TlFoundWait){0};
  return tl_neighbours_of_thread(run, wait->waker, wait->signal, false);
}

TlFoundWait tl_neighbours_woken(const TlRun *run, const TlLayer *activity, TlThreadId thread,
                                TlTime time) {
  /* A widening search, so that a thread which is never woken by this one is not read to its end. */
  TlTime last = tl_run_thread(run, thread)->end;
  for (TlTime from = time, reach = TL_MILLISECOND; from <= last; from += reach, reach *= 4) {
    TlTime first = from + reach;
    TlThreadId woken = 0;
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
      TlTrackReader reader = tl_track_read_from(tl_layer_track(activity, id), from - 1);
      for (const TlStretch *stretch; (stretch = tl_track_read(&reader)) && stretch->end < first;)
        if (stretch->other == thread) {
          first = stretch->end;
          woken = id;
        }
    }
    if (woken)
      return tl_neighbours_wait_at(run, woken, first - 1);
  }
  return (TlFoundWait){0};
}

GArray *tl_neighbours_waiters(const TlRun *run, const TlLayer *activity, TlObjectId object,
                              TlTime time) {
  g_autoptr(TlTimeHeap) heap = tl_time_heap_new();
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    TlStretch stretch = tl_track_at(tl_layer_track(activity, id), time);
    if (stretch.value == object)
      tl_time_heap_add(heap, stretch.start, GUINT_TO_POINTER(id));
  }
  GArray *waiters = g_array_sized_new(false, false, sizeof(TlThreadId), heap->len);
  for (; heap->len > 0; tl_time_heap_remove_first(heap)) {
    TlThreadId id = GPOINTER_TO_UINT(tl_time_heap_first(heap)->item);
    g_array_append_val(waiters, id);
  }
  return waiters;
}

bool tl_neighbours_segment_at(const TlStream *path, TlTime time, TlSegment *segment) {
  g_auto(TlCursor) cursor = tl_cursor_at(path, time);
  const TlSegment *next = tl_cursor_next(&cursor);
  if (!next || next->start > time)
    return false;
  *segment = *next;
  return true;
}
