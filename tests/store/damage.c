/* A result may come from anyone: whatever is wrong with it, it is refused, or read without harm. */
#include "store/scratch.h"
#include "store/walk.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_refused(const char *path, const char *reason) {
  g_autoptr(GError) error = NULL;
  g_assert_null(tl_store_open(path, &error));
  if (!strstr(error->message, reason))
    g_error("“%s” is not in: %s", reason, error->message);
}

static void overwrite(const char *path, const char *bytes, size_t size) {
  g_assert_true(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0600, NULL));
}

static void test_truncation(void) {
  g_autofree char *path = scratch_result("result", 1, 3, 300);
  struct stat status;
  g_assert_no_errno(stat(path, &status));
  for (off_t size = status.st_size - 1; size >= 0; size -= size > 4200 ? 61 : 1) {
    g_assert_no_errno(truncate(path, size));
    assert_refused(path, size >= 72 ? "its end is missing" : "not a Tautline result");
  }
}

static void test_flipped_bytes(void) {
  g_autofree char *path = scratch_result("result", 1, 3, 300), *bytes = NULL;
  size_t size;
  g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned outcomes[WALK_WHOLE + 1] = {0};
  for (int round = 0; round < 400; round++) {
    g_autofree char *spoilt = g_memdup2(bytes, size);
    for (int left = 1 + round % 4; left > 0;) {
      /* Most of a small result is blank. */
      char *byte = &spoilt[g_rand_int_range(random, 0, (int32_t)size)];
      if (*byte) {
        *byte = (char)g_rand_int(random);
        left--;
      }
    }
    overwrite(path, spoilt, size);
    outcomes[walk_result(path)]++;
  }
  g_assert_cmpuint(outcomes[WALK_REFUSED], >, 20);
  g_assert_cmpuint(outcomes[WALK_PARTIAL], >, 20);
}

static void test_forged_events(void) {
  g_autofree char *path = scratch_path("result");
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned whole = 0;
  for (size_t round = 0; round < 200; round++) {
    uint8_t edits[48];
    for (size_t i = 0; i < sizeof edits; i++)
      edits[i] = (uint8_t)g_rand_int(random);
    walk_save_forgery(path, edits, 8 * (1 + round % 6));
    whole += walk_result(path) == WALK_WHOLE;
  }
  g_assert_cmpuint(whole, >, 20);
}

static char *edited_result(const char *sql) {
  g_autofree char *old = scratch_path("result");
  unlink(old);
  char *path = scratch_result("result", 1, 3, 7000);
  g_test_message("%s", sql);
  scratch_edit(path, sql);
  return path;
}

static void test_broken_rules(void) {
  static const char *const cases[][2] = {
      {"PRAGMA user_version = 1000", "newer Tautline"},
      {"PRAGMA application_id = 7", "not a Tautline result"},
      {"DELETE FROM run", "“run”"},
      {"INSERT INTO run SELECT * FROM run", "“run”"},
      {"UPDATE run SET wall_ns = -1", "“run”"},
      {"UPDATE run SET cpus = 4000000000", "“run”"},
      {"UPDATE run SET last_thread_id = 4", "“run”"},
      {"UPDATE threads SET creator_id = 3 WHERE id = 1", "“threads”"},
      {"UPDATE threads SET end_ns = 1 << 60", "“threads”"},
      {"UPDATE threads SET start_ns = 'soon'", "“threads”"},
      {"UPDATE threads SET process_id = 4294967297", "“threads”"},
      {"UPDATE threads SET id = 4000000000 WHERE id = 3", "“threads”"},
      {"ALTER TABLE threads DROP COLUMN end_ns", "“threads”"},
      {"UPDATE processes SET parent_id = 1", "“processes”"},
      {"UPDATE objects SET type = 'teapot'", "“objects”"},
      {"UPDATE objects SET created_stack_id = 1000", "“objects”"},
      {"UPDATE frames SET module_id = 2", "“frames”"},
      {"UPDATE stacks SET frame_ids = '[1,99999999999999999999999]'", "“stacks”"},
      {"UPDATE stacks SET frame_ids = '[1'", "“stacks”"},
      {"INSERT INTO diagnostics VALUES ('info', NULL)", "“diagnostics”"},
      {"INSERT INTO cpu_changes VALUES (9, 1), (8, 2)", "“cpu_changes”"},
      {"UPDATE chunks SET records = 4097", "“chunks”"},
      {"UPDATE chunks SET data_id = 1", "“chunks”"},
      {"UPDATE chunks SET stream = 99", "“chunks”"},
      {"UPDATE chunks SET thread_id = 4 WHERE thread_id = 3", "“chunks”"},
      {"UPDATE chunks SET start_ns = 0, end_ns = 1000 - rowid", "“chunks”"},
      {"DROP TABLE chunks", "“chunks”"},
      /* Ways to make a small file stand for much time or memory. */
      {"DROP TABLE diagnostics; CREATE VIEW diagnostics AS WITH RECURSIVE n(i) AS"
       " (SELECT 1 UNION ALL SELECT i FROM n) SELECT 'info' severity, 'x' text FROM n",
       "“diagnostics”"},
      {"DROP TABLE diagnostics; CREATE VIRTUAL TABLE diagnostics USING fts5(severity, text)",
       "“diagnostics”"},
      {"ALTER TABLE frames DROP COLUMN file; ALTER TABLE frames ADD file AS (upper('x'))",
       "“frames”"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = edited_result(cases[i][0]);
    assert_refused(path, cases[i][1]);
  }
}

static void test_shared_value(void) {
  g_autofree char *value = g_strnfill(30000, 'x');
  g_autofree char *sql = g_strdup_printf(
      "ALTER TABLE sources DROP checksum; INSERT INTO sources(path) SELECT 'a' FROM frames, stacks;"
      "ALTER TABLE sources ADD checksum DEFAULT '%s'",
      value);
  g_autofree char *path = edited_result(sql);
  assert_refused(path, "“sources”");
}

static void test_damaged_chunks(void) {
  static const char *const cases[] = {
      "UPDATE chunk_data SET data = substr(data, 1, 50) WHERE id = 1",
      "UPDATE chunk_data SET data = zeroblob(2000000) WHERE id = 1",
      "UPDATE chunk_data SET data = 5 WHERE id = 1",
      "DELETE FROM chunk_data WHERE id = 1",
      "UPDATE chunks SET records = records - 1 WHERE rowid = 1",
      "UPDATE chunks SET data_id = 3 - data_id WHERE data_id < 3",
      "DELETE FROM objects WHERE id > 2",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = edited_result(cases[i]);
    g_assert_cmpint(walk_result(path), ==, WALK_PARTIAL);
  }
}

/* What an older release would have written, and what a user may do with sqlite3. */
static void test_harmless_differences(void) {
  static const char *const cases[] = {
      "DROP TABLE cpu_changes; ALTER TABLE threads DROP COLUMN cpu_ns",
      "CREATE INDEX i ON objects(variable); CREATE TABLE notes(x); CREATE VIEW v AS SELECT 1",
      "PRAGMA journal_mode = WAL",
      "VACUUM",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = edited_result(cases[i]);
    g_assert_cmpint(walk_result(path), ==, WALK_WHOLE);
    g_autofree char *names = scratch_list();
    g_assert_cmpstr(names, ==, "result");
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/damage/truncation", test_truncation);
  g_test_add_func("/damage/broken-rules", test_broken_rules);
  g_test_add_func("/damage/shared-value", test_shared_value);
  g_test_add_func("/damage/harmless-differences", test_harmless_differences);
  g_test_add_func("/damage/damaged-chunks", test_damaged_chunks);
  g_test_add_func("/damage/flipped-bytes", test_flipped_bytes);
  g_test_add_func("/damage/forged-events", test_forged_events);
  return g_test_run();
}
