/* The page shown while a program runs, and the ways in which a run ends. */
#include "gui/wizard/user.h"

#include "gui/wizard/terminal-text.h"

static bool figure_is(const char *title, const char *pattern) {
  GtkWidget *value = gtk_widget_get_next_sibling(find(GTK_TYPE_LABEL, title));
  return g_pattern_match_simple(pattern, gtk_label_get_text(GTK_LABEL(value)));
}

static void test_figures_pause_and_stop(void) {
  new_activity("sleep", "60");
  press("Record");
  WAIT_UNTIL(figure_is("Threads", "1") && figure_is("Not waiting", "0"));
  WAIT_UNTIL(!figure_is("Elapsed", "0:00.0"));
  press("Pause");
  see("Recording is paused*");
  g_assert_true(figure_is("Threads", "–"));
  press("Resume");
  see("Recording. *");
  press("Stop");
  g_autoptr(TlRun) run = shown_result();
  g_assert_false(run->complete);
  g_assert_false(shows("*Failure*"));
}

static void test_flood_of_output(void) {
  new_activity("sh", "-c 'seq 300000; printf \"\\033[31m<b>red\\033[0m\\n\" >&2; exec sleep 60'");
  press("Record");
  g_autofree char *text = text_of(find(GTK_TYPE_TEXT_VIEW, "*\n299999\n300000\n<b>red\n*"));
  g_assert_cmpuint(strlen(text), <=, TL_TERMINAL_TEXT_LIMIT);
  press("Stop");
  g_autoptr(TlRun) run = shown_result();
  gtk_widget_activate_action(main_window, "launchpad.show-output", NULL);
  find(GTK_TYPE_TEXT_VIEW, "*300000*");
}

static void test_start_paused(void) {
  new_activity("sleep", "60");
  go_to("recording");
  gtk_switch_set_active(control("Start paused", GTK_TYPE_SWITCH), TRUE);
  press("Record");
  see("Recording is paused*");
  press("Resume");
  see("Recording. *");
  press("Stop");
  tl_run_unref(shown_result());
}

static void test_delay_and_duration(void) {
  new_activity("sleep", "60");
  go_to("recording");
  gtk_spin_button_set_value(control("Delay", GTK_TYPE_SPIN_BUTTON), 0.3);
  gtk_spin_button_set_value(control("Duration", GTK_TYPE_SPIN_BUTTON), 0.6);
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  g_assert_false(run->complete);
  g_autoptr(TlActivity) activity = saved_activity();
  g_assert_cmpint(activity->delay, ==, 300 * TL_MILLISECOND);
  g_assert_cmpint(activity->duration, ==, 600 * TL_MILLISECOND);
}

static void test_failure_shows_output(void) {
  new_activity("sh", "-c 'echo usage: none >&2; exit 3'");
  press("Record");
  see("It ended with status 3*");
  find(GTK_TYPE_TEXT_VIEW, "*usage: none\n*");
  press("Close");
  g_autoptr(TlRun) run = shown_result();
  g_assert_cmpint(run->exit_status, ==, 3);
}

static void test_closing_keeps_the_run(void) {
  new_activity("sleep", "60");
  press("Record");
  see("Recording. *");
  gtk_window_close(GTK_WINDOW(main_window));
  press("Keep Recording");
  see("Recording. *");
  gtk_window_close(GTK_WINDOW(main_window));
  press("Stop and Close");
  WAIT_UNTIL(look(TL_TYPE_WINDOW, NULL) == NULL);
  g_assert_cmpuint(count_results(), ==, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_test("/running/figures-pause-and-stop", test_figures_pause_and_stop);
  add_test("/running/flood-of-output", test_flood_of_output);
  add_test("/running/start-paused", test_start_paused);
  add_test("/running/delay-and-duration", test_delay_and_duration);
  add_test("/running/failure-shows-output", test_failure_shows_output);
  add_test("/running/closing-keeps-the-run", test_closing_keeps_the_run);
  return run_tests();
}
