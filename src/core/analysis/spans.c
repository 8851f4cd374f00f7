/* Adds spans up by kind, and sets the slowest hundredth of each against the rest. */
#include "core/analysis/spans.h"

#include "core/analysis/critical-path.h"
#include "core/analysis/quantiles.h"
#include "core/analysis/span-totals.h"

typedef struct {
  TlSpanKind kind;
  TlQuantiles lengths;
  GHashTable *causes;
  TlSpanCause *states[TL_N_STATES]; /* those of its causes that every span has */
} Sum;

static void count(Sum *sum, TlThreadId thread, const TlExtent *span) {
  TlTime length = span->end - span->start;
  sum->kind.count++;
  sum->kind.total += length;
  gulong microseconds = (gulong)(length / TL_MICROSECOND);
  sum->kind.buckets[microseconds ? MIN(g_bit_storage(microseconds), TL_SPAN_BUCKETS - 1) : 0]++;
  if (length >= tl_place_length(sum->kind.longest))
    sum->kind.longest = (TlPlace){thread, {span->start, span->end}};
}

/* A wait for a lock may outlast several holders, of which its waker is only the last. */
static TlStackId longest_holder(const TlRun *run, const TlWait *wait) {
  enum {
    MOST_HOLDERS = 64
  };
  TlStackId best = wait->waker_stack;
  TlTime most = 0;
  TlHold hold = {.previous = wait->waker, .previous_end = wait->signal};
  for (int i = 0; hold.previous && hold.previous_end > wait->start && i < MOST_HOLDERS; i++) {
    g_auto(TlCursor) holds = tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, hold.previous), -1);
    const TlHold *found = tl_critical_path_find_hold(&holds, wait->object, hold.previous_end);
    if (!found)
      break;
    hold = *found;
    TlTime held = MIN(hold.end, wait->signal) - MAX(hold.start, wait->start) - hold.gaps;
    best = held > most && hold.stack ? hold.stack : best;
    most = MAX(most, held);
  }
  return best;
}

static inline void blame(const TlRun *run, Sum *sum, bool slow, const TlWait *wait, TlState state,
                         TlTime time) {
  uint64_t which = !wait          ? 0
                   : wait->object ? 2 * wait->object
                                  : 2 * tl_run_stack(run, wait->stack)->user_frame + 1;
  void *key = GSIZE_TO_POINTER(which * TL_N_STATES + state);
  TlSpanCause *cause = wait ? g_hash_table_lookup(sum->causes, key) : sum->states[state];
  if (!cause) {
    cause =
        g_memdup2(&(TlSpanCause){wait ? wait->object : 0, wait ? wait->stack : 0, .state = state},
                  sizeof *cause);
    g_hash_table_insert(sum->causes, key, cause);
    sum->states[state] = wait ? sum->states[state] : cause;
  }
  *(slow ? &cause->slow : &cause->typical) += time;
  if (slow && wait && time > cause->longest) {
    cause->longest = time;
    cause->stack = wait->stack;
    cause->waker_stack = longest_holder(run, wait);
  }
}

static void explain(const TlRun *run, Sum *sum, TlCursor *waits, const TlExtent *span) {
  TlRange range = {span->start, span->end};
  bool slow = span->end - span->start >= sum->kind.p99;
  TlTime running = span->end - span->start, ready = 0;
  sum->kind.n_slow += slow;
  tl_cursor_seek(waits, span->start);
  for (const TlWait *wait; (wait = tl_cursor_next(waits)) && wait->start < span->end;) {
    TlTime time = tl_range_overlap(range, wait->start, wait->end);
    running -= time;
    if (wait->signal <= span->start || wait->state == TL_STATE_READY)
      ready += time;
    else
      blame(run, sum, slow, tl_wait_is_gap(wait) ? NULL : wait, wait->state, time);
  }
  blame(run, sum, slow, NULL, TL_STATE_RUNNING, running);
  blame(run, sum, slow, NULL, TL_STATE_READY, ready);
}

static int compare_causes(const void *first, const void *second) {
  const TlSpanCause *a = first, *b = second;
  return tl_time_compare(&(TlTime){b->slow - b->typical}, &(TlTime){a->slow - a->typical});
}

static int compare_kinds(const void *first, const void *second) {
  return tl_time_compare(&((const TlSpanKind *)second)->total, &((const TlSpanKind *)first)->total);
}

static TlSpanKind conclude(Sum *sum) {
  TlSpanKind kind = sum->kind;
  kind.causes = g_array_new(false, false, sizeof(TlSpanCause));
  GHashTableIter causes;
  g_hash_table_iter_init(&causes, sum->causes);
  for (TlSpanCause *cause; g_hash_table_iter_next(&causes, NULL, (void **)&cause);) {
    cause->slow /= (TlTime)MAX(kind.n_slow, 1);
    cause->typical /= (TlTime)MAX(kind.count - kind.n_slow, 1);
    g_array_append_vals(kind.causes, cause, 1);
  }
  g_array_sort(kind.causes, compare_causes);
  g_hash_table_unref(sum->causes);
  return kind;
}

static void kind_clear(void *kind) {
  g_array_unref(((TlSpanKind *)kind)->causes);
}

typedef enum {
  PASS_COUNT,
  PASS_NARROW, /* for the quantiles that one pass could not find */
  PASS_EXPLAIN,
} Pass;

static void pass_over(const TlRun *run, Sum **sums, Pass pass) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) spans = tl_cursor_at(tl_run_stream(run, TL_STREAM_SPANS, id), -1);
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    for (const TlExtent *span; (span = tl_cursor_next(&spans));) {
      Sum *sum = sums[span->object];
      if (!sum && pass != PASS_COUNT)
        continue;
      if (!sum)
        sum = sums[span->object] = g_memdup2(
            &(Sum){{span->object}, .causes = g_hash_table_new_full(NULL, NULL, NULL, g_free)},
            sizeof(Sum));
      if (pass == PASS_COUNT)
        count(sum, id, span);
      if (pass == PASS_EXPLAIN)
        explain(run, sum, &waits, span);
      else if (!sum->lengths.found)
        tl_quantiles_add(&sum->lengths, span->end - span->start);
    }
  }
}

/* Returns whether every kind has its quantiles. */
static bool end_pass(const TlRun *run, Sum **sums) {
  bool all_found = true;
  for (TlObjectId id = 0; id < run->objects->len; id++) {
    Sum *sum = sums[id];
    if (!sum || sum->lengths.found)
      continue;
    all_found &= tl_quantiles_end_pass(&sum->lengths);
    sum->kind.median = sum->lengths.median;
    sum->kind.p99 = sum->lengths.p99;
  }
  return all_found;
}

GArray *tl_spans_summarise(const TlRun *run) {
  GArray *kinds = g_array_new(false, false, sizeof(TlSpanKind));
  g_array_set_clear_func(kinds, kind_clear);
  if (tl_span_totals_read(run, kinds))
    return kinds;

  g_autofree Sum **sums = g_new0(Sum *, run->objects->len);
  pass_over(run, sums, PASS_COUNT);
  while (!end_pass(run, sums))
    pass_over(run, sums, PASS_NARROW);
  pass_over(run, sums, PASS_EXPLAIN);
  for (TlObjectId id = 0; id < run->objects->len; id++) {
    if (sums[id])
      g_array_append_vals(kinds, (TlSpanKind[]){conclude(sums[id])}, 1);
    g_free(sums[id]);
  }
  g_array_sort(kinds, compare_kinds);
  return kinds;
}
