/* Finds the records of one kind that a query can want, unpacking as few chunks as it can.
 * For the store's own use. */
#pragma once

#include "core/analysis/path-cursor.h"

/* A row of an event table. */
typedef struct {
  union {
    TlWait wait;
    TlHold hold;
    TlMark mark;
    TlExtent extent;
    TlSegment segment; /* cut to where step holds */
  };
  TlStep step;
  TlThreadId thread;
  int64_t number; /* differs from every other row's of its table */
} TlEvent;

/* A scan gives every event that matches, and may give others. Ids of 0 match any. */
typedef struct {
  TlThreadId thread;
  TlObjectId object;
  TlTime earliest_end, latest_start;
} TlEventFilter;

/* One kind of stream in one run, and what its scans have learnt about it. */
typedef struct {
  const TlRun *run;
  TlStreamKind kind;
  unsigned scans_by_object;
  GArray *object_index;
} TlEventSource;

/* Whether each thread has its own stream. The others tile the run, so scans are in order of time.
 */
static inline bool tl_event_source_is_by_thread(const TlEventSource *source) {
  return source->kind != TL_STREAM_PATH && source->kind != TL_STREAM_STEPS;
}

void tl_event_source_clear(TlEventSource *source);

typedef struct TlEventScan TlEventScan;

/* Goes through one thread after another, each in order of time. source must outlive it. */
TlEventScan *tl_event_scan_new(TlEventSource *source, const TlEventFilter *filter);
void tl_event_scan_free(TlEventScan *scan);
/* NULL at the end. The event lasts until the next call. */
const TlEvent *tl_event_scan_next(TlEventScan *scan);
