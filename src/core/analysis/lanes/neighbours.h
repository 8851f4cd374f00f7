/* Finds single waits, and the ways from one to another: along a lane, to its waker, to the woken.
 */
#pragma once

#include "core/analysis/lanes/layer.h"

/* A wait and whose it is. Each function gives a thread of 0 where there is none. */
typedef struct {
  TlThreadId thread;
  TlWait wait;
} TlFoundWait;

/* The wait, or unobserved stretch, that holds time. */
TlFoundWait tl_neighbours_wait_at(const TlRun *run, TlThreadId thread, TlTime time);
/* The first wait that starts after time, or else the last that starts before it. */
TlFoundWait tl_neighbours_of_thread(const TlRun *run, TlThreadId thread, TlTime time,
                                    bool forwards);
/* The same among the waits that come to the front of an object's queue. */
TlFoundWait tl_neighbours_of_object(const TlRun *run, const TlTrack *queue, TlTime time,
                                    bool forwards);
/* The link before wait in a chain: the last wait of its waker before the signal. */
TlFoundWait tl_neighbours_waker(const TlRun *run, const TlWait *wait);
/* The wait that thread is the first to end from time on. O(threads x log n + events passed). */
TlFoundWait tl_neighbours_woken(const TlRun *run, const TlLayer *activity, TlThreadId thread,
                                TlTime time);
/* The TlThreadIds that wait on object at time, longest first. O(threads x log n). */
GArray *tl_neighbours_waiters(const TlRun *run, const TlLayer *activity, TlObjectId object,
                              TlTime time);
/* Whether a segment of path holds time. */
bool tl_neighbours_segment_at(const TlStream *path, TlTime time, TlSegment *segment);
