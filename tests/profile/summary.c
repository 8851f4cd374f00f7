/* Each verdict, on a written run that deserves it. */
#include "core/report/summary.h"

#include "core/analysis/analysis.h"
#include "support/written-run.h"

#define MS TL_MILLISECOND

/* One second, in which every thread lives throughout. */
static TlRun *run_of(uint32_t threads, uint32_t cpus) {
  TlRun *run = written_run_new(1000 * MS, cpus);
  for (uint32_t i = 0; i < threads; i++)
    written_thread(run, "worker", i > 0, 0, run->wall);
  return run;
}

static void main_waits_for(TlRun *run, const char *name, TlObjectType type) {
  written_wait(run, 1,
               (TlWait){100 * MS, 901 * MS, 900 * MS, 0, written_object(run, name, type),
                        written_stack(run, "take", 10), 2, written_stack(run, "give", 20)});
}

/* Takes the run. The pattern may hold *. */
static void check(TlRun *taken, TlVerdict verdict, const char *pattern) {
  g_autoptr(TlRun) run = taken;
  tl_analysis_complete(run);
  g_autoptr(TlSummary) summary = tl_summary_new(run, NULL, NULL);
  g_autofree char *text = tl_summary_text(summary);
  if (!g_pattern_match_simple(pattern, text))
    g_assert_cmpstr(text, ==, pattern);
  g_assert_cmpint(summary->verdict, ==, verdict);
}

static void test_lock_beside_decoy(void) {
  TlRun *run = run_of(4, 2);
  main_waits_for(run, "ledger", TL_OBJECT_MUTEX);
  TlObjectId log = written_object(run, "log", TL_OBJECT_MUTEX);
  for (TlThreadId id = 3; id <= 4; id++)
    written_wait(run, id, (TlWait){MS, 901 * MS, .object = log});
  check(run, TL_VERDICT_OBJECT,
        "ledger bounds the run: * 80% of 1.00 s.\n*releases it at written.c:20 in give.\n"
        "*waits for it at written.c:10 in take.\n*1.80 s for log, but off the critical path*");
}

static void assert_lines(const TlRun *run, const TlSummary *summary, guint place, uint32_t signal,
                         uint32_t wait) {
  const TlSummaryObject *object = &g_array_index(summary->top, TlSummaryObject, place);
  g_assert_cmpuint(tl_run_frame(run, object->signal)->line, ==, signal);
  g_assert_cmpuint(tl_run_frame(run, object->wait)->line, ==, wait);
}

static void test_each_object_has_its_own_lines(void) {
  g_autoptr(TlRun) run = run_of(5, 2);
  TlObjectId ledger = written_object(run, "ledger", TL_OBJECT_MUTEX);
  TlObjectId cache = written_object(run, "cache", TL_OBJECT_MUTEX);
  /* Each thread is woken by the next. */
  const struct {
    TlObjectId object;
    TlTime start, end;
    uint32_t line;
  } waits[] = {{ledger, 320, 900, 30}, {cache, 110, 310, 20}, {ledger, 10, 100, 10}};
  for (uint32_t i = 0; i < G_N_ELEMENTS(waits); i++)
    written_wait(run, i + 1,
                 (TlWait){waits[i].start * MS, waits[i].end * MS + 1, waits[i].end * MS, 0,
                          waits[i].object, written_stack(run, "take", waits[i].line), i + 2,
                          written_stack(run, "give", waits[i].line + 1)});
  written_wait(run, 5,
               (TlWait){MS, 300 * MS, .object = written_object(run, "log", TL_OBJECT_MUTEX),
                        .stack = written_stack(run, "print", 40)});
  TlObjectId task = written_object(run, "start-up", TL_OBJECT_TASK);
  tl_run_object(run, task)->variable = "start-up";
  TL_STREAM_APPEND(tl_run_open_stream(run, TL_STREAM_SPANS, 4), TlExtent) =
      (TlExtent){0, 100 * MS, task};
  tl_analysis_complete(run);

  g_autoptr(TlSummary) whole = tl_summary_new(run, NULL, NULL);
  g_assert_cmpuint(whole->top->len, ==, 3);
  assert_lines(run, whole, 0, 31, 30);
  assert_lines(run, whole, 1, 21, 20);
  assert_lines(run, whole, 2, 0, 40);

  g_autoptr(TlProfileQuery) query = tl_profile_query_copy(&TL_PROFILE_QUERY_ALL);
  query->range = (TlRange){0, 315 * MS};
  g_autoptr(TlSummary) early = tl_summary_new(run, query, NULL);
  assert_lines(run, early, 0, 21, 20);
  assert_lines(run, early, 1, 11, 10);

  tl_filters_add(query->filters, &(TlFilter){TL_GROUP_OBJECT, ledger});
  g_autoptr(TlSummary) chosen = tl_summary_new(run, query, NULL);
  g_assert_cmpuint(chosen->top->len, ==, 1);
  assert_lines(run, chosen, 0, 11, 10);

  g_autoptr(TlProfileQuery) in_task = tl_profile_query_copy(&TL_PROFILE_QUERY_ALL);
  tl_filters_add(in_task->filters, &(TlFilter){TL_GROUP_OBJECT, task});
  g_autoptr(TlSummary) within = tl_summary_new(run, in_task, NULL);
  assert_lines(run, within, 0, 11, 10);
}

static void test_waiting_for_busy_workers_is_no_fault(void) {
  TlRun *run = run_of(3, 2);
  main_waits_for(run, "done", TL_OBJECT_CONDITION);
  check(run, TL_VERDICT_PARALLEL, "The run is well parallel*");
}

static void test_waiting_for_one_worker_is(void) {
  TlRun *run = run_of(2, 2);
  main_waits_for(run, "done", TL_OBJECT_CONDITION);
  check(run, TL_VERDICT_OBJECT, "done bounds the run*signalled at written.c:20*");
}

static void test_concurrency(void) {
  check(run_of(1, 1), TL_VERDICT_SERIAL, "The run is serial*100%*no other thread.\n");
  check(run_of(2, 8), TL_VERDICT_UNDER_SUBSCRIBED, "*too few busy threads*");
  check(run_of(8, 2), TL_VERDICT_OVER_SUBSCRIBED, "*more busy threads than processors*");
}

static void test_sleep(void) {
  TlRun *run = run_of(1, 2);
  written_wait(run, 1, (TlWait){0, 700 * MS, .stack = written_stack(run, "nap", 3)});
  check(run, TL_VERDICT_BLOCKED, "*blocked on sleep*70%*700 ms at written.c:3 in nap*");
}

static void test_empty_says_why(void) {
  TlRun *run = run_of(1, 2);
  written_wait(run, 1, (TlWait){0, 900 * MS, .state = TL_STATE_UNKNOWN});
  tl_run_diagnose(run, TL_SEVERITY_WARNING, "It is static.");
  check(run, TL_VERDICT_EMPTY, "*90% of the run was not observed.\n  It is static.\n");
  check(written_run_new(0, 2), TL_VERDICT_EMPTY, "No thread was recorded.\n");
}

static void test_names_cannot_steer_a_terminal(void) {
  TlRun *run = run_of(2, 2);
  main_waits_for(run, "a\033[2Jb", TL_OBJECT_MUTEX);
  check(run, TL_VERDICT_OBJECT, "a\\*[2Jb bounds*");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/summary/lock-beside-decoy", test_lock_beside_decoy);
  g_test_add_func("/summary/each-object-has-its-own-lines", test_each_object_has_its_own_lines);
  g_test_add_func("/summary/waiting-for-busy-workers", test_waiting_for_busy_workers_is_no_fault);
  g_test_add_func("/summary/waiting-for-one-worker", test_waiting_for_one_worker_is);
  g_test_add_func("/summary/concurrency", test_concurrency);
  g_test_add_func("/summary/sleep", test_sleep);
  g_test_add_func("/summary/empty-says-why", test_empty_says_why);
  g_test_add_func("/summary/names-cannot-steer-a-terminal", test_names_cannot_steer_a_terminal);
  return g_test_run();
}
