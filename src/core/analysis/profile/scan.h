/* Reads a run's events as tallies, one or a few for each: the slow way that is always right. */
#pragma once

#include "core/analysis/profile/query.h"
#include "core/analysis/profile/tally-table.h"

#include <gio/gio.h>

typedef struct {
  const TlRun *run;
  const TlProfileQuery *query; /* for its range, processors and path */
  TlScope scope;
  TlDetail detail; /* what take needs: other parts of a key may hold anything */
  void (*take)(void *data, const TlTally *tallies, size_t count);
  bool (*wants_thread)(void *data, TlThreadId thread); /* optional: saves reading the others */
  void *data;
  GCancellable *cancellable;
  TlThreadId thread; /* 0 for all */
} TlScan;

/* Gives take the time within part of the query's range. A wait is counted in the part where it or
 * the range ends. When all threads' time is divided by level, no waits are counted. */
void tl_scan_events(const TlScan *scan, TlRange part);

/* Whether a run is so small that its buckets are fine, and no tallies are kept with it. */
bool tl_scan_is_small(const TlRun *run);
