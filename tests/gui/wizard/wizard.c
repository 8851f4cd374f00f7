/* The wizard's steps, the preferences and the modules of a result, on real programs. */
#include "gui/wizard/user.h"

#include "core/record/module-choice.h"

static const TlModule *module_named(const TlRun *run, const char *name) {
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++)
    if (tl_module_choice_matches(name, tl_run_module(run, id)->path))
      return tl_run_module(run, id);
  g_error("%s was not loaded", name);
}

static void tick(const char *module, bool ticked) {
  GtkCheckButton *button = control(module, GTK_TYPE_CHECK_BUTTON);
  g_assert_cmpint(gtk_check_button_get_active(button), !=, ticked);
  gtk_check_button_set_active(button, ticked);
}

static bool has_mistake(const char *title) {
  return gtk_widget_has_css_class(GTK_WIDGET(entry(title)), "error");
}

static void test_fields_reach_the_program(void) {
  shell("mkdir 'a folder'");
  new_activity(" sh ", "-c 'echo \"$0|$GREETING\" > seen' 'two words'");
  fill("Folder", "a folder");
  fill("Environment", "GREETING='good day'");
  adw_combo_row_set_selected(find(ADW_TYPE_COMBO_ROW, "Analysis"), TL_ANALYSIS_THREADS);
  press("Next");
  fill("Name", "Greeter");
  press("Copy");
  see("tautline record *--env 'GREETING=good day'* -- sh -c * 'two words'");
  see("Command copied");
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  assert_file("a folder/seen", "two words|good day\n");
  g_autoptr(TlActivity) activity = saved_activity();
  g_assert_cmpstr(activity->name, ==, "Greeter");
  g_assert_cmpint(activity->analysis, ==, TL_ANALYSIS_THREADS);
  g_assert_false(activity->embed_sources);
}

static void test_mistakes(void) {
  static const char *const cases[][3] = {
      {"Program", "no-such-program", "true"},
      {"Arguments", "'open", "'shut'"},
      {"Folder", "nowhere", "~"},
      {"Environment", "NAME", "NAME=1"},
  };
  new_activity("true", "");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_false(has_mistake(cases[i][0]));
    fill(cases[i][0], cases[i][1]);
    g_assert_true(has_mistake(cases[i][0]));
    press("Next");
    g_assert_false(shows("Command Line"));
    fill(cases[i][0], cases[i][2]);
    g_assert_false(has_mistake(cases[i][0]));
  }

  shell("echo precious > data");
  fill("Folder", "");
  go_to("launch");
  fill("Input", "data");
  fill("Output", "./data");
  go_to("program");
  press("Record");
  g_assert_true(has_mistake("Output"));
  assert_file("data", "precious\n");
}

static void test_readiness(void) {
  shell("echo 'int main(void) { return 0; }' > p.c && gcc -O2 p.c -o plain && "
        "gcc -static -g -O2 p.c -o alone");
  new_activity("./plain", "");
  see("*-g*");
  fill("Program", "./alone");
  press("Record");
  see("Readiness");
  see("*static*");
  g_assert_cmpuint(count_results(), ==, 0);
  press("Back");
  fill("Program", "filter");
  press("Next");
  see("The program is ready to record.");
}

static void test_typed_redirections(void) {
  shell("echo text > 'in put' && echo old > out");
  new_activity("filter < 'in put' > out", "");
  press("Move to Arguments");
  press("Make the Wrapper");
  g_assert_cmpstr(gtk_editable_get_text(entry("Input")), ==, "in put");
  see("#!/bin/sh*in put*");
  press("Record");
  see("Replace File?");
  press("Cancel");
  assert_file("out", "old\n");
  press("Record");
  press("Replace");
  g_autoptr(TlRun) run = shown_result();
  assert_file("out", "TEXT\n");
}

static void test_pipe_and_edited_script(void) {
  new_activity("echo", "one | tr o 0 > out");
  press("Make the Wrapper");
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(find(GTK_TYPE_TEXT_VIEW, "*one | tr o 0*"));
  gtk_text_buffer_insert_at_cursor(buffer, "echo two >> out\n", -1);
  press("Cancel");
  press("Keep Editing");
  press("Save and Use");
  see("#!/bin/sh*echo two*");
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  assert_file("out", "0ne\ntwo\n");
}

static void test_streams_in_a_saved_script(void) {
  const char *odd = "-$(touch x) 'o\nut";
  g_file_set_contents(odd, "old\n", -1, NULL);
  new_activity("sh", "-c 'echo out; echo err >&2'");
  go_to("launch");
  fill("Output", odd);
  gtk_check_button_set_active(find(GTK_TYPE_CHECK_BUTTON, "Append output"), TRUE);
  gtk_check_button_set_active(find(GTK_TYPE_CHECK_BUTTON, "Errors with output"), TRUE);
  press("Edit or Save…");
  press("Save As…");
  choose_file("mine.sh");
  g_assert_true(g_str_has_suffix(gtk_editable_get_text(entry("Launch")), "/mine.sh"));
  g_assert_cmpstr(gtk_editable_get_text(entry("Output")), ==, "");
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  assert_file(odd, "old\nout\nerr\n");
  assert_file("x", NULL);
}

static void test_editing_keeps_bytes(void) {
  shell("echo text > \"$(printf 'caf\\351')\"");
  g_autoptr(TlActivity) activity = tl_activity_new();
  tl_activity_set_text(&activity->program, "filter");
  tl_activity_set_text(&activity->input, "caf\351");
  activity->delay = 1234 * TL_MILLISECOND;
  g_autofree char *path = tl_activity_list_save(activity, NULL, NULL);
  gtk_widget_activate_action(main_window, "launchpad.edit", "^ay", path);
  for (int step = 0; step < 4; step++)
    press("Next");
  press("Save");
  g_autoptr(TlActivity) saved = saved_activity();
  g_assert_true(g_str_has_suffix(saved->input, "caf\351"));
  g_assert_cmpint(saved->delay, ==, activity->delay);
  g_assert_cmpuint(count_results(), ==, 0);
}

static void test_modules(void) {
  shell("echo 'int unused;' | gcc -shared -x c - -o never.so");
  new_activity("filter", "libanl.so.1");
  gtk_widget_activate(control("Modify default configuration", GTK_TYPE_SWITCH));
  WAIT_UNTIL(shows("Modules"));
  press("Next");
  tick("libc.so*", true);
  g_assert_false(shows("libanl.so*"));
  g_assert_false(shows("*less accurate*"));
  gtk_widget_activate_action(find(GTK_TYPE_LIST_BOX_ROW, "filter"), "modules.level", "(ui)", 0,
                             TL_LEVEL_MODULES);
  see("*less accurate*");
  press("Add…");
  choose_file("never.so");
  see("If loaded");
  go_to("recording");
  gtk_switch_set_active(control("Embed source files", GTK_TYPE_SWITCH), TRUE);
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  g_assert_true(module_named(run, "libc.so")->of_interest);
  g_assert_false(module_named(run, "libanl.so")->of_interest);
  g_assert_cmpint(module_named(run, "filter")->level, ==, TL_LEVEL_MODULES);

  g_autofree char *path = saved_path(false);
  gtk_widget_activate_action(main_window, "launchpad.edit", "^ay", path);
  press("Next");
  tick("libanl.so*", true);
  press("Save");
  g_autoptr(TlActivity) activity = saved_activity();
  g_assert_cmpuint(activity->modules->len, ==, 4);
  g_assert_true(activity->embed_sources);
}

static void test_preferences_and_modules_of_a_result(void) {
  gtk_widget_activate_action(main_window, "app.preferences", NULL);
  AdwComboRow *own = find(ADW_TYPE_COMBO_ROW, "Modules of interest");
  adw_combo_row_set_selected(own, TL_LEVEL_MODULES);
  see("*less accurate*");
  adw_combo_row_set_selected(own, TL_LEVEL_ALL);
  adw_combo_row_set_selected(find(ADW_TYPE_COMBO_ROW, "System modules"), TL_LEVEL_MODULES);
  g_assert_false(shows("*less accurate*"));
  gtk_window_close(find(ADW_TYPE_PREFERENCES_WINDOW, NULL));

  new_activity("filter", "");
  press("Record");
  g_autoptr(TlRun) run = shown_result();
  g_assert_cmpint(module_named(run, "filter")->level, ==, TL_LEVEL_ALL);
  g_assert_cmpint(module_named(run, "libc.so")->level, ==, TL_LEVEL_MODULES);

  gtk_widget_activate_action(main_window, "win.modules", NULL);
  tick("libc.so*", true);
  press("Apply");
  WAIT_UNTIL(!shows("Apply"));
  g_autoptr(TlRun) changed = shown_result();
  g_assert_true(module_named(changed, "libc.so")->of_interest);
  g_assert_cmpuint(count_results(), ==, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_test("/wizard/fields-reach-the-program", test_fields_reach_the_program);
  add_test("/wizard/mistakes", test_mistakes);
  add_test("/wizard/readiness", test_readiness);
  add_test("/wizard/typed-redirections", test_typed_redirections);
  add_test("/wizard/pipe-and-edited-script", test_pipe_and_edited_script);
  add_test("/wizard/streams-in-a-saved-script", test_streams_in_a_saved_script);
  add_test("/wizard/editing-keeps-bytes", test_editing_keeps_bytes);
  add_test("/wizard/modules", test_modules);
  add_test("/wizard/preferences-and-modules-of-a-result", test_preferences_and_modules_of_a_result);
  return run_tests();
}
