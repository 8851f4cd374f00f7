/* Saved activities in the sidebar, and those that come from elsewhere. */
#include "gui/wizard/user.h"

#include "gui/wizard/sidebar.h"

#define FOREIGN "foreign" TL_ACTIVITY_SUFFIX

static void show_sidebar(void) {
  if (look(TL_TYPE_SIDEBAR, NULL) == NULL)
    gtk_widget_activate_action(main_window, "win.sidebar", NULL);
}

static void choose(const char *activity, const char *item) {
  g_autofree char *more = g_strconcat("More for ", activity, NULL);
  gtk_menu_button_popup(find(GTK_TYPE_MENU_BUTTON, more));
  g_signal_emit_by_name(find(g_type_from_name("GtkModelButton"), item), "clicked");
}

/* One that makes a file with the given name. */
static void write_foreign(const char *made) {
  g_autoptr(TlActivity) activity = tl_activity_new();
  tl_activity_set_text(&activity->program, "touch");
  activity->folder = g_get_current_dir();
  g_strfreev(activity->arguments);
  activity->arguments = g_strsplit(made, " ", 1);
  g_assert_true(tl_activity_file_save(activity, FOREIGN, NULL));
}

static void test_run_again_and_open(void) {
  new_activity("sh", "-c 'echo ran >> log'");
  press("Record");
  tl_run_unref(shown_result());
  show_sidebar();
  press("Run sh");
  WAIT_UNTIL(count_results() == 2);
  tl_run_unref(shown_result());
  gtk_widget_activate_action(main_window, "win.close-result", NULL);
  g_assert_false(shows("Timeline"));
  gtk_widget_activate(gtk_widget_get_next_sibling(find(GTK_TYPE_LIST_BOX_ROW, "sh")));
  tl_run_unref(shown_result());
  assert_file("log", "ran\nran\n");
}

static void test_menu(void) {
  new_activity("true", "");
  press("Next");
  press("Save");
  show_sidebar();
  choose("true", "Rename…");
  gtk_editable_set_text(find(GTK_TYPE_ENTRY, NULL), "<b>Mine");
  press("Rename");
  choose("<b>Mine", "Duplicate");
  choose("<b>Mine (copy)", "Edit…");
  fill("Arguments", "edited");
  press("Save");
  choose("<b>Mine", "Move to Trash");
  g_autoptr(TlActivity) left = saved_activity();
  g_assert_cmpstr(left->arguments[0], ==, "edited");
  shell("grep -q Mine ../data/Trash/files/*");

  choose("<b>Mine (copy)", "Save a Copy As…");
  choose_file(FOREIGN);
  g_autoptr(TlActivity) copy = tl_activity_file_load(FOREIGN, NULL);
  g_assert_cmpstr(copy->name, ==, "<b>Mine (copy)");
}

static void test_foreign_activity(void) {
  write_foreign("first");
  tl_window_open(TL_WINDOW(main_window), FOREIGN);
  show_sidebar();
  press("Run touch");
  see("tautline record * -- touch first");
  press("Cancel");
  choose("touch", "Edit…");
  press("Record");
  see("Trust This Activity?");
  press("Cancel");
  press("Cancel");
  assert_file("first", NULL);

  show_sidebar();
  press("Run touch");
  press("Trust");
  tl_run_unref(shown_result());
  assert_file("first", "");
  show_sidebar();
  press("Run touch");
  WAIT_UNTIL(count_results() == 2);

  write_foreign("second");
  show_sidebar();
  press("Run touch");
  see("tautline record * -- touch second");
  assert_file("second", NULL);
}

static void test_opening_runs_nothing(void) {
  shell("printf '#!/bin/sh\\necho ran >> log\\n' > script && chmod +x script");
  tl_window_open(TL_WINDOW(main_window), "script");
  g_assert_true(g_str_has_suffix(gtk_editable_get_text(entry("Program")), "script"));
  assert_file("log", NULL);
  press("Record");
  tl_run_unref(shown_result());

  g_autofree char *result = saved_path(true);
  g_assert_cmpint(g_chmod(result, 0700), ==, 0);
  g_assert_cmpint(g_rename(result, "renamed"), ==, 0);
  gtk_widget_activate_action(main_window, "win.close-result", NULL);
  tl_window_open(TL_WINDOW(main_window), "renamed");
  g_assert_null(look(TL_TYPE_WIZARD, NULL));
  see("Timeline");
  assert_file("log", "ran\n");
}

static void test_comparing(void) {
  new_activity("filter", "");
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  g_assert_true(tl_store_save(run, "other.tautline", NULL));
  gtk_widget_activate_action(main_window, "win.compare", NULL);
  choose_file("other.tautline");
  see("whole run");
  see("+0.0%");
}

static void test_unknown_key(void) {
  write_foreign("first");
  shell("echo colour=blue >> " FOREIGN);
  tl_window_open(TL_WINDOW(main_window), FOREIGN);
  see("Cannot Read the Activity");
  see("*colour*");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_test("/sidebar/run-again-and-open", test_run_again_and_open);
  add_test("/window/comparing", test_comparing);
  add_test("/sidebar/menu", test_menu);
  add_test("/sidebar/foreign-activity", test_foreign_activity);
  add_test("/sidebar/opening-runs-nothing", test_opening_runs_nothing);
  add_test("/sidebar/unknown-key", test_unknown_key);
  return run_tests();
}
