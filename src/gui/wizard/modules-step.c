/* The step for the modules of interest and their instrumentation levels. */
#include "config.h"

#include "core/record/module-choice.h"
#include "gui/file-chooser.h"
#include "gui/wizard/level-row.h"
#include "gui/wizard/module-list.h"
#include "gui/wizard/wizard-step.h"

#include <glib/gi18n.h>

struct _TlModulesStep {
  TlWizardStep parent_instance;
  AdwComboRow *level;
  TlModuleList *list;
  GPtrArray *paths; /* of the modules in the list */
};

G_DEFINE_FINAL_TYPE(TlModulesStep, tl_modules_step, TL_TYPE_WIZARD_STEP)

static bool is_inspected(const TlInspection *inspection, const char *choice) {
  for (unsigned i = 0; i < inspection->modules->len; i++)
    if (tl_module_choice_matches(choice,
                                 g_array_index(inspection->modules, TlInspectedModule, i).path))
      return true;
  return false;
}

/* The program, then those that the user added, where they are seen at once, then the rest. */
static GArray *list_modules(const TlActivity *activity, const TlInspection *inspection) {
  GArray *modules = g_array_new(FALSE, FALSE, sizeof(TlShownModule));
  for (unsigned i = 0; i < inspection->modules->len; i++) {
    const TlInspectedModule *found = &g_array_index(inspection->modules, TlInspectedModule, i);
    TlShownModule shown = {{.path = found->path, .symbols = found->symbols}};
    g_array_append_val(modules, shown);
  }
  unsigned position = MIN(1, modules->len);
  for (unsigned i = 0; i < activity->modules->len; i++) {
    const char *choice = g_array_index(activity->modules, TlModuleChoice, i).module;
    TlShownModule shown = {{.path = choice}, _("If loaded")};
    if (!is_inspected(inspection, choice))
      g_array_insert_val(modules, position++, shown);
  }
  return modules;
}

static void show_modules(TlModulesStep *self) {
  const TlInspection *inspection = tl_draft_get_inspection(tl_wizard_step_get_draft(self));
  if (inspection == NULL || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  const TlActivity *activity = tl_wizard_step_get_activity(self);
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autoptr(TlModuleChooser) chooser = tl_module_chooser_new(activity, settings);
  g_autoptr(GArray) modules = list_modules(activity, inspection);
  g_ptr_array_set_size(self->paths, 0);
  for (unsigned i = 0; i < modules->len; i++) {
    TlModule *module = &g_array_index(modules, TlShownModule, i).module;
    g_ptr_array_add(self->paths, g_strdup(module->path));
    tl_module_chooser_choose(chooser, module, self->paths->pdata[0]);
  }
  tl_module_list_show(self->list, modules, true);
}

static void set_interest(TlModulesStep *self, const char *path, TlInterest interest) {
  tl_activity_choice(tl_wizard_step_get_activity(self), path)->interest = interest;
  tl_draft_changed(tl_wizard_step_get_draft(self));
}

static void on_interest_chosen(TlModulesStep *self, unsigned position, gboolean of_interest) {
  const char *path = self->paths->pdata[position];
  /* Ticking a module back leaves no trace in the activity. */
  TlActivity *activity = tl_wizard_step_get_activity(self);
  tl_activity_choice(activity, path)->interest = TL_INTEREST_DEFAULT;
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autoptr(TlModuleChooser) chooser = tl_module_chooser_new(activity, settings);
  TlModule module = {.path = path};
  tl_module_chooser_choose(chooser, &module, self->paths->pdata[0]);
  TlInterest changed = of_interest ? TL_INTEREST_ADDED : TL_INTEREST_REMOVED;
  set_interest(self, path, module.of_interest == of_interest ? TL_INTEREST_DEFAULT : changed);
}

static void on_level_chosen(TlModulesStep *self, unsigned position, int level) {
  tl_activity_choice(tl_wizard_step_get_activity(self), self->paths->pdata[position])->level =
      level;
  tl_draft_changed(tl_wizard_step_get_draft(self));
}

static void on_file_chosen(GtkWidget *asker, const char *path, void *data) {
  set_interest(TL_MODULES_STEP(asker), path, TL_INTEREST_ADDED);
}

static void add_module(TlModulesStep *self) {
  g_autofree char *folder = tl_activity_path(tl_wizard_step_get_activity(self), ".");
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN, _("Add a Module"), .folder = folder};
  tl_file_chooser_ask(GTK_WIDGET(self), &question, on_file_chosen, NULL);
}

static void on_level_selected(TlModulesStep *self) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  TlLevel level = adw_combo_row_get_selected(self->level);
  tl_wizard_step_get_activity(self)->level =
      level == settings->user_level ? TL_LEVEL_DEFAULT : (int)level;
  tl_draft_changed(tl_wizard_step_get_draft(self));
}

static void tl_modules_step_bind(TlWizardStep *step, TlDraft *draft) {
  TlModulesStep *self = TL_MODULES_STEP(step);
  g_autoptr(TlSettings) settings = tl_settings_load();
  int level = tl_draft_get_activity(draft)->level;
  adw_combo_row_set_selected(self->level,
                             level == TL_LEVEL_DEFAULT ? settings->user_level : (TlLevel)level);
  g_signal_connect_object(self->level, "notify::selected", G_CALLBACK(on_level_selected), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(draft, "inspected", G_CALLBACK(show_modules), self, G_CONNECT_SWAPPED);
}

static void tl_modules_step_finalize(GObject *object) {
  g_ptr_array_unref(TL_MODULES_STEP(object)->paths);
  G_OBJECT_CLASS(tl_modules_step_parent_class)->finalize(object);
}

static void tl_modules_step_class_init(TlModulesStepClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_modules_step_finalize;
  TL_WIZARD_STEP_CLASS(class)->bind = tl_modules_step_bind;
  g_type_ensure(TL_TYPE_LEVEL_ROW);
  g_type_ensure(TL_TYPE_MODULE_LIST);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/modules-step.ui");
  gtk_widget_class_bind_template_child(widget_class, TlModulesStep, level);
  gtk_widget_class_bind_template_child(widget_class, TlModulesStep, list);
  gtk_widget_class_bind_template_callback(widget_class, show_modules);
  gtk_widget_class_bind_template_callback(widget_class, add_module);
  gtk_widget_class_bind_template_callback(widget_class, on_interest_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_level_chosen);
}

static void tl_modules_step_init(TlModulesStep *self) {
  self->paths = g_ptr_array_new_with_free_func(g_free);
  gtk_widget_init_template(GTK_WIDGET(self));
}
