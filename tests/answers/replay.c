/* Replay of written runs. */
#include "core/analysis/analysis.h"
#include "core/analysis/replay/act-order.h"
#include "core/analysis/replay/what-if.h"
#include "support/written-run.h"

static void test_no_change_gives_the_recorded_time(void) {
  for (uint32_t seed = 1; seed <= 12; seed++) {
    g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
    g_autoptr(TlRun) run = written_run_random(shelf, seed, 2 + seed % 3, 30000);
    g_autoptr(TlScript) script = tl_script_new(run, 0, NULL);
    TlSimulated outcome = tl_simulation_run(script, NULL, NULL);
    g_assert_cmpfloat_with_epsilon((double)outcome.elapsed / (double)run->wall, 1, 0.01);
    g_assert_cmpuint(outcome.forced, ==, 0);
  }
}

static TlTime predict(TlRun *run, TlChange change) {
  g_autoptr(TlWhatIf) what_if = tl_what_if_new(run, NULL);
  g_autoptr(GArray) changes = g_array_append_val(tl_changes_new(), change);
  g_auto(TlPrediction) prediction = tl_what_if_predict(what_if, changes, NULL);
  return prediction.predicted;
}

/* main works for 100, waits for the lock until 600, and works for 400 more. */
static void test_planted(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  TlThreadId main = written_thread(run, "main", 0, 0, 1000);
  TlThreadId holder = written_thread(run, "holder", main, 0, 600);
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  written_wait(run, main, (TlWait){100, 600, 599, .object = lock, .waker = holder});
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_HOLDS, holder),
                   &(TlHold){1, 599, .previous_end = 1, .object = lock, .count = 1});
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_HOLDS, main),
                   &(TlHold){600, 700, .previous_end = 599, .object = lock, .count = 1});
  tl_analysis_complete(run);
  g_assert_cmpint(predict(run, (TlChange){TL_CHANGE_REMOVE, lock}), ==, 500);
  g_assert_cmpint(predict(run, (TlChange){TL_CHANGE_SHORTEN, lock, .amount = 2}), ==, 651);
  g_assert_cmpint(predict(run, (TlChange){TL_CHANGE_CPUS, .amount = 1}), ==, 1100);
  g_assert_cmpint(predict(run, (TlChange){TL_CHANGE_CPUS, .amount = 64}), ==, 1000);
}

static int compare_acts(const void *first, const void *second) {
  return tl_time_compare(&((const TlAct *)first)->time, &((const TlAct *)second)->time);
}

static void test_act_order_matches_stable_sort(void) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) acts = g_array_new(false, false, sizeof(TlAct));
    for (TlAct act = {0}; act.number <= 10 * seed; act.number++) {
      act.time = g_rand_int_range(random, 0, 8 + (int)seed)
                     ? act.time + g_rand_int_range(random, 0, 3)
                     : 0;
      g_array_append_val(acts, act);
    }
    g_autoptr(GArray) sorted = g_array_copy(acts);
    g_array_sort(sorted, compare_acts);
    tl_act_order_sort(acts);
    for (guint i = 0; i < acts->len; i++)
      g_assert_cmpuint(g_array_index(acts, TlAct, i).number, ==,
                       g_array_index(sorted, TlAct, i).number);
  }
}

static void test_run_beyond_memory_is_refused(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  TlStream *holds = tl_run_open_stream(run, TL_STREAM_HOLDS, written_thread(run, "main", 0, 0, 9));
  g_autoptr(GError) error = NULL;
  g_assert_true(tl_what_if_check_size(run, &error));
  for (int i = 0; i < 1000; i++)
    tl_stream_add_chunk(holds, &(TlChunk){.key = 1, .count = UINT32_MAX});
  g_assert_false(tl_what_if_check_size(run, &error));
  g_assert_nonnull(strstr(error->message, "shorter part"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/replay/no-change", test_no_change_gives_the_recorded_time);
  g_test_add_func("/replay/planted", test_planted);
  g_test_add_func("/replay/act-order-matches-stable-sort", test_act_order_matches_stable_sort);
  g_test_add_func("/replay/run-beyond-memory-is-refused", test_run_beyond_memory_is_refused);
  return g_test_run();
}
