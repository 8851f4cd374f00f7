#include "config.h"

#include "gui/comparison-window.h"

#include "core/report/comparison.h"
#include "core/report/openmp-sheets.h"
#include "core/store/store.h"
#include "gui/alert.h"
#include "gui/file-chooser.h"
#include "gui/sheet-view.h"

#include <glib/gi18n.h>

typedef struct {
  TlViewState *state;
  GPtrArray *runs, *names;
  TlComparison *comparison;
  GtkBox *box;
  GtkWidget *add;
} Sides;

static void sides_free(void *data) {
  Sides *sides = data;
  g_object_unref(sides->state);
  g_ptr_array_unref(sides->runs);
  g_ptr_array_unref(sides->names);
  tl_comparison_free(sides->comparison);
  g_free(sides);
}

/* The button is off meanwhile, so nothing else uses the sides. */
static void add_in_thread(GTask *task, void *window, void *path, GCancellable *cancellable) {
  Sides *sides = g_object_get_data(window, "sides");
  GError *error = NULL;
  TlRun *run = tl_store_open(path, &error);
  if (!run) {
    g_task_return_error(task, error);
    return;
  }
  g_ptr_array_add(sides->runs, run);
  g_ptr_array_add(sides->names, g_filename_display_basename(path));
  for (guint i = sides->runs->len == 2 ? 0 : sides->runs->len - 1; i < sides->runs->len; i++) {
    tl_comparison_add_side(sides->comparison, sides->names->pdata[i]);
    tl_comparison_add_run(sides->comparison, sides->runs->pdata[i]);
  }
  g_task_return_boolean(task, true);
}

static void on_added(GObject *window, GAsyncResult *result, void *unused) {
  Sides *sides = g_object_get_data(window, "sides");
  g_autoptr(GError) error = NULL;
  if (!gtk_widget_get_visible(GTK_WIDGET(window)))
    return;
  gtk_widget_set_sensitive(sides->add, true);
  if (!g_task_propagate_boolean(G_TASK(result), &error)) {
    tl_alert_show(GTK_WIDGET(window), &(TlAlert){_("Cannot Compare With That"), error->message},
                  NULL, NULL);
    return;
  }
  tl_sheet_view_empty_page(sides->box);
  if (tl_view_state_run(sides->state)->regions->len > 1)
    gtk_box_append(sides->box,
                   tl_sheet_view_new(tl_openmp_runs_sheet((const TlRun *const *)sides->runs->pdata,
                                                          (const char *const *)sides->names->pdata,
                                                          sides->runs->len),
                                     sides->state));
  gtk_box_append(sides->box,
                 tl_sheet_view_new(tl_comparison_sheet(sides->comparison), sides->state));
}

static void add(GtkWidget *window, const char *path, void *unused) {
  gtk_widget_set_sensitive(((Sides *)g_object_get_data(G_OBJECT(window), "sides"))->add, false);
  g_autoptr(GTask) task = g_task_new(window, NULL, on_added, NULL);
  g_task_set_task_data(task, g_strdup(path), g_free);
  g_task_run_in_thread(task, add_in_thread);
}

static void ask(GtkWidget *window) {
  tl_file_chooser_ask(window,
                      &(TlFileQuestion){GTK_FILE_CHOOSER_ACTION_OPEN, _("Compare With"),
                                        .filter_name = _("Results"), .pattern = "*.tautline"},
                      add, NULL);
}

void tl_comparison_window_ask(GtkWidget *asker, TlViewState *state, const char *name) {
  GtkWidget *page = gtk_overlay_new(), *header = gtk_header_bar_new();
  Sides sides = {g_object_ref(state),
                 g_ptr_array_new_with_free_func((GDestroyNotify)tl_run_unref),
                 g_ptr_array_new_with_free_func(g_free),
                 tl_comparison_new(),
                 tl_sheet_view_fill_page(page),
                 gtk_button_new_with_mnemonic(_("_Add a Result…"))};
  g_ptr_array_add(sides.runs, tl_run_ref(tl_view_state_run(state)));
  g_ptr_array_add(sides.names, g_strdup(name));
  g_autofree char *title = g_strdup_printf(_("Compared With %s"), name);
  GtkWidget *window =
      g_object_new(GTK_TYPE_WINDOW, "title", title, "titlebar", header, "child", page,
                   "default-width", 1000, "default-height", 560, "transient-for",
                   gtk_widget_get_root(asker), "destroy-with-parent", true, NULL);
  gtk_header_bar_pack_start(GTK_HEADER_BAR(header), sides.add);
  g_signal_connect_swapped(sides.add, "clicked", G_CALLBACK(ask), window);
  g_object_set_data_full(G_OBJECT(window), "sides", g_memdup2(&sides, sizeof sides), sides_free);
  gtk_window_present(GTK_WINDOW(window));
  ask(window);
}
