/* The spans of a run's main kind in order of time, to draw their lengths through the run. */
#pragma once

#include "core/analysis/spans.h"

typedef struct {
  GArray *kinds;  /* of tl_spans_summarise(); the first is the main one */
  GArray *places; /* TlPlace */
  GArray *peaks;  /* TlPlace: the longest of each block of places */
} TlSpanSeries;

/* Takes 24 bytes a span. */
TlSpanSeries *tl_span_series_new(const TlRun *run);
void tl_span_series_free(TlSpanSeries *series);

/* The longest that starts in range; failing that, the one before if it reaches into it. Its thread
 * is 0 if there is none. */
TlPlace tl_span_series_longest(const TlSpanSeries *series, TlRange range);
