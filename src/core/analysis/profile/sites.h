/* What the source views show of a profile. Each may take a while: call it off the main thread.
 * They use a query's range, path and filters. Those that return an array give NULL if cancelled. */
#pragma once

#include "core/analysis/profile/profile.h"

/* The critical path's transitions on one object, from one stack to another. */
typedef struct {
  TlObjectId object; /* 0 for the creation of a thread */
  TlStackId signal_stack;
  TlStackId wait_stack;
  TlTime impact;
  TlTime overhead;
  TlPlace longest; /* its longest segment of the path, to serve as an example */
} TlSitePair;

/* TlSitePair, by falling impact and then overhead. Pairs that differ only in their object are one,
 * with the object of the longest. */
GArray *tl_sites_pairs(const TlRun *run, const TlProfileQuery *query, GCancellable *cancellable);

/* The first pair of each of some objects or folds, in one reading; zeros where there is none. */
void tl_sites_first_pairs(const TlRun *run, const TlProfileQuery *query, const TlKey *objects,
                          size_t count, TlSitePair *firsts, GCancellable *cancellable);

/* A line counts wherever it is on a stack, so a call carries its callees' time. */
typedef struct {
  uint32_t line;
  TlTime impact; /* ended by a signal here */
  TlTime wait;   /* of all the waits begun here */
  TlTime cpu;    /* of all threads' samples */
} TlSiteLine;

/* Which line of a text a frame is at, from 1; 0 if it is elsewhere. */
typedef uint32_t TlSiteLocator(const TlFrame *frame, const void *data);

/* TlSiteLine in order, for the lines that have any time. */
GArray *tl_sites_lines(const TlRun *run, const TlProfileQuery *query, TlSiteLocator *locate,
                       const void *data, GCancellable *cancellable);
