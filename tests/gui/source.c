/* Finding source files as people really keep them, and the stops of a source view. */
#include "core/analysis/analysis.h"
#include "core/source/line-pairs.h"
#include "core/source/listing.h"
#include "core/source/remap.h"
#include "core/source/source-file.h"
#include "core/source/stop.h"
#include "support/written-run.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *put(const char *name, const char *bytes, gssize size) {
  char *path = g_build_filename(g_get_home_dir(), name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  g_assert_true(g_file_set_contents(path, bytes, size, NULL));
  return path;
}

static void record_source(TlRun *run, const char *path, const char *text, bool embed) {
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  TlSource source = {tl_run_intern(run, path), tl_run_intern(run, checksum),
                     embed ? g_bytes_new(text, strlen(text)) : NULL};
  g_array_append_val(run->sources, source);
}

static void test_variants(void) {
#define BYTES(text) (text), sizeof(text) - 1
  static const struct {
    const char *bytes;
    gssize size;
    const char *text;
  } files[] = {
      {BYTES("é\nb\n"), "é\nb\n"},         {BYTES("é\r\nb\r\n"), "é\nb\n"},
      {BYTES("é\rb\r"), "é\nb\n"},         {BYTES("\xef\xbb\xbfé\nb\n"), "é\nb\n"},
      {BYTES("\xe9\nb\n"), "é\nb\n"},      {BYTES("\xe9 é \xc3"), "é é Ã"},
      {BYTES("a\0b\u2029c\n"), "a b c\n"}, {BYTES(""), ""},
  };
  g_autoptr(TlRun) run = written_run_new(1, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = put("a b.c", files[i].bytes, files[i].size);
    g_autoptr(TlSourceFile) file = tl_source_file_find(run, path);
    g_assert_cmpstr(file->text, ==, files[i].text);
  }
}

static void test_long_line(void) {
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *line = g_strnfill(1000000, 'x');
  g_autofree char *text = g_strconcat(line, "\nnext", NULL);
  g_autofree char *path = put("long.c", text, -1);
  g_autoptr(TlSourceFile) file = tl_source_file_find(run, path);
  g_assert_cmpstr(file->text + TL_SOURCE_LINE_LIMIT - 1, ==, "…\nnext");
}

static void test_only_regular_files(void) {
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *huge = put("huge.c", "", 0);
  g_assert_no_errno(truncate(huge, TL_SOURCE_FILE_LIMIT + 1));
  g_autofree char *pipe = g_build_filename(g_get_home_dir(), "pipe.c", NULL);
  g_assert_no_errno(mkfifo(pipe, 0600));
  const char *const paths[] = {pipe, "/dev/zero", g_get_home_dir(), huge};
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
    g_assert_null(tl_source_file_find(run, paths[i]));
}

static void test_changed_and_embedded(void) {
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *same = put("same.c", "then", -1);
  g_autofree char *edited = put("edited.c", "now", -1);
  g_autofree char *embedded = put("embedded.c", "now", -1);
  record_source(run, same, "then", false);
  record_source(run, edited, "then", false);
  record_source(run, embedded, "then", true);

  g_autoptr(TlSourceFile) first = tl_source_file_find(run, same);
  g_assert_false(first->changed);
  g_autoptr(TlSourceFile) second = tl_source_file_find(run, edited);
  g_assert_true(second->changed);
  g_autoptr(TlSourceFile) third = tl_source_file_find(run, embedded);
  g_assert_cmpstr(third->text, ==, "then");
  g_assert_false(third->changed);
  g_assert_null(third->path);
}

static void test_locating_one_finds_its_tree(void) {
  static const char *const trees[][2] = {
      {"/build/v=1;\xff/src/a.c", "/build/v=1;\xff/lib/b.c"},
      {"./src/a.c", "./lib/b.c"},
      {"src/a.c", "lib/b.c"},
  };
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *located = put("my tree/src/a.c", "a", -1);
  g_autofree char *sibling = put("my tree/lib/b.c", "b", -1);
  for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
    g_assert_null(tl_source_file_find(run, trees[i][1]));
    g_assert_true(tl_remap_remember(trees[i][0], located, NULL));
    g_autoptr(TlSourceFile) file = tl_source_file_find(run, trees[i][1]);
    g_assert_cmpstr(file->path, ==, sibling);
  }
}

static void test_checksum_chooses_between_trees(void) {
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *right = put("one/a.c", "then", -1);
  g_autofree char *newer = put("two/a.c", "now", -1);
  record_source(run, "/gone/a.c", "then", false);
  g_assert_true(tl_remap_remember("/gone/a.c", right, NULL));
  g_assert_true(tl_remap_remember("/gone/a.c", newer, NULL));
  g_autoptr(TlSourceFile) file = tl_source_file_find(run, "/gone/a.c");
  g_assert_cmpstr(file->path, ==, right);
}

static void test_nearest_caller(void) {
  g_autoptr(TlRun) run = written_run_new(1, 1);
  g_autofree char *path = put("caller.c", "", -1);
  TlFrameId frames[] = {
      tl_run_add_frame(run, &(TlFrame){.file = tl_run_intern(run, path), .line = 1}),
      tl_run_add_frame(run, &(TlFrame){.module = 1}),
      tl_run_add_frame(run, &(TlFrame){.file = "/gone.c", .line = 2}),
      tl_run_add_frame(run, &(TlFrame){.file = tl_run_intern(run, path), .line = 3}),
  };
  g_autoptr(TlListing) listing = tl_listing_new(run, tl_run_add_stack(run, frames, 4), frames[1]);
  g_assert_null(listing->text);
  g_assert_nonnull(strstr(listing->no_source, "-g"));
  g_assert_nonnull(listing->no_code);
  g_assert_cmpuint(listing->caller, ==, frames[3]);
}

static uint32_t line_of(const TlRun *run, TlStop stop) {
  return tl_run_frame(run, stop.frame)->line;
}

/* The path runs 1, 2, 3, 1. Each wait is on line 10 x the waiter, and its signal on the next. */
static TlRun *relay(void) {
  TlRun *run = written_run_new(1000, 2);
  for (int i = 0; i < 3; i++)
    written_thread(run, "runner", i > 0, 0, 1000);
  TlObjectId baton = written_object(run, "baton", TL_OBJECT_SEMAPHORE);
  static const TlWait waits[] = {
      {150, 810, 800, .waker = 3}, {10, 110, 100, .waker = 1}, {20, 510, 500, .waker = 2}};
  for (TlThreadId id = 1; id <= 3; id++) {
    TlWait wait = waits[id - 1];
    wait.object = baton;
    wait.stack = written_stack(run, "take", 10 * id);
    wait.waker_stack = written_stack(run, "give", 10 * id + 1);
    written_wait(run, id, wait);
  }
  tl_analysis_complete(run);
  return run;
}

static void test_transition(void) {
  g_autoptr(TlRun) run = relay();
  const TlStream *path = tl_run_stream(run, TL_STREAM_PATH, 0);
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, 3), -1);
  g_auto(TlCursor) impact = tl_cursor_at(path, 300);
  g_auto(TlCursor) overhead = tl_cursor_at(path, 505);
  const TlTransition ways[] = {
      tl_transition_of_wait(run, path, 3, tl_cursor_next(&waits)),
      tl_transition_of_segment(run, path, tl_cursor_next(&impact)),
      tl_transition_of_segment(run, path, tl_cursor_next(&overhead)),
  };
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    g_assert_cmpuint(ways[i].signal.thread, ==, 2);
    g_assert_cmpuint(ways[i].receive.thread, ==, 3);
    g_assert_cmpuint(line_of(run, ways[i].took_over), ==, 20);
    g_assert_cmpuint(line_of(run, ways[i].signal), ==, 31);
    g_assert_cmpuint(line_of(run, ways[i].receive), ==, 30);
    g_assert_cmpuint(line_of(run, ways[i].passed_on), ==, 11);
    g_assert_cmpint(ways[i].wait.end - ways[i].wait.start, ==, 490);
  }
}

static void test_pairs_merge_by_line(void) {
  g_autoptr(TlRun) run = relay();
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++)
    if (tl_run_frame(run, id)->line / 10 == 3)
      tl_run_frame(run, id)->line -= 10;
  g_autoptr(GArray) pairs = tl_line_pairs_find(run, &TL_PROFILE_QUERY_ALL, NULL);
  g_assert_cmpuint(pairs->len, ==, 2);
  g_assert_cmpint(g_array_index(pairs, TlSitePair, 0).impact, ==, 90 + 390);
  g_assert_cmpint(g_array_index(pairs, TlSitePair, 1).impact, ==, 290);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/source/variants", test_variants);
  g_test_add_func("/source/long-line", test_long_line);
  g_test_add_func("/source/only-regular-files", test_only_regular_files);
  g_test_add_func("/source/changed-and-embedded", test_changed_and_embedded);
  g_test_add_func("/source/locating-one-finds-its-tree", test_locating_one_finds_its_tree);
  g_test_add_func("/source/checksum-chooses-between-trees", test_checksum_chooses_between_trees);
  g_test_add_func("/source/nearest-caller", test_nearest_caller);
  g_test_add_func("/source/transition", test_transition);
  g_test_add_func("/source/pairs-merge-by-line", test_pairs_merge_by_line);
  return g_test_run();
}
