#include "core/analysis/span-series.h"

#define BLOCK 64

static int compare_starts(const void *first, const void *second) {
  return tl_time_compare(&((const TlPlace *)first)->range.start,
                         &((const TlPlace *)second)->range.start);
}

static void keep_longer(TlPlace *best, const TlPlace *other) {
  if (!best->thread || tl_place_length(*other) > tl_place_length(*best))
    *best = *other;
}

static void drop_empty_parts(GArray *places) {
  guint kept = 0;
  for (guint i = 0; i < places->len; i++)
    if (g_array_index(places, TlPlace, i).thread)
      g_array_index(places, TlPlace, kept++) = g_array_index(places, TlPlace, i);
  g_array_set_size(places, kept);
}

TlSpanSeries *tl_span_series_new(const TlRun *run) {
  TlSpanSeries series = {tl_spans_summarise(run), g_array_new(false, true, sizeof(TlPlace)),
                         g_array_new(false, true, sizeof(TlPlace))};
  const TlSpanKind *kind = series.kinds->len ? &g_array_index(series.kinds, TlSpanKind, 0) : NULL;
  bool by_parts = kind && kind->count > TL_MOST_SPAN_PLACES;
  TlTime part = run->wall / TL_MOST_SPAN_PLACES + 1;
  g_array_set_size(series.places, by_parts ? TL_MOST_SPAN_PLACES : 0);
  for (TlThreadId id = 1; kind && id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_SPANS, id), -1);
    for (const TlExtent *span; (span = tl_cursor_next(&cursor));) {
      TlPlace place = {id, {span->start, span->end}};
      if (span->object == kind->object && by_parts)
        keep_longer(&g_array_index(series.places, TlPlace, span->start / part), &place);
      else if (span->object == kind->object)
        g_array_append_val(series.places, place);
    }
  }
  if (by_parts)
    drop_empty_parts(series.places);
  else
    g_array_sort(series.places, compare_starts);
  g_array_set_size(series.peaks, series.places->len / BLOCK + 1);
  for (guint i = 0; i < series.places->len; i++)
    keep_longer(&g_array_index(series.peaks, TlPlace, i / BLOCK),
                &g_array_index(series.places, TlPlace, i));
  return g_memdup2(&series, sizeof series);
}

void tl_span_series_free(TlSpanSeries *series) {
  g_array_unref(series->kinds);
  g_array_unref(series->places);
  g_array_unref(series->peaks);
  g_free(series);
}

static guint first_from(const GArray *places, TlTime time) {
  guint low = 0, high = places->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (g_array_index(places, TlPlace, middle).range.start < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

TlPlace tl_span_series_longest(const TlSpanSeries *series, TlRange range) {
  const TlPlace *places = (const TlPlace *)series->places->data;
  guint first = first_from(series->places, range.start),
        end = first_from(series->places, range.end);
  TlPlace best = {0};
  if (first >= end && first > 0 && places[first - 1].range.end > range.start)
    return places[first - 1];
  while (first < end) {
    bool whole = first % BLOCK == 0 && first + BLOCK <= end;
    keep_longer(&best,
                whole ? &g_array_index(series->peaks, TlPlace, first / BLOCK) : &places[first]);
    first += whole ? BLOCK : 1;
  }
  return best;
}
