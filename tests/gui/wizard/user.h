/* Works the real window from within the process. It finds widgets by the words on them, only while
 * they are on screen, and in the newest window first. Each test has an empty home and folder. */
#pragma once

#include "core/record/activity-file.h"
#include "core/record/activity-list.h"
#include "core/store/store.h"
#include "gui/application.h"
#include "gui/window.h"
#include "gui/wizard/field-row.h"
#include "gui/wizard/wizard.h"

#include <glib/gstdio.h>

#define WAIT_UNTIL(condition)                                                                      \
  for (int64_t deadline = g_get_monotonic_time() + 15 * G_TIME_SPAN_SECOND; !(condition);)         \
  keep_waiting(deadline, G_STRLOC ": " #condition)

static GtkWidget *main_window;
static char *scratch;

static inline void keep_waiting(int64_t deadline, const char *what) {
  if (g_get_monotonic_time() > deadline)
    g_error("timed out at %s", what);
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(1000);
}

static inline char *text_of(GtkWidget *widget) {
  char *text = NULL;
  if (GTK_IS_LABEL(widget))
    text = g_strdup(gtk_label_get_text(GTK_LABEL(widget)));
  else if (GTK_IS_TEXT_VIEW(widget))
    g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
  else if (GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget))
    text = g_strdup(gtk_widget_get_tooltip_text(widget));
  return text;
}

/* The first widget of a type that has, or holds one that has, text matching a glob pattern. */
static inline void *find_in(GtkWidget *widget, GType type, const char *pattern) {
  if (!gtk_widget_get_mapped(widget))
    return NULL;
  g_autofree char *text = text_of(widget);
  if (pattern == NULL ? g_type_is_a(G_OBJECT_TYPE(widget), type)
                      : text != NULL && g_pattern_match_simple(pattern, text)) {
    GtkWidget *holder = gtk_widget_get_ancestor(widget, type);
    if (holder != NULL)
      return holder;
  }
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling(child))
    found = find_in(child, type, pattern);
  return found;
}

static inline void *look(GType type, const char *pattern) {
  GListModel *windows = gtk_window_get_toplevels();
  GtkWidget *found = NULL;
  for (unsigned i = g_list_model_get_n_items(windows); i > 0 && found == NULL; i--) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i - 1);
    found = find_in(window, type, pattern);
  }
  return found;
}

static inline bool shows(const char *pattern) {
  return look(GTK_TYPE_WIDGET, pattern) != NULL;
}

static inline void *find(GType type, const char *pattern) {
  g_autofree char *what = g_strdup_printf("%s “%s”", g_type_name(type), pattern ? pattern : "");
  for (int64_t deadline = g_get_monotonic_time() + 15 * G_TIME_SPAN_SECOND; !look(type, pattern);)
    keep_waiting(deadline, what);
  return look(type, pattern);
}

static inline void see(const char *pattern) {
  find(GTK_TYPE_WIDGET, pattern);
}

static inline void press(const char *label) {
  WAIT_UNTIL(gtk_widget_is_sensitive(find(GTK_TYPE_BUTTON, label)));
  g_signal_emit_by_name(find(GTK_TYPE_BUTTON, label), "clicked");
}

/* The control in the row with that title. */
static inline void *control(const char *title, GType type) {
  return find_in(find(GTK_TYPE_LIST_BOX_ROW, title), type, NULL);
}

static inline GtkEditable *entry(const char *title) {
  return find_in(find(TL_TYPE_FIELD_ROW, title), GTK_TYPE_ENTRY, NULL);
}

static inline void fill(const char *title, const char *text) {
  gtk_editable_set_text(entry(title), text);
}

static inline void new_activity(const char *program, const char *arguments) {
  gtk_widget_activate_action(main_window, "win.new-activity", NULL);
  fill("Program", program);
  fill("Arguments", arguments);
}

static inline void go_to(const char *step) {
  gtk_widget_activate_action(find(TL_TYPE_WIZARD, NULL), "wizard.show", "s", step);
}

static inline bool has_selected(GtkFileChooser *chooser, GFile *wanted) {
  g_autoptr(GFile) selected = gtk_file_chooser_get_file(chooser);
  static int64_t asked;
  /* A choice that is made while the chooser still reads its first folder is lost. */
  if (selected == NULL && gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_OPEN &&
      g_get_monotonic_time() - asked > G_TIME_SPAN_SECOND / 2) {
    asked = g_get_monotonic_time();
    gtk_file_chooser_set_file(chooser, wanted, NULL);
  }
  return selected != NULL && g_file_equal(selected, wanted);
}

/* Answers the file chooser, which without a portal is one of GTK's own windows. */
static inline void choose_file(const char *name) {
  GtkFileChooser *chooser = find(GTK_TYPE_FILE_CHOOSER_DIALOG, NULL);
  g_autoptr(GFile) wanted = g_file_new_for_path(name);
  if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
    gtk_file_chooser_set_current_name(chooser, g_file_peek_path(wanted));
  WAIT_UNTIL(has_selected(chooser, wanted));
  /* Newer GTKs crash if the chooser goes while it still looks up the folders above. */
  int64_t settled = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;
  WAIT_UNTIL(g_get_monotonic_time() > settled);
  gtk_dialog_response(GTK_DIALOG(chooser), GTK_RESPONSE_ACCEPT);
  WAIT_UNTIL(look(GTK_TYPE_FILE_CHOOSER_DIALOG, NULL) == NULL);
}

static inline void shell(const char *command) {
  int status = -1;
  g_spawn_sync(NULL, (char *[]){(char *)"/bin/sh", (char *)"-c", (char *)command, NULL}, NULL, 0,
               NULL, NULL, NULL, NULL, &status, NULL);
  g_assert_cmpint(status, ==, 0);
}

static inline void assert_file(const char *path, const char *expected) {
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  g_assert_cmpstr(text, ==, expected);
}

static inline unsigned count_results(void) {
  g_autoptr(GPtrArray) activities = tl_activity_list_read();
  unsigned count = 0;
  for (unsigned i = 0; i < activities->len; i++)
    count += g_strv_length(((TlListedActivity *)activities->pdata[i])->results);
  return count;
}

/* The file of the one saved activity, or else its newest result. */
static inline char *saved_path(bool result) {
  g_autoptr(GPtrArray) activities = tl_activity_list_read();
  g_assert_cmpuint(activities->len, ==, 1);
  const TlListedActivity *listed = activities->pdata[0];
  return g_strdup(result ? listed->results[0] : listed->path);
}

static inline TlActivity *saved_activity(void) {
  g_autofree char *path = saved_path(false);
  return tl_activity_file_load(path, NULL);
}

/* Waits for the window to show a result, and reads the newest. */
static inline TlRun *shown_result(void) {
  WAIT_UNTIL(!shows("Elapsed") || shows("Timeline"));
  see("Timeline");
  g_autofree char *path = saved_path(true);
  TlRun *run = tl_store_open(path, NULL);
  g_assert_nonnull(run);
  return run;
}

static inline void run_in_window(const void *test) {
  g_autofree char *folder = g_build_filename(scratch, "work", NULL);
  g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
  g_assert_cmpint(g_chdir(folder), ==, 0);
  main_window = GTK_WIDGET(tl_window_new(GTK_APPLICATION(g_application_get_default())));
  g_object_add_weak_pointer(G_OBJECT(main_window), (void **)&main_window);
  gtk_window_present(GTK_WINDOW(main_window));
  (*(void (*const *)(void))test)();
  for (GtkWindow *window; (window = look(GTK_TYPE_WINDOW, NULL)) != NULL;)
    gtk_window_destroy(window);
  if (main_window != NULL)
    g_object_remove_weak_pointer(G_OBJECT(main_window), (void **)&main_window);
  g_assert_cmpint(g_chdir(scratch), ==, 0);
  shell("rm -rf work data/tautline config/tautline");
}

static inline void add_test(const char *name, void (*test)(void)) {
  g_test_add_data_func_full(name, g_memdup2(&test, sizeof test), run_in_window, g_free);
}

static inline void set_folder(const char *variable, const char *name) {
  g_autofree char *path = g_build_filename(scratch, name, NULL);
  g_setenv(variable, path, TRUE);
}

/* Puts the subject "filter" on PATH. */
static inline int run_tests(void) {
  scratch = g_dir_make_tmp("tautline-wizard-XXXXXX", NULL);
  set_folder("XDG_DATA_HOME", "data");
  set_folder("XDG_CONFIG_HOME", "config");
  set_folder("XDG_CACHE_HOME", "cache");
  set_folder("XDG_STATE_HOME", "state");
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self);
  g_autofree char *path = g_strconcat(folder, "/wizard:", g_getenv("PATH"), NULL);
  g_setenv("PATH", path, TRUE);
  g_autoptr(AdwApplication) application = tl_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  int status = g_test_run();
  g_setenv("SCRATCH", scratch, TRUE);
  shell("rm -rf \"$SCRATCH\"");
  return status;
}
