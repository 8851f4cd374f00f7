/* Requests and frames: the annotated ones, or else each stretch of a thread's work from one wait
 * for work to the next. A kind of span goes by an object: the annotation, or what the thread waits
 * on. */
#pragma once

#include "core/analysis/profile/place.h"
#include "core/model/run.h"

/* Writes the spans of each thread that has none. Returns the objects that new kinds go by, which
 * the caller must append to the run's. O(waits). */
GArray *tl_spans_find(TlRun *run);
/* Replaces a run's spans by those between the waits at a line. */
void tl_spans_divide_at(TlRun *run, const TlFrame *boundary);

/* Whether its spans say more about a run than its length: it was stopped, or mostly waits for work.
 */
bool tl_spans_judge_run(const TlRun *run);

/* Whether they do that, are annotated, or were asked for. */
bool tl_spans_matter(const TlRun *run);

/* What a span's time went on: a wait on an object or at a line, or else a state. */
typedef struct {
  TlObjectId object;
  TlStackId stack,
      waker_stack; /* of the longest such wait in a slow span, and its longest holder */
  TlState state;
  TlTime slow, typical; /* the mean in the slowest hundredth of the spans, and in the rest */
  TlTime longest;
} TlSpanCause;

/* Each bucket is twice as wide as the one before, and the first ends at a microsecond. */
#define TL_SPAN_BUCKETS 32

typedef struct {
  TlObjectId object;
  uint64_t count, n_slow;
  TlTime total, median, p99;
  TlPlace longest;
  uint64_t buckets[TL_SPAN_BUCKETS];
  GArray *causes; /* TlSpanCause, the greatest difference first */
} TlSpanKind;

/* TlSpanKind, the one with most time first. O(spans + waits), unless they were kept. */
GArray *tl_spans_summarise(const TlRun *run);
