/* Lists a result's modules to tick, and rewrites the result off the main thread. */
#include "gui/wizard/modules-dialog.h"

#include "core/store/interest.h"
#include "core/store/store.h"
#include "gui/wizard/module-list.h"

struct _TlModulesDialog {
  AdwWindow parent_instance;
  GtkStack *stack;
  TlModuleList *list;
  AdwStatusPage *failure;

  char *path;
  TlRun *run;
  GArray *modules; /* TlShownModule, as ticked; the paths are the run's */
  bool writing;
};

G_DEFINE_FINAL_TYPE(TlModulesDialog, tl_modules_dialog, ADW_TYPE_WINDOW)

static void show_failure(TlModulesDialog *self, const GError *error) {
  g_autofree char *valid = g_utf8_make_valid(error->message, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  adw_status_page_set_description(self->failure, markup);
  gtk_stack_set_visible_child_name(self->stack, "failure");
}

static void return_run(GTask *task, TlRun *run, GError *error) {
  if (run != NULL)
    g_task_return_pointer(task, run, (GDestroyNotify)tl_run_unref);
  else
    g_task_return_error(task, error);
}

static void read_result(GTask *task, void *source, void *data, GCancellable *cancellable) {
  GError *error = NULL;
  TlRun *run = tl_store_open(((TlModulesDialog *)source)->path, &error);
  return_run(task, run, error);
}

static int interest_first(const void *a, const void *b) {
  return ((const TlShownModule *)b)->module.of_interest -
         ((const TlShownModule *)a)->module.of_interest;
}

static void on_read(GObject *source, GAsyncResult *result, void *data) {
  TlModulesDialog *self = TL_MODULES_DIALOG(source);
  g_autoptr(GError) error = NULL;
  self->run = g_task_propagate_pointer(G_TASK(result), &error);
  if (self->run == NULL) {
    show_failure(self, error);
    return;
  }
  for (TlModuleId id = 1; id <= TL_LAST_ID(self->run->modules); id++)
    if (tl_run_module(self->run, id)->path != NULL)
      g_array_append_vals(self->modules, &(TlShownModule){*tl_run_module(self->run, id)}, 1);
  g_array_sort(self->modules, interest_first);
  tl_module_list_show(self->list, self->modules, false);
  gtk_stack_set_visible_child_name(self->stack, "modules");
}

static void on_interest_chosen(TlModulesDialog *self, unsigned position, gboolean of_interest) {
  g_array_index(self->modules, TlShownModule, position).module.of_interest = of_interest;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "result.apply", TRUE);
}

static void write_result(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const TlModulesDialog *self = source;
  g_autoptr(GPtrArray) added = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GPtrArray) removed = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (unsigned i = 0; i < self->modules->len; i++) {
    const TlModule *module = &g_array_index(self->modules, TlShownModule, i).module;
    g_ptr_array_add(module->of_interest ? added : removed, (char *)module->path);
  }
  GError *error = NULL;
  TlRun *run = tl_interest_change(self->path, (const char *const *)added->pdata,
                                  (const char *const *)removed->pdata, &error);
  return_run(task, run, error);
}

static void on_written(GObject *source, GAsyncResult *result, void *data) {
  TlModulesDialog *self = TL_MODULES_DIALOG(source);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = g_task_propagate_pointer(G_TASK(result), &error);
  self->writing = false;
  if (run == NULL) {
    show_failure(self, error);
    return;
  }
  g_signal_emit_by_name(self, "changed");
  gtk_window_destroy(GTK_WINDOW(self));
}

static void run_in_thread(TlModulesDialog *self, GTaskThreadFunc work, GAsyncReadyCallback done) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "result.apply", FALSE);
  gtk_stack_set_visible_child_name(self->stack, "busy");
  g_autoptr(GTask) task = g_task_new(self, NULL, done, NULL);
  g_task_run_in_thread(task, work);
}

static void apply(GtkWidget *widget, const char *action, GVariant *parameter) {
  TL_MODULES_DIALOG(widget)->writing = true;
  run_in_thread(TL_MODULES_DIALOG(widget), write_result, on_written);
}

GtkWindow *tl_modules_dialog_new(GtkWindow *parent, const char *result_path) {
  TlModulesDialog *self = g_object_new(TL_TYPE_MODULES_DIALOG, "transient-for", parent, NULL);
  self->path = g_strdup(result_path);
  run_in_thread(self, read_result, on_read);
  return GTK_WINDOW(self);
}

/* The file is about to change, so closing now could not cancel anything. */
static gboolean tl_modules_dialog_close_request(GtkWindow *window) {
  return TL_MODULES_DIALOG(window)->writing ||
         GTK_WINDOW_CLASS(tl_modules_dialog_parent_class)->close_request(window);
}

static void tl_modules_dialog_finalize(GObject *object) {
  TlModulesDialog *self = TL_MODULES_DIALOG(object);
  g_free(self->path);
  g_array_unref(self->modules);
  g_clear_pointer(&self->run, tl_run_unref);
  G_OBJECT_CLASS(tl_modules_dialog_parent_class)->finalize(object);
}

static void tl_modules_dialog_class_init(TlModulesDialogClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_modules_dialog_finalize;
  GTK_WINDOW_CLASS(class)->close_request = tl_modules_dialog_close_request;
  g_signal_new("changed", TL_TYPE_MODULES_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_type_ensure(TL_TYPE_MODULE_LIST);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/modules-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, TlModulesDialog, stack);
  gtk_widget_class_bind_template_child(widget_class, TlModulesDialog, list);
  gtk_widget_class_bind_template_child(widget_class, TlModulesDialog, failure);
  gtk_widget_class_bind_template_callback(widget_class, on_interest_chosen);
  gtk_widget_class_install_action(widget_class, "result.apply", NULL, apply);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void tl_modules_dialog_init(TlModulesDialog *self) {
  self->modules = g_array_new(FALSE, FALSE, sizeof(TlShownModule));
  gtk_widget_init_template(GTK_WIDGET(self));
}
