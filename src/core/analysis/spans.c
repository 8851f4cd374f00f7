/* Adds spans up by kind, and sets the slowest hundredth of each against the rest. */
#include "core/analysis/spans.h"

#include "core/analysis/critical-path.h"

typedef struct {
  TlSpanKind kind;
  GArray *lengths;
  GHashTable *causes;
} Sum;

static void count(Sum *sum, TlThreadId thread, const TlExtent *span) {
  TlTime length = span->end - span->start;
  g_array_append_val(sum->lengths, length);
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

static void blame(const TlRun *run, Sum *sum, bool slow, const TlWait *wait, TlState state,
                  TlTime time) {
  uint64_t which = !wait          ? 0
                   : wait->object ? 2 * wait->object
                                  : 2 * tl_run_stack(run, wait->stack)->user_frame + 1;
  void *key = GSIZE_TO_POINTER(which * TL_N_STATES + state);
  TlSpanCause *cause = g_hash_table_lookup(sum->causes, key);
  if (!cause) {
    cause =
        g_memdup2(&(TlSpanCause){wait ? wait->object : 0, wait ? wait->stack : 0, .state = state},
                  sizeof *cause);
    g_hash_table_insert(sum->causes, key, cause);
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
  g_array_unref(sum->lengths);
  g_hash_table_unref(sum->causes);
  return kind;
}

static void kind_clear(void *kind) {
  g_array_unref(((TlSpanKind *)kind)->causes);
}

void tl_spans_find_quantiles(GArray *lengths, TlTime *median, TlTime *p99) {
  size_t count = lengths->len;
  *median = tl_time_select((TlTime *)lengths->data, count, (count - 1) / 2);
  *p99 = tl_time_select((TlTime *)lengths->data, count, count * 99 / 100);
}

GArray *tl_spans_summarise(const TlRun *run) {
  g_autofree Sum **sums = g_new0(Sum *, run->objects->len);
  for (int pass = 0; pass < 2; pass++) {
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
      g_auto(TlCursor) spans = tl_cursor_at(tl_run_stream(run, TL_STREAM_SPANS, id), -1);
      g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
      for (const TlExtent *span; (span = tl_cursor_next(&spans));) {
        if (!sums[span->object])
          sums[span->object] = g_memdup2(&(Sum){{span->object},
                                                g_array_new(false, false, sizeof(TlTime)),
                                                g_hash_table_new_full(NULL, NULL, NULL, g_free)},
                                         sizeof(Sum));
        if (pass == 0)
          count(sums[span->object], id, span);
        else
          explain(run, sums[span->object], &waits, span);
      }
    }
    for (TlObjectId id = 0; pass == 0 && id < run->objects->len; id++) {
      if (!sums[id])
        continue;
      GArray *lengths = sums[id]->lengths;
      sums[id]->kind.count = lengths->len;
      tl_spans_find_quantiles(lengths, &sums[id]->kind.median, &sums[id]->kind.p99);
    }
  }

  GArray *kinds = g_array_new(false, false, sizeof(TlSpanKind));
  g_array_set_clear_func(kinds, kind_clear);
  for (TlObjectId id = 0; id < run->objects->len; id++) {
    if (sums[id])
      g_array_append_vals(kinds, (TlSpanKind[]){conclude(sums[id])}, 1);
    g_free(sums[id]);
  }
  g_array_sort(kinds, compare_kinds);
  return kinds;
}
