/* The recorder as the window drives it. */
#include "core/record/recording.h"
#include "core/store/store.h"

#define WAIT_UNTIL(condition)                                                                      \
  for (int64_t deadline = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND; !(condition);          \
       g_main_context_iteration(NULL, false), g_usleep(1000))                                      \
  g_assert_cmpint(g_get_monotonic_time(), <, deadline)

typedef struct {
  TlRecording *recording;
  const TlRecordingProgress *progress;
  char *result;
  GString *output;
  bool finished;
} Fixture;

static void note_finished(Fixture *fixture) {
  fixture->finished = true;
}

static void set_up(Fixture *fixture, const void *script) {
  /* The isolated folders are this process's alone. */
  g_setenv("XDG_STATE_HOME", g_get_user_state_dir(), true);
  g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
  g_autoptr(TlActivity) activity = tl_activity_new();
  activity->program = g_strdup("sh");
  activity->folder = g_strdup(g_get_user_cache_dir());
  activity->environment = g_environ_setenv(activity->environment, "SCRIPT", script, true);
  g_strfreev(activity->arguments);
  activity->arguments = g_strsplit("-c,eval \"$SCRIPT\"", ",", -1);

  fixture->result = g_build_filename(activity->folder, "r.tautline", NULL);
  fixture->output = g_string_new(NULL);
  g_autoptr(GError) error = NULL;
  fixture->recording = tl_recording_start(activity, fixture->result, &error);
  g_assert_no_error(error);
  fixture->progress = tl_recording_get_progress(fixture->recording);
  g_signal_connect_swapped(fixture->recording, "output", G_CALLBACK(g_string_append),
                           fixture->output);
  g_signal_connect_swapped(fixture->recording, "finished", G_CALLBACK(note_finished), fixture);
}

static void tear_down(Fixture *fixture, const void *script) {
  g_clear_object(&fixture->recording);
  g_string_free(fixture->output, true);
  g_free(fixture->result);
}

static int32_t stored_status(const Fixture *fixture) {
  g_autoptr(TlRun) run = tl_store_open(fixture->result, NULL);
  g_assert_nonnull(run);
  return run->exit_status;
}

static void test_output_and_status(Fixture *fixture, const void *script) {
  WAIT_UNTIL(fixture->finished);
  g_assert_null(tl_recording_get_error(fixture->recording));
  g_assert_true(g_str_has_suffix(fixture->output->str, "out\nerr\n\uFFFD"));
  g_assert_cmpint(fixture->progress->exit_status, ==, 7);
  g_assert_cmpint(stored_status(fixture), ==, 7);
  tl_recording_stop(fixture->recording);
}

static void test_pause_and_stop(Fixture *fixture, const void *script) {
  WAIT_UNTIL(fixture->progress->threads == 1 && fixture->progress->active == 0);
  g_assert_cmpint(fixture->progress->phase, ==, TL_PHASE_RUNNING);
  g_assert_cmpint(fixture->progress->elapsed, >, 0);
  tl_recording_set_paused(fixture->recording, true);
  WAIT_UNTIL(fixture->progress->paused);
  tl_recording_set_paused(fixture->recording, false);
  WAIT_UNTIL(!fixture->progress->paused);
  tl_recording_stop(fixture->recording);
  WAIT_UNTIL(fixture->finished);
  g_assert_cmpint(fixture->progress->exit_status, ==, -1);
  g_assert_cmpint(stored_status(fixture), ==, 143);
}

static void test_window_gone(Fixture *fixture, const void *script) {
  WAIT_UNTIL(strstr(fixture->output->str, "begun"));
  g_clear_object(&fixture->recording);
  g_autofree char *go = g_build_filename(g_get_user_cache_dir(), "go", NULL);
  g_assert_true(g_file_set_contents(go, "", 0, NULL));
  WAIT_UNTIL(g_file_test(fixture->result, G_FILE_TEST_EXISTS));
  g_assert_cmpint(stored_status(fixture), ==, 0);
  g_autofree char *runs = g_build_filename(g_get_user_state_dir(), "tautline", "runs", NULL);
  WAIT_UNTIL(rmdir(runs) == 0);
}

static void test_failure(Fixture *fixture, const void *script) {
  WAIT_UNTIL(fixture->finished);
  g_assert_nonnull(strstr(tl_recording_get_error(fixture->recording)->message, "r.tautline"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add("/recording/output-and-status", Fixture,
             "echo out; echo err >&2; printf '\\303'; exit 7", set_up, test_output_and_status,
             tear_down);
  g_test_add("/recording/pause-and-stop", Fixture, "exec sleep 60", set_up, test_pause_and_stop,
             tear_down);
  g_test_add("/recording/window-gone", Fixture,
             "echo begun; timeout 30 sh -c 'until [ -e go ]; do sleep 0.02; done'; echo more",
             set_up, test_window_gone, tear_down);
  g_test_add("/recording/failure", Fixture, "rmdir \"$PWD\"", set_up, test_failure, tear_down);
  return g_test_run();
}
