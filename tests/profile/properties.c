/* What must hold of any profile, tried on random runs, and the fast paths against naive sums. */
#include "core/analysis/critical-path.h"
#include "core/analysis/profile/level.h"
#include "core/analysis/profile/tally-maker.h"
#include "core/analysis/profile/tally-plan.h"
#include "profile/rows.h"
#include "support/written-run.h"

static TlRun *random_run(uint32_t seed, uint32_t threads, uint64_t waits) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  return written_run_random(shelf, seed, threads, waits);
}

static TlRange random_range(GRand *random, const TlRun *run) {
  TlTime a = (TlTime)(g_rand_double(random) * (double)run->wall);
  TlTime b = (TlTime)(g_rand_double(random) * (double)run->wall);
  return (TlRange){MIN(a, b), MAX(a, b) + 1};
}

static TlTime expected_total(const TlRun *run, const TlProfileQuery *query) {
  if (query->scope == TL_SCOPE_PATH)
    return tl_range_overlap(query->range, 0, run->wall);
  TlTime total = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    total += tl_range_overlap(query->range, tl_run_thread(run, id)->created,
                              tl_run_thread(run, id)->end);
  return total;
}

static void check_sums(const TlProfileRow *row, TlScope scope) {
  TlTime states = 0, categories = 0, children = 0;
  for (TlState state = 0; state < TL_N_STATES; state++)
    states += row->states[state];
  for (TlCategory category = 0; category < TL_N_CATEGORIES; category++)
    categories += tl_profile_row_category(row, category);
  for (guint i = 0; i < count_rows(row); i++) {
    const TlProfileRow *child = row->children->pdata[i];
    g_assert_true(child->parent == row);
    check_sums(child, scope);
    children += child->time;
  }
  g_assert_cmpint(states, ==, row->time);
  g_assert_cmpint(categories, ==, scope == TL_SCOPE_PATH ? row->time : 0);
  g_assert_cmpint(children, ==, row->children ? row->time : 0);
  g_assert_cmpint(row->waits.median, <=, row->waits.p99);
  g_assert_cmpint(row->waits.p99, <=, tl_place_length(row->waits.longest));
}

static void test_every_grouping_has_one_total(void) {
  for (uint32_t seed = 1; seed <= 6; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TlRun) run = random_run(seed, seed * seed * 3, 600);
    TlProfileQuery query = {.range = seed % 2 ? TL_RANGE_ALL : random_range(random, run)};
    for (query.scope = TL_SCOPE_PATH; query.scope <= TL_SCOPE_THREADS; query.scope++) {
      for (query.primary = 1; query.primary < TL_N_GROUPINGS; query.primary++) {
        for (query.secondary = 0; query.secondary < TL_N_GROUPINGS; query.secondary++) {
          if (query.secondary == query.primary)
            continue;
          g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
          g_assert_cmpint(profile->total->time, ==, expected_total(run, &query));
          check_sums(profile->total, query.scope);
        }
      }
    }
  }
}

static TlTime filtered_time(const TlProfile *profile, GArray *filters) {
  TlProfileQuery query = {profile->query->scope, .range = TL_RANGE_ALL, .filters = filters};
  g_autoptr(TlProfile) filtered = tl_profile_new(profile->run, &query, NULL);
  return filtered->total->time;
}

static void check_filters(const TlProfile *profile, const TlProfileRow *parent) {
  for (guint i = 0; i < count_rows(parent); i++) {
    const TlProfileRow *row = parent->children->pdata[i];
    g_autoptr(GArray) filters = g_array_new(false, false, sizeof(TlFilter));
    if (parent == profile->total) {
      tl_filters_add(filters, &(TlFilter){row->grouping, row->key, .exclude = true});
      g_assert_cmpint(filtered_time(profile, filters), ==, parent->time - row->time);
    }
    tl_profile_row_narrow(row, filters);
    g_assert_cmpint(filtered_time(profile, filters), ==, row->time);
    check_filters(profile, row);
  }
}

static void test_a_filter_keeps_its_row(void) {
  g_autoptr(TlRun) run = random_run(7, 5, 300);
  TlProfileQuery query = TL_PROFILE_QUERY_ALL;
  for (query.scope = TL_SCOPE_PATH; query.scope <= TL_SCOPE_THREADS; query.scope++) {
    for (query.primary = 1; query.primary < TL_N_GROUPINGS; query.primary++) {
      query.secondary = query.primary == TL_GROUP_THREAD ? TL_GROUP_STACK : TL_GROUP_THREAD;
      g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
      check_filters(profile, profile->total);
    }
  }
}

static int compare_times(gconstpointer first, gconstpointer second) {
  TlTime a = *(const TlTime *)first, b = *(const TlTime *)second;
  return (a > b) - (a < b);
}

static void check_quantile(TlTime found, const GArray *sorted, guint percent, double tolerance) {
  TlTime exact = g_array_index(sorted, TlTime, (sorted->len * percent + 99) / 100 - 1);
  g_assert_cmpfloat_with_epsilon((double)found, (double)exact, (double)exact * tolerance + 1);
}

static void check_object_naively(const TlRun *run, const TlProfileRow *row, TlRange range) {
  TlTime impact = 0, total = 0;
  g_auto(TlCursor) path = tl_cursor_at(tl_run_stream(run, TL_STREAM_PATH, 0), -1);
  for (const TlSegment *segment; (segment = tl_cursor_next(&path));)
    if (segment->object == row->key && segment->category == TL_CATEGORY_IMPACT)
      impact += tl_range_overlap(range, segment->start, segment->end);
  g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(TlTime));
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
      if (wait->object == row->key && tl_range_overlap(range, wait->start, wait->end)) {
        total += tl_range_overlap(range, wait->start, wait->end);
        g_array_append_vals(lengths, &(TlTime){wait->end - wait->start}, 1);
      }
    }
  }
  g_array_sort(lengths, compare_times);
  g_assert_cmpint(tl_profile_row_category(row, TL_CATEGORY_IMPACT), ==, impact);
  g_assert_cmpint(row->waits.total, ==, total);
  g_assert_cmpuint(row->waits.count, ==, lengths->len);
  if (lengths->len) {
    double tolerance = tl_scan_is_small(run) ? 0.001 : 0.125;
    check_quantile(row->waits.median, lengths, 50, tolerance);
    check_quantile(row->waits.p99, lengths, 99, tolerance);
    check_quantile(tl_place_length(row->waits.longest), lengths, 100, 0);
  }
}

static void check_objects_naively(TlRun *run, TlRange range) {
  TlProfileQuery query = {.primary = TL_GROUP_OBJECT, .range = range};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  g_assert_cmpuint(count_rows(profile->total), >, 1);
  for (guint i = 0; i < count_rows(profile->total); i++)
    check_object_naively(run, profile->total->children->pdata[i], range);
}

static void test_small_run_against_naive(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(8);
  g_autoptr(TlRun) run = random_run(8, 12, 5000);
  check_objects_naively(run, TL_RANGE_ALL);
  for (int i = 0; i < 5; i++)
    check_objects_naively(run, random_range(random, run));
}

static void check_same(const TlProfileRow *a, const TlProfileRow *b) {
  g_assert_cmpuint(a->key, ==, b->key);
  g_assert_cmpint(memcmp(a->states, b->states, sizeof a->states), ==, 0);
  g_assert_cmpint(memcmp(a->parts, b->parts, sizeof a->parts), ==, 0);
  g_assert_cmpuint(a->waits.count, ==, b->waits.count);
  g_assert_cmpint(a->waits.total, ==, b->waits.total);
  g_assert_cmpint(tl_place_length(a->waits.longest), ==, tl_place_length(b->waits.longest));
  g_assert_cmpuint(count_rows(a), ==, count_rows(b));
  for (guint i = 0; i < count_rows(a); i++)
    check_same(a->children->pdata[i], b->children->pdata[i]);
}

static void check_tallies_against_events(TlRun *run) {
  g_assert_cmpuint(tl_stream_length(tl_run_stream(run, TL_STREAM_TALLIES, 0)), >, 1000);
  check_objects_naively(run, (TlRange){run->wall / 5, run->wall - 1000});

  TlTime epoch = run->wall / 3;
  g_autoptr(GArray) filters = g_array_new(false, false, sizeof(TlFilter));
  tl_filters_add(filters, &(TlFilter){TL_GROUP_THREAD, 2, .exclude = true});
  g_autoptr(TlStream) to_here = tl_critical_path_to(run, 2, run->wall - epoch / 3, NULL);
  g_assert_cmpint(tl_stream_borrowed_until(to_here), >, epoch);
  const TlProfileQuery queries[] = {
      {TL_SCOPE_PATH, TL_GROUP_OBJECT, TL_GROUP_NONE, TL_RANGE_ALL, .path = to_here},
      {TL_SCOPE_THREADS, TL_GROUP_CONCURRENCY, TL_GROUP_THREAD, {epoch / 2, run->wall}},
      {TL_SCOPE_PATH, TL_GROUP_OBJECT, TL_GROUP_SOURCE, TL_RANGE_ALL},
      {TL_SCOPE_PATH, TL_GROUP_THREAD, TL_GROUP_OBJECT, {epoch / 2, run->wall}},
      {TL_SCOPE_PATH, TL_GROUP_THREAD, TL_GROUP_NONE, {0, 2 * epoch}},
      {TL_SCOPE_PATH, TL_GROUP_CONCURRENCY, TL_GROUP_NONE, {epoch, run->wall - 1}, .cpus = 2},
      {TL_SCOPE_THREADS, TL_GROUP_OBJECT, TL_GROUP_NONE, TL_RANGE_ALL, .without_quantiles = true},
      {TL_SCOPE_THREADS, TL_GROUP_FUNCTION, TL_GROUP_NONE, {1, run->wall}, .filters = filters},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autoptr(TlProfile) fast = tl_profile_new(run, &queries[i], NULL);
    GPtrArray *kept = run->streams[TL_STREAM_TALLIES];
    g_autoptr(GPtrArray) none = run->streams[TL_STREAM_TALLIES] = g_ptr_array_new();
    g_autoptr(TlProfile) slow = tl_profile_new(run, &queries[i], NULL);
    run->streams[TL_STREAM_TALLIES] = kept;
    check_same(fast->total, slow->total);
  }
}

static void test_kept_tallies_against_events(void) {
  g_autoptr(TlRun) run = random_run(9, 6, 420000);
  check_tallies_against_events(run);
}

/* Epochs within periods within the whole, whose tasks end in any order. */
static void test_nested_periods_against_events(void) {
  g_autoptr(TlRun) run = random_run(11, 2, 620000);
  g_ptr_array_set_size(run->streams[TL_STREAM_TALLIES], 0);
  size_t n_tasks;
  g_autoptr(TlTallyMaker) maker = tl_tally_maker_new(run, 1, &n_tasks);
  g_assert_cmpuint(n_tasks, >, 2 * 16);
  for (size_t task = n_tasks; task-- > 0;)
    tl_tally_maker_do(maker, task);
  tl_run_seal(run);
  check_tallies_against_events(run);
}

/* Thousands of threads have too many levels and lengths of wait to store, but not too many rows. */
static void test_a_crowd_by_thread_needs_no_event(void) {
  g_autoptr(TlRun) run = random_run(13, 1000, 120000);
  TlProfileQuery query = {TL_SCOPE_PATH, TL_GROUP_THREAD, .range = TL_RANGE_ALL};
  g_autoptr(TlProfile) with_lengths = tl_profile_new(run, &query, NULL);
  g_assert_cmpint(with_lengths->total->waits.median, >, 0);

  /* Passes for a run of millions of waits, whose events would give wrong answers. */
  GPtrArray *waits = run->streams[TL_STREAM_WAITS];
  while (tl_run_count(run, TL_STREAM_WAITS) / TL_EVENTS_IN_A_TALLY < TL_MOST_TALLIES)
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
      g_ptr_array_add(waits, tl_stream_ref(waits->pdata[id]));
  g_ptr_array_insert(waits, 1, NULL);
  g_ptr_array_set_size(run->streams[TL_STREAM_STEPS], 0);
  g_autoptr(TlProfile) stored = tl_profile_new(run, &query, NULL);
  check_same(stored->total, with_lengths->total);
  g_assert_cmpint(stored->total->waits.median, ==, -1);
}

static void add_to_table(void *table, const TlTally *tallies, size_t count) {
  tl_tally_table_add(table, tallies, count);
}

/* Format 1 has epochs of equal length, and the first seven tables. */
static void test_tallies_of_format_1(void) {
  g_autoptr(TlRun) run = random_run(12, 4, 60000);
  g_ptr_array_set_size(run->streams[TL_STREAM_TALLIES], 0);
  TlStream *stream = tl_run_open_stream(run, TL_STREAM_TALLIES, 0);
  TL_STREAM_APPEND(stream, TlTally) = (TlTally){.slot = 1, .count = 3};
  for (TlTime epoch = 0, length = run->wall / 3; epoch < 3; epoch++) {
    for (int64_t i = 0; i < 7; i++) {
      const TlTallyPlan *plan = &tl_tally_plans[i];
      g_auto(TlTallyTable) table = {plan->detail};
      tl_scan_events(&(TlScan){run, &TL_PROFILE_QUERY_ALL, plan->scope, plan->detail, add_to_table,
                               .data = &table},
                     (TlRange){epoch * length, epoch == 2 ? run->wall : (epoch + 1) * length});
      for (uint32_t j = 0; j < table.length; j++) {
        table.tallies[j].slot = 2 + 16 * epoch + i;
        TL_STREAM_APPEND(stream, TlTally) = table.tallies[j];
      }
    }
  }
  tl_run_seal(run);
  check_tallies_against_events(run);

  /* They are really used: the answer needs no event. */
  g_ptr_array_set_size(run->streams[TL_STREAM_STEPS], 0);
  g_autoptr(TlProfile) profile = tl_profile_new(run, &TL_PROFILE_QUERY_ALL, NULL);
  g_assert_cmpint(profile->total->time, ==, run->wall);
}

/* At a level of n threads, n threads are running or ready: this checks the level index by steps. */
static void test_levels_against_steps(void) {
  g_autoptr(TlRun) run = random_run(10, 60, 20000);
  TlProfileQuery query = {TL_SCOPE_THREADS, TL_GROUP_CONCURRENCY, .range = {5000, run->wall / 2}};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  TlTime busy[TL_LEVEL_LAST + 1] = {0}, alive[TL_LEVEL_LAST + 1] = {0};
  g_auto(TlCursor) steps = tl_cursor_at(tl_run_stream(run, TL_STREAM_STEPS, 0), -1);
  for (const TlStep *step; (step = tl_cursor_next(&steps));) {
    TlTime length = tl_range_overlap(query.range, step->start, step->end);
    busy[step->threads] += step->threads * length;
    alive[step->threads] += 60 * length;
  }
  for (guint i = 0; i < count_rows(profile->total); i++) {
    const TlProfileRow *row = profile->total->children->pdata[i];
    g_assert_cmpint(row->states[TL_STATE_RUNNING] + row->states[TL_STATE_READY], ==,
                    busy[row->key]);
    g_assert_cmpint(row->time, ==, alive[row->key]);
  }
  g_assert_cmpuint(count_rows(profile->total), >, 3);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/profile/every-grouping-has-one-total", test_every_grouping_has_one_total);
  g_test_add_func("/profile/a-filter-keeps-its-row", test_a_filter_keeps_its_row);
  g_test_add_func("/profile/small-run-against-naive", test_small_run_against_naive);
  g_test_add_func("/profile/kept-tallies-against-events", test_kept_tallies_against_events);
  g_test_add_func("/profile/nested-periods-against-events", test_nested_periods_against_events);
  g_test_add_func("/profile/a-crowd-by-thread-needs-no-event",
                  test_a_crowd_by_thread_needs_no_event);
  g_test_add_func("/profile/tallies-of-format-1", test_tallies_of_format_1);
  g_test_add_func("/profile/levels-against-steps", test_levels_against_steps);
  return g_test_run();
}
