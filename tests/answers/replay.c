/* Replay of written runs. */
#include "core/analysis/analysis.h"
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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/replay/no-change", test_no_change_gives_the_recorded_time);
  g_test_add_func("/replay/planted", test_planted);
  return g_test_run();
}
