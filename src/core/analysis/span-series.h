/* The spans of a run's main kind in order of time, to draw their lengths through the run. */
#pragma once

#include "core/analysis/spans.h"

typedef struct {
  GArray *kinds; /* of tl_spans_summarise(); the first is the main one */
  GArray
      *places; /* TlPlace. Of over TL_MOST_SPAN_PLACES, the longest in each such part of the run */
  GArray *peaks; /* TlPlace: the longest of each block of places */
} TlSpanSeries;

#define TL_MOST_SPAN_PLACES 2000000

TlSpanSeries *tl_span_series_new(const TlRun *run);
void tl_span_series_free(TlSpanSeries *series);

/* The longest that starts in range; failing that, the one before if it reaches into it. Its thread
 * is 0 if there is none. */
TlPlace tl_span_series_longest(const TlSpanSeries *series, TlRange range);
