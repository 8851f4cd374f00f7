/* What is worked out in bounded memory, or kept, for very many spans, against the plain way. */
#include "core/analysis/analysis.h"
#include "core/analysis/quantiles.h"
#include "core/analysis/span-series.h"
#include "support/written-run.h"

static void test_quantiles_match_sorting(void) {
  static const guint counts[] = {1, 100, 65536, 65537, 150000};
  for (uint32_t seed = 0; seed < 2 * G_N_ELEMENTS(counts); seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(TlTime));
    while (lengths->len < counts[seed / 2]) {
      TlTime length = seed % 2 ? g_rand_int(random) >> g_rand_int_range(random, 0, 32)
                               : 1073741824 + g_rand_int(random) % 1000;
      g_array_append_val(lengths, length);
    }
    TlQuantiles quantiles = {0};
    do
      for (guint i = 0; i < lengths->len; i++)
        tl_quantiles_add(&quantiles, g_array_index(lengths, TlTime, i));
    while (!tl_quantiles_end_pass(&quantiles));
    g_array_sort(lengths, tl_time_compare);
    g_assert_cmpint(quantiles.median, ==, g_array_index(lengths, TlTime, (lengths->len - 1) / 2));
    g_assert_cmpint(quantiles.p99, ==, g_array_index(lengths, TlTime, lengths->len * 99 / 100));
  }
}

/* Every 100 ns, a frame of 10 to 16 ns. One takes 90, of which it waits for 50. */
static TlRun *frames(TlTime count, TlTime slow) {
  TlRun *run = written_run_new(100 * count, 2);
  TlThreadId thread = written_thread(run, "main", 0, 0, run->wall);
  TlObjectId frame = written_object(run, "frame", TL_OBJECT_FRAME);
  written_wait(run, thread,
               (TlWait){100 * slow + 10, 100 * slow + 60,
                        .object = written_object(run, "lock", TL_OBJECT_MUTEX),
                        .stack = written_stack(run, "draw", 7)});
  for (TlTime i = 0; i < count; i++)
    TL_STREAM_APPEND(tl_run_open_stream(run, TL_STREAM_SPANS, thread), TlExtent) =
        (TlExtent){100 * i, 100 * i + (i == slow ? 90 : 10 + i % 7), frame};
  tl_analysis_complete(run);
  return run;
}

static void test_kept_totals_match_spans(void) {
  g_autoptr(TlRun) run = frames(70000, 1234);
  g_assert_nonnull(tl_run_stream(run, TL_STREAM_SPAN_TOTALS, 0));
  g_autoptr(GArray) kept = tl_spans_summarise(run);
  g_ptr_array_set_size(run->streams[TL_STREAM_SPAN_TOTALS], 0);
  g_autoptr(GArray) fresh = tl_spans_summarise(run);
  g_assert_true(kept->len == 1 && fresh->len == 1);
  const TlSpanKind *a = (TlSpanKind *)kept->data, *b = (TlSpanKind *)fresh->data;
  g_assert_true(a->count == 70000 && a->median == 13 && a->p99 == 16);
  g_assert_true(a->object == b->object && a->n_slow == b->n_slow && a->total == b->total);
  g_assert_true(a->longest.thread == 1 && a->longest.range.start == 123400 &&
                a->longest.range.end == 123490);
  g_assert_cmpint(memcmp(a->buckets, b->buckets, sizeof a->buckets), ==, 0);
  g_assert_true(a->causes->len == 3 && b->causes->len == 3);
  g_assert_cmpint(memcmp(a->causes->data, b->causes->data, 3 * sizeof(TlSpanCause)), ==, 0);
}

static void test_a_long_series_keeps_its_longest(void) {
  g_autoptr(TlRun) run = frames(TL_MOST_SPAN_PLACES + 100000, 777777);
  TlSpanSeries *series = tl_span_series_new(run);
  g_assert_cmpuint(series->places->len, <=, TL_MOST_SPAN_PLACES);
  g_assert_cmpint(tl_span_series_longest(series, TL_RANGE_ALL).range.start, ==, 77777700);
  g_assert_cmpint(tl_place_length(tl_span_series_longest(series, (TlRange){5000, 9000})), ==, 16);
  tl_span_series_free(series);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/spans/quantiles-match-sorting", test_quantiles_match_sorting);
  g_test_add_func("/spans/kept-totals-match-spans", test_kept_totals_match_spans);
  g_test_add_func("/spans/a-long-series-keeps-its-longest", test_a_long_series_keeps_its_longest);
  return g_test_run();
}
