/* Each kind has a row, and then one for each of its buckets and causes. This is stored in results.
 *
 *   row     object, thread, stacks, state    values
 *   kind    its object, its longest's thread  count, slow, total, median, p99, longest's start, end
 *   bucket                                    its number, its count
 *   cause   its own                           slow, typical, longest
 */
#include "core/analysis/span-totals.h"

#define FEWEST_SPANS 50000

enum {
  ROW_KIND,
  ROW_BUCKET,
  ROW_CAUSE
};

static void add(TlStream *stream, int64_t *place, TlSpanTotal total) {
  total.place = ++*place;
  TL_STREAM_APPEND(stream, TlSpanTotal) = total;
}

void tl_span_totals_keep(TlRun *run) {
  if (tl_run_count(run, TL_STREAM_SPANS) < FEWEST_SPANS || !tl_spans_matter(run))
    return;
  g_autoptr(GArray) kinds = tl_spans_summarise(run);
  TlStream *stream = tl_run_open_stream(run, TL_STREAM_SPAN_TOTALS, 0);
  int64_t place = 0;
  for (guint k = 0; k < kinds->len; k++) {
    const TlSpanKind *kind = &g_array_index(kinds, TlSpanKind, k);
    add(stream, &place,
        (TlSpanTotal){.row = ROW_KIND,
                      .values = {(int64_t)kind->count, (int64_t)kind->n_slow, kind->total,
                                 kind->median, kind->p99, kind->longest.range.start,
                                 kind->longest.range.end},
                      .object = kind->object,
                      .thread = kind->longest.thread});
    for (int i = 0; i < TL_SPAN_BUCKETS; i++)
      if (kind->buckets[i])
        add(stream, &place,
            (TlSpanTotal){.row = ROW_BUCKET, .values = {i, (int64_t)kind->buckets[i]}});
    for (guint i = 0; i < kind->causes->len; i++) {
      const TlSpanCause *cause = &g_array_index(kind->causes, TlSpanCause, i);
      add(stream, &place,
          (TlSpanTotal){.row = ROW_CAUSE,
                        .values = {cause->slow, cause->typical, cause->longest},
                        .object = cause->object,
                        .stack = cause->stack,
                        .waker_stack = cause->waker_stack,
                        .state = (uint8_t)cause->state});
    }
  }
  tl_stream_seal(stream);
}

bool tl_span_totals_read(const TlRun *run, GArray *kinds) {
  TlSpanKind *kind = NULL;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_SPAN_TOTALS, 0), -1);
  for (const TlSpanTotal *total; (total = tl_cursor_next(&cursor));) {
    /* A result may come from anywhere. */
    int64_t values[G_N_ELEMENTS(total->values)];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
      values[i] =
          CLAMP(total->values[i], 0, total->row == ROW_KIND && i > 2 ? run->wall : TL_TIME_MAX);
    if (total->row == ROW_KIND) {
      TlSpanKind read = {total->object,
                         (uint64_t)values[0],
                         (uint64_t)values[1],
                         values[2],
                         values[3],
                         values[4],
                         {total->thread, {values[5], MAX(values[5], values[6])}},
                         .causes = g_array_new(false, false, sizeof(TlSpanCause))};
      g_array_append_val(kinds, read);
      kind = &g_array_index(kinds, TlSpanKind, kinds->len - 1);
    } else if (kind && total->row == ROW_BUCKET) {
      kind->buckets[values[0] % TL_SPAN_BUCKETS] = (uint64_t)values[1];
    } else if (kind) {
      TlSpanCause cause = {total->object, total->stack, total->waker_stack, total->state,
                           values[0],     values[1],    values[2]};
      g_array_append_val(kind->causes, cause);
    }
  }
  return kind;
}
