/* Profiles of small written runs, whose every number is known. */
#include "core/analysis/analysis.h"
#include "core/analysis/critical-path.h"
#include "core/analysis/profile/level.h"
#include "core/analysis/profile/sites.h"
#include "profile/rows.h"
#include "support/written-run.h"

enum {
  MAIN = 1,
  HOLDER,
  LOGGER
};
enum {
  LEDGER = 1,
  LOG
};

/* main waits for ledger from 100 to 700 and runs from 710. The logger's waits delay nothing. */
static TlRun *ledger_run(void) {
  TlRun *run = written_run_new(1000, 2);
  written_thread(run, "main", 0, 0, 1000);
  written_thread(run, "holder", MAIN, 50, 800);
  written_thread(run, "logger", MAIN, 50, 950);
  written_object(run, "ledger", TL_OBJECT_MUTEX);
  written_object(run, "log", TL_OBJECT_RWLOCK);
  TlStackId take = written_stack(run, "take", 10), give = written_stack(run, "give", 20);
  TlStackId note = written_stack(run, "note", 30), same_line = written_stack(run, "note", 30);
  written_wait(run, MAIN, (TlWait){100, 710, 700, 0, LEDGER, take, HOLDER, give});
  written_wait(run, LOGGER, (TlWait){100, 200, .object = LOG, .stack = note});
  written_wait(run, LOGGER, (TlWait){200, 400, .object = LOG, .stack = same_line});
  written_wait(run, LOGGER, (TlWait){400, 900, .object = LOG, .stack = note});
  tl_analysis_complete(run);
  return run;
}

static TlProfile *profile_by(TlRun *run, TlGrouping primary, TlGrouping secondary) {
  return tl_profile_new(run, &(TlProfileQuery){TL_SCOPE_PATH, primary, secondary, TL_RANGE_ALL},
                        NULL);
}

static TlTime impact_of(const TlProfileRow *row) {
  return tl_profile_row_category(row, TL_CATEGORY_IMPACT);
}

static void test_objects(void) {
  g_autoptr(TlRun) run = ledger_run();
  g_autoptr(TlProfile) profile = profile_by(run, TL_GROUP_OBJECT, TL_GROUP_SOURCE);
  const TlProfileRow *ledger = row_named(run, profile->total, "ledger");
  g_assert_true(ledger == profile->total->children->pdata[0]);
  g_assert_cmpint(ledger->parts[TL_CLASS_SERIAL][TL_CATEGORY_IMPACT], ==, 600);
  g_assert_cmpint(tl_profile_row_category(ledger, TL_CATEGORY_OVERHEAD), ==, 10);
  g_assert_cmpint(impact_of(row_named(run, ledger, "written.c:20")), ==, 600);
  g_assert_cmpint(row_named(run, ledger, "written.c:10")->waits.total, ==, 610);

  const TlProfileRow *log = row_named(run, profile->total, "log");
  g_assert_cmpint(log->time, ==, 0);
  g_assert_cmpuint(count_rows(log), ==, 1);
  g_assert_cmpuint(log->waits.count, ==, 3);
  g_assert_cmpint(log->waits.total, ==, 800);
  g_assert_cmpint(log->waits.median, ==, 200);
  g_assert_cmpint(log->waits.p99, ==, 500);
  g_assert_cmpuint(log->waits.longest.thread, ==, LOGGER);
  g_assert_cmpint(log->waits.longest.range.start, ==, 400);
}

static void test_range_cuts_totals_only(void) {
  g_autoptr(TlRun) run = ledger_run();
  TlProfileQuery query = {.primary = TL_GROUP_OBJECT, .range = {300, 500}};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  const TlProfileRow *log = row_named(run, profile->total, "log");
  g_assert_cmpint(profile->total->time, ==, 200);
  g_assert_cmpuint(log->waits.count, ==, 2);
  g_assert_cmpint(log->waits.total, ==, 200);
  g_assert_cmpint(tl_place_length(log->waits.longest), ==, 500);
}

static void test_processors(void) {
  g_autoptr(TlRun) run = ledger_run();
  TlProfileQuery query = {.primary = TL_GROUP_CONCURRENCY, .range = TL_RANGE_ALL, .cpus = 1};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  const TlProfileRow *one = row_named(run, profile->total, "1 thread");
  g_assert_cmpint(one->parts[TL_CLASS_PARALLEL][TL_CATEGORY_IMPACT], ==, 600);
  g_assert_cmpint(tl_profile_row_class(profile->total, TL_CLASS_SERIAL), ==, 0);
  g_assert_false(profile->has_waits);
}

static void test_call_trees(void) {
  g_autoptr(TlRun) run = ledger_run();
  g_autoptr(TlProfile) down = profile_by(run, TL_GROUP_STACK, TL_GROUP_THREAD);
  const TlProfileRow *give = row_named(run, row_named(run, down->total, "main"), "give");
  g_assert_cmpint(impact_of(row_named(run, give, "holder (2)")), ==, 600);
  g_autofree char *way = tl_group_full_name(run, give->grouping, give->key);
  g_assert_cmpstr(way, ==, "main > give");

  g_autoptr(TlProfile) up = profile_by(run, TL_GROUP_CALLERS, TL_GROUP_NONE);
  const TlProfileRow *caller = row_named(run, row_named(run, up->total, "note"), "main");
  g_assert_cmpuint(caller->waits.count, ==, 3);
  g_assert_null(caller->children);
}

static void test_other_path(void) {
  g_autoptr(TlRun) run = ledger_run();
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlStream) path = tl_stream_new(TL_STREAM_PATH, shelf);
  tl_critical_path_walk(run, LOGGER, 950, path);
  TlProfileQuery query = {.primary = TL_GROUP_OBJECT, .range = TL_RANGE_ALL, .path = path};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  g_assert_cmpint(profile->total->time, ==, 950);
  g_assert_cmpint(row_named(run, profile->total, "log")->time, ==, 800);
}

static uint32_t line_in_file(const TlFrame *frame, const void *file) {
  return g_strcmp0(frame->file, file) == 0 ? frame->line : 0;
}

static void test_sites(void) {
  g_autoptr(TlRun) run = ledger_run();
  g_autoptr(GArray) pairs = tl_sites_pairs(run, &TL_PROFILE_QUERY_ALL, NULL);
  const TlSitePair *pair = &g_array_index(pairs, TlSitePair, 0);
  g_assert_cmpuint(tl_run_user_frame(run, pair->signal_stack)->line, ==, 20);
  g_assert_cmpuint(tl_run_user_frame(run, pair->wait_stack)->line, ==, 10);
  g_assert_cmpint(pair->impact, ==, 600);
  g_assert_cmpint(pair->overhead, ==, 10);

  g_autoptr(GArray) lines =
      tl_sites_lines(run, &TL_PROFILE_QUERY_ALL, line_in_file, "/written.c", NULL);
  const TlSiteLine expected[] = {{10, 0, 610}, {20, 600, 0}, {30, 0, 800}, {1000, 600, 1410}};
  g_assert_cmpuint(lines->len, ==, G_N_ELEMENTS(expected));
  for (guint i = 0; i < lines->len; i++) {
    g_assert_cmpuint(g_array_index(lines, TlSiteLine, i).line, ==, expected[i].line);
    g_assert_cmpint(g_array_index(lines, TlSiteLine, i).impact, ==, expected[i].impact);
    g_assert_cmpint(g_array_index(lines, TlSiteLine, i).wait, ==, expected[i].wait);
  }
}

static void test_locks_of_one_line_fold(void) {
  g_autoptr(TlRun) run = written_run_new(100000, 2);
  written_thread(run, "main", 0, 0, run->wall);
  for (TlTime i = 0; i < 3002; i++) {
    TlObjectId lock = written_object(run, i < 3000 ? NULL : "named", TL_OBJECT_MUTEX);
    TlStackId made = written_stack(run, "make", i < 3000 ? 7 : 8);
    tl_run_object(run, lock)->created_stack = made;
    written_wait(run, MAIN, (TlWait){20 * i, 20 * i + 10, .object = lock});
  }
  tl_analysis_complete(run);
  g_autoptr(TlProfile) profile = profile_by(run, TL_GROUP_OBJECT, TL_GROUP_NONE);
  const TlProfileRow *fold = row_named(run, profile->total, "3000 × mutex at written.c:7");
  g_assert_cmpuint(count_rows(profile->total), ==, 4);
  g_assert_cmpuint(count_rows(fold), ==, 3000);
  g_assert_cmpint(fold->time, ==, 30000);
}

static void test_launcher_folds(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  written_thread(run, "sh", 0, 0, 1000);
  TlThreadId program = written_thread(run, "program", MAIN, 100, 900);
  tl_run_process(run, 1)->launcher = true;
  tl_run_thread(run, program)->process = tl_run_add_process(run, &(TlProcess){.pid = 7});
  TlObjectId end = written_object(run, NULL, TL_OBJECT_PROCESS);
  written_wait(run, MAIN, (TlWait){110, 950, 900, 0, end, written_stack(run, "await", 5), program});
  tl_analysis_complete(run);

  g_autoptr(TlProfile) lines = profile_by(run, TL_GROUP_SOURCE, TL_GROUP_NONE);
  g_assert_cmpuint(count_rows(lines->total), ==, 2);
  g_assert_cmpint(row_named(run, lines->total, "(launcher)")->time, ==, 200);
  g_autoptr(TlProfile) threads = profile_by(run, TL_GROUP_THREAD, TL_GROUP_NONE);
  const TlProfileRow *launcher = row_named(run, threads->total, "(launcher)");
  g_assert_cmpint(row_named(run, launcher, "sh (1)")->time, ==, 200);
}

static void test_levels_tile_the_numbers(void) {
  for (uint8_t level = 0; level < TL_LEVEL_LAST; level++) {
    g_assert_cmpuint(tl_level_of(tl_level_least(level)), ==, level);
    g_assert_cmpuint(tl_level_of(tl_level_least((uint8_t)(level + 1)) - 1), ==, level);
  }
  g_assert_cmpuint(tl_level_of(UINT32_MAX), ==, TL_LEVEL_LAST);
}

static void test_cancelled(void) {
  g_autoptr(TlRun) run = ledger_run();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(tl_profile_new(run, &TL_PROFILE_QUERY_ALL, cancellable));
  g_assert_null(tl_sites_pairs(run, &TL_PROFILE_QUERY_ALL, cancellable));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/profile/objects", test_objects);
  g_test_add_func("/profile/range-cuts-totals-only", test_range_cuts_totals_only);
  g_test_add_func("/profile/processors", test_processors);
  g_test_add_func("/profile/call-trees", test_call_trees);
  g_test_add_func("/profile/other-path", test_other_path);
  g_test_add_func("/profile/sites", test_sites);
  g_test_add_func("/profile/locks-of-one-line-fold", test_locks_of_one_line_fold);
  g_test_add_func("/profile/launcher-folds", test_launcher_folds);
  g_test_add_func("/profile/levels-tile-the-numbers", test_levels_tile_the_numbers);
  g_test_add_func("/profile/cancelled", test_cancelled);
  return g_test_run();
}
