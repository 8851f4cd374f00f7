/* Covers a range from its end, with the longest periods that fit and events between them. */
#include "core/analysis/profile/tallies.h"

#include "core/analysis/profile/level.h"
#include "core/analysis/profile/place.h"
#include "core/analysis/profile/tally-plan.h"

/* A result may come from anywhere, and these fields index arrays or are added. */
static bool is_sound(const TlTally *tally, TlScope scope) {
  return tally->category < TL_N_CATEGORIES + (scope != TL_SCOPE_PATH) &&
         tally->level <= TL_LEVEL_LAST && tally->concurrency < TL_N_CLASSES &&
         tally->bucket < TL_N_BUCKETS && tally->launcher <= 1 && tally->time >= 0 &&
         tally->ready >= 0 && (uint64_t)(tally->longest | tally->longest_start) < TL_TIME_MAX;
}

static GArray *read_periods(const TlRun *run, TlCursor *cursor) {
  GArray *periods = g_array_new(false, false, sizeof(TlRange));
  for (const TlTally *head; (head = tl_cursor_next(cursor)) && head->slot == TL_PERIODS_SLOT &&
                            is_sound(head, TL_SCOPE_PATH) && periods->len < 2 * TL_MOST_EPOCHS;) {
    if (!head->count)
      g_array_append_vals(periods, (TlRange[]){tl_tally_longest(head).range}, 1);
    for (TlTime i = 0, n = (TlTime)MIN(head->count, TL_MOST_EPOCHS); i < n; i++)
      g_array_append_vals(
          periods, &(TlRange){run->wall / n * i, i + 1 == n ? run->wall : run->wall / n * (i + 1)},
          1);
  }
  return periods;
}

/* Its first tally, or NULL if it was not kept. */
static const TlTally *seek_table(TlCursor *cursor, int64_t slot) {
  tl_cursor_seek(cursor, slot - 1);
  const TlTally *first = tl_cursor_next(cursor);
  return first && first->slot == slot ? first : NULL;
}

/* False if it was not kept. */
static bool read_table(const TlScan *scan, TlCursor *cursor, int64_t slot, uint32_t cpus) {
  const TlTally *kept = seek_table(cursor, slot);
  bool found = kept != NULL;
  for (; kept && kept->slot == slot; kept = tl_cursor_next(cursor)) {
    TlTally tally = *kept;
    if (cpus)
      tally.concurrency = (uint8_t)tl_concurrency_class(tl_level_least(tally.level), cpus);
    if (is_sound(&tally, scan->scope))
      scan->take(scan->data, &tally, 1);
  }
  return found;
}

/* Tries the tables that serve, those with fewest details first. False if none was kept. */
static bool read_period(const TlScan *scan, TlCursor *cursor, size_t period) {
  uint32_t cpus = scan->scope == TL_SCOPE_PATH ? scan->query->cpus : 0;
  TlDetail needed = scan->detail | (cpus ? TL_DETAIL_LEVEL : 0);
  for (int details = 1; details <= 3; details++) {
    for (size_t i = 0; i < TL_N_TALLY_PLANS; i++) {
      const TlTallyPlan *plan = &tl_tally_plans[i];
      if (plan->scope == scan->scope && !(needed & ~plan->detail) &&
          __builtin_popcount(plan->detail) == details &&
          read_table(scan, cursor, tl_tally_slot(period, i), cpus))
        return true;
    }
  }
  return false;
}

/* Tallies of the path are of the run's own, and do not tell the higher levels apart. */
static TlTime usable_until(const TlScan *scan) {
  const TlProfileQuery *query = scan->query;
  if (scan->scope == TL_SCOPE_PATH && query->cpus > TL_LEVEL_LAST_EXACT)
    return 0;
  if (scan->scope == TL_SCOPE_PATH && query->path &&
      query->path != tl_run_stream(scan->run, TL_STREAM_PATH, 0))
    return tl_stream_borrowed_until(query->path);
  return scan->run->wall;
}

static void leave_to_events(GArray *parts, const GArray *periods, TlRange range) {
  for (guint i = 0, place = 0; range.start < range.end; i++) {
    TlTime end =
        i < periods->len ? MIN(g_array_index(periods, TlRange, i).end, range.end) : range.end;
    if (end > range.start)
      g_array_insert_vals(parts, place++, &(TlRange){range.start, end}, 1);
    range.start = MAX(range.start, end);
  }
}

GArray *tl_tallies_read(const TlScan *scan) {
  const TlRun *run = scan->run;
  const TlProfileQuery *query = scan->query;
  TlRange left = {MAX(query->range.start, 0), MIN(query->range.end, run->wall)};
  TlTime usable = usable_until(scan);
  GArray *parts = g_array_new(false, false, sizeof(TlRange));

  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_TALLIES, 0), 0);
  g_autoptr(GArray) periods = read_periods(run, &cursor);
  for (guint i = periods->len; i-- > 0 && !g_cancellable_is_cancelled(scan->cancellable);) {
    TlRange period = g_array_index(periods, TlRange, i);
    /* Waits that outlast the range are counted by the scan of its last part. */
    bool inside = period.start >= left.start && period.end <= MIN(left.end, usable) &&
                  (period.end < query->range.end || period.end == run->wall);
    if (inside && read_period(scan, &cursor, i)) {
      leave_to_events(parts, periods, (TlRange){period.end, left.end});
      left.end = period.start;
    }
  }
  leave_to_events(parts, periods, left);
  return parts;
}

bool tl_tallies_are_too_many(const TlScan *scan) {
  const TlRun *run = scan->run;
  /* A smaller run's table may be left out for being too long beside its events. */
  if (scan->query->range.start > 0 || scan->query->range.end < run->wall ||
      tl_run_count(run, TL_STREAM_WAITS) / TL_EVENTS_IN_A_TALLY < TL_MOST_TALLIES)
    return false;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_TALLIES, 0), 0);
  g_autoptr(GArray) periods = read_periods(run, &cursor);
  if (!periods->len || g_array_index(periods, TlRange, periods->len - 1).start > 0)
    return false;
  for (size_t i = 0; i < TL_N_TALLY_PLANS; i++) {
    if (tl_tally_plans[i].scope == scan->scope && tl_tally_plans[i].detail == scan->detail)
      return !seek_table(&cursor, tl_tally_slot(periods->len - 1, i));
  }
  return false;
}
