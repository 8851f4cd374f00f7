/* The event tables give planted answers, and the same rows however a query narrows them. */
#include "core/analysis/analysis.h"
#include "core/store/query.h"
#include "store/scratch.h"
#include "support/written-run.h"

/* The worker waits for main's lock, sleeps, and is then not observed for a while. */
static char *save_planted_run(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  TlThreadId first = written_thread(run, NULL, 0, 0, 450);
  TlThreadId worker = run->last_thread = written_thread(run, "worker", first, 50, 1000);
  TlObjectId lock = written_object(run, "ledger_lock", TL_OBJECT_MUTEX);
  TlStackId waiting = written_stack(run, "post", 11), signalling = written_stack(run, "audit", 22);
  written_wait(run, worker, (TlWait){100, 420, 400, 0, lock, waiting, first, signalling});
  written_wait(run, worker, (TlWait){500, 600, .stack = written_stack(run, NULL, 0)});
  written_wait(run, worker, (TlWait){700, 800, .state = TL_STATE_UNKNOWN});
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_HOLDS, first),
                   &(TlHold){80, 400, 20, 80, lock, signalling, 0, 2, 0, TL_HOLD_CONTENDED});
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_MARKS, first),
                   &(TlMark){.time = 440, .value = 7, .kind = TL_MARK_CPU_TIME});
  tl_analysis_complete(run);
  char *path = scratch_path("planted");
  g_assert_true(tl_store_save(run, path, NULL));
  return path;
}

static void test_planted(void) {
  g_autofree char *path = save_planted_run();
  assert_query(path, "SELECT command, wall_ns, cpus, exit_status, complete, lost_events FROM run",
               "written|1000|2|0|1|0");
  assert_query(path, "SELECT id, pid, tid, rank, name, start_ns, end_ns, cpu_ns FROM threads",
               "1|100|100|NULL|NULL|0|450|NULL\n2|100|101|NULL|worker|50|1000|NULL");
  assert_query(path, "SELECT id, name, type, waits, wait_ns, impact_ns, created_line FROM objects",
               "1|ledger_lock|mutex|1|320|300|NULL");
  assert_query(path,
               "SELECT thread_id, object_id, start_ns, end_ns, function, file, line, waker_id,"
               " waker_function, waker_file, waker_line, signal_ns, outcome FROM waits",
               "2|1|100|420|post|/written.c|11|1|audit|/written.c|22|400|signalled\n"
               "2|NULL|500|600|NULL|/written.c|NULL|NULL|NULL|NULL|NULL|NULL|timed out");
  assert_query(path,
               "SELECT thread_id, start_ns, end_ns, state, object_id, concurrency, class, line,"
               " other_id, other_line FROM critical_path WHERE category = 'impact'",
               "1|100|400|running|1|1|serial|22|2|11");
  assert_query(path, "SELECT state FROM critical_path WHERE start_ns = 700", "NULL");
  assert_query(path, "SELECT * FROM concurrency WHERE end_ns = 100", "50|100|2|2|parallel");
  assert_query(path, "SELECT thread_id, held_ns, count, line, contended, shared FROM holds",
               "1|300|2|22|1|0");
  assert_query(path, "SELECT thread_id, object_id, time_ns, kind, value FROM marks",
               "1|NULL|440|cpu time|7");
  assert_query(path,
               "SELECT f.function FROM stacks s, json_each(s.frame_ids) j"
               " JOIN frames f ON f.id = j.value WHERE s.id = 2 ORDER BY j.key",
               "audit\nmain");
}

static void test_nested_extents(void) {
  g_autoptr(TlRun) run = written_run_new(1000, 2);
  TlThreadId thread = written_thread(run, NULL, 0, 0, 1000);
  TlObjectId outer = written_object(run, "frame", TL_OBJECT_FRAME);
  TlObjectId inner = written_object(run, "task", TL_OBJECT_TASK);
  for (TlStreamKind kind = TL_STREAM_VISITS; kind <= TL_STREAM_SPANS; kind++) {
    TL_STREAM_APPEND(tl_run_open_stream(run, kind, thread), TlExtent) = (TlExtent){300, 400, inner};
    TL_STREAM_APPEND(tl_run_open_stream(run, kind, thread), TlExtent) = (TlExtent){100, 900, outer};
  }
  tl_analysis_complete(run);
  g_autofree char *path = scratch_path("nested");
  g_assert_true(tl_store_save(run, path, NULL));
  assert_query(path, "SELECT name FROM spans WHERE object_id = 2", "task");
  assert_query(path, "SELECT name FROM spans WHERE start_ns < 200", "frame");
  assert_query(path, "SELECT name FROM region_visits WHERE object_id = 1", "frame");
  assert_query(path, "SELECT name FROM region_visits WHERE start_ns < 200", "frame");
}

static void test_totals_agree(void) {
  g_autofree char *path = scratch_result("random", 3, 6, 20000);
  assert_query(path,
               "SELECT sum(end_ns - start_ns) = (SELECT wall_ns FROM run),"
               " count(*) = count(DISTINCT rowid) FROM critical_path",
               "1|1");
  assert_query(path,
               "SELECT count(*) FROM objects o WHERE"
               " (waits, wait_ns) = (SELECT count(*), sum(end_ns - start_ns) FROM waits"
               "                     WHERE object_id = o.id) AND"
               " impact_ns = (SELECT total(end_ns - start_ns) FROM critical_path"
               "              WHERE object_id = o.id AND category = 'impact')",
               "8");
}

/* In sql, "@" stands before a column. SQLite hands "+column" to no table, so that form is naive. */
static void assert_same_as_naive(const char *path, const char *sql) {
  g_autofree char *fast_sql = g_strdelimit(g_strdup(sql), "@", ' ');
  g_autofree char *naive_sql = g_strdelimit(g_strdup(sql), "@", '+');
  g_autofree char *fast = scratch_query(path, fast_sql), *naive = scratch_query(path, naive_sql);
  g_test_message("%s", sql);
  g_assert_false(g_str_has_prefix(fast, "error"));
  g_assert_cmpstr(fast, ==, naive);
}

#define DIGEST "SELECT count(*), sum(e.start_ns), sum(e.end_ns), sum(e.rowid) FROM "

static void add_time_condition(GString *sql, GRand *random, const char *path, const char *table) {
  static const char *const operators[] = {"<", "<=", "=", ">=", ">"};
  const char *column = g_rand_boolean(random) ? "start_ns" : "end_ns";
  /* The edges of rows, and of chunks, are where a filter goes wrong. */
  int row = g_rand_int_range(random, 0, 3) * TL_CHUNK_RECORDS + g_rand_int_range(random, -1, 2);
  g_autofree char *pick = g_strdup_printf(
      "SELECT coalesce((SELECT %s FROM %s LIMIT 1 OFFSET %d), 900000)", column, table, row);
  g_autofree char *time = scratch_query(path, pick);
  g_string_append_printf(sql, " AND @%s %s %s%s", column, operators[g_rand_int_range(random, 0, 5)],
                         time, g_rand_int_range(random, 0, 5) ? "" : ".5");
}

static void test_filters(void) {
  static const char *const tables[] = {"waits", "holds", "critical_path", "spans", "concurrency"};
  g_autofree char *path = scratch_result("random", 5, 3, 9000);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 200; round++) {
    const char *table = tables[round % 5];
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, DIGEST "%s e WHERE 1", table);
    for (int n = g_rand_int_range(random, 0, 3); n > 0; n--)
      add_time_condition(sql, random, path, table);
    if (round % 5 < 4 && g_rand_boolean(random))
      g_string_append_printf(sql, " AND @thread_id IN (%d, 2)", g_rand_int_range(random, -1, 5));
    if (round % 5 < 4 && g_rand_boolean(random))
      g_string_append_printf(sql, " AND @object_id IN (%d, 1, 8)", g_rand_int_range(random, 0, 11));
    assert_same_as_naive(path, sql->str);
  }
  assert_same_as_naive(path, DIGEST "waits e WHERE @thread_id = 2 OR @start_ns < 900000");
  assert_same_as_naive(path, DIGEST "waits e WHERE @start_ns < 1e30 AND @end_ns > -1e30");
  assert_same_as_naive(path, DIGEST "waits e WHERE @start_ns < 'text' AND @thread_id = 2.0");
  assert_same_as_naive(path, DIGEST "waits e WHERE @thread_id = NULL OR @thread_id = 4294967297");
  assert_same_as_naive(path, "SELECT start_ns FROM critical_path WHERE @object_id IN (3, 2, 1)"
                             " ORDER BY @start_ns");
  assert_same_as_naive(path, DIGEST "(SELECT * FROM waits LIMIT 30) w, holds e WHERE"
                                    " @e.start_ns < w.end_ns AND @e.end_ns > w.start_ns");
}

static void assert_outer_table(const char *path, const char *join, const char *outer) {
  g_autofree char *sql = g_strconcat("EXPLAIN QUERY PLAN SELECT * FROM ", join, NULL);
  g_autofree char *plan = scratch_query(path, sql);
  g_assert_true(g_str_has_prefix(strstr(plan, "SCAN ") + strlen("SCAN "), outer));
}

static void test_plans(void) {
  g_autofree char *path = scratch_result("random", 5, 10, 9000);
  assert_outer_table(path, "objects o JOIN waits w ON o.id = object_id", "w");
  assert_outer_table(path, "objects o JOIN critical_path c ON o.id = object_id", "c");
  assert_outer_table(path, "threads t JOIN critical_path c ON t.id = thread_id", "c");
  assert_outer_table(path, "waits w JOIN threads t ON t.id = thread_id WHERE name = 'main'", "t");
}

/* Chunks outside the filter are damaged here, and the query never notices. */
static void test_chunks_are_skipped(void) {
  g_autofree char *path = scratch_result("random", 5, 3, 20000);
  const char *sql = "SELECT count(*) FROM waits WHERE thread_id = 2 AND end_ns < 5000000";
  g_autofree char *expected = scratch_query(path, sql);
  scratch_edit(path,
               "UPDATE chunk_data SET data = x'00' WHERE id IN"
               " (SELECT data_id FROM chunks WHERE thread_id IS NOT 2 OR start_ns > 5000000)");
  g_autoptr(TlQuery) query = tl_query_new(path, sql, NULL);
  g_assert_cmpint(tl_query_next(query, NULL)->integer, ==, g_ascii_strtoll(expected, NULL, 10));
  g_assert_cmpstr(expected, !=, "0");
  g_assert_false(tl_shelf_is_damaged(tl_query_run(query)->shelf));
}

static void test_chunks_without_the_object_are_skipped(void) {
  g_autoptr(TlRun) run = written_run_new(100000, 2);
  TlThreadId thread = written_thread(run, NULL, 0, 0, run->wall);
  TlObjectId usual = written_object(run, "usual", TL_OBJECT_MUTEX);
  TlObjectId rare = written_object(run, "rare", TL_OBJECT_MUTEX);
  for (TlTime i = 0; i <= 3 * TL_CHUNK_RECORDS; i++)
    written_wait(run, thread, (TlWait){2 * i, 2 * i + 1, .object = i == 5 ? rare : usual});
  tl_analysis_complete(run);
  g_autofree char *path = scratch_path("rare");
  g_assert_true(tl_store_save(run, path, NULL));
  scratch_edit(path, "UPDATE chunk_data SET data = x'00' WHERE id IN"
                     " (SELECT data_id FROM chunks WHERE start_ns > 0)");
  g_autoptr(TlQuery) query =
      tl_query_new(path, "SELECT sum(start_ns) FROM waits WHERE object_id = 2", NULL);
  g_assert_cmpint(tl_query_next(query, NULL)->integer, ==, 10);
  g_assert_false(tl_shelf_is_damaged(tl_query_run(query)->shelf));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/querying/planted", test_planted);
  g_test_add_func("/querying/totals-agree", test_totals_agree);
  g_test_add_func("/querying/filters", test_filters);
  g_test_add_func("/querying/plans", test_plans);
  g_test_add_func("/querying/chunks-are-skipped", test_chunks_are_skipped);
  g_test_add_func("/querying/nested-extents", test_nested_extents);
  g_test_add_func("/querying/chunks-without-the-object-are-skipped",
                  test_chunks_without_the_object_are_skipped);
  return g_test_run();
}
