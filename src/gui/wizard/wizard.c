/* Leads through the steps. Each is built when first shown, so that the wizard opens at once. */
#include "config.h"

#include "gui/wizard/wizard.h"

#include "core/record/activity-check.h"
#include "core/record/readiness.h"
#include "gui/wizard/wizard-step.h"

#include <glib/gi18n.h>

typedef enum {
  STEP_PROGRAM,
  STEP_MODULES,
  STEP_LAUNCH,
  STEP_RECORDING,
  STEP_REVIEW,
  N_STEPS,
} Step;

static const struct {
  const char *name;
  GType (*get_type)(void);
} steps[N_STEPS] = {
    [STEP_PROGRAM] = {"program", tl_program_step_get_type},
    [STEP_MODULES] = {"modules", tl_modules_step_get_type},
    [STEP_LAUNCH] = {"launch", tl_launch_step_get_type},
    [STEP_RECORDING] = {"recording", tl_recording_step_get_type},
    [STEP_REVIEW] = {"review", tl_review_step_get_type},
};

struct _TlWizard {
  AdwWindow parent_instance;
  GtkStack *stack;
  GtkWidget *next;
  GtkWidget *back;
  GtkWidget *save;

  TlDraft *draft;
  char *path;
  Step step;
  bool advanced;
  bool record_when_inspected;
};

enum {
  PROP_ADVANCED = 1,
};

G_DEFINE_FINAL_TYPE(TlWizard, tl_wizard, ADW_TYPE_WINDOW)

static AdwBin *holder_of(TlWizard *self, Step step) {
  return ADW_BIN(gtk_stack_get_child_by_name(self->stack, steps[step].name));
}

static bool is_advanced(Step step) {
  return step != STEP_PROGRAM && step != STEP_REVIEW;
}

static void update_actions(TlWizard *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  bool has_program = tl_draft_get_activity(self->draft)->program != NULL;
  gtk_widget_action_set_enabled(widget, "wizard.back", self->step != STEP_PROGRAM);
  gtk_widget_action_set_enabled(widget, "wizard.next", has_program && self->step != STEP_REVIEW);
  gtk_widget_action_set_enabled(widget, "wizard.save", has_program);
  gtk_widget_action_set_enabled(widget, "wizard.record", has_program);
  gtk_widget_set_visible(self->back, self->step != STEP_PROGRAM);
  gtk_widget_set_visible(self->next, self->step != STEP_REVIEW);
  gtk_widget_set_visible(self->save, self->step == STEP_REVIEW || self->path != NULL);
}

static void on_step_shown(TlWizard *self) {
  const char *name = gtk_stack_get_visible_child_name(self->stack);
  if (name == NULL || self->draft == NULL)
    return;
  for (self->step = 0; !g_str_equal(name, steps[self->step].name);)
    self->step++;
  AdwBin *holder = holder_of(self, self->step);
  if (adw_bin_get_child(holder) == NULL)
    adw_bin_set_child(holder, tl_wizard_step_new(steps[self->step].get_type(), self->draft));
  update_actions(self);
}

static void show_step(TlWizard *self, Step step) {
  if (is_advanced(step))
    g_object_set(self, "advanced", TRUE, NULL);
  if (step == self->step)
    return;
  gtk_stack_set_visible_child_name(self->stack, steps[step].name);
  gtk_window_set_focus(GTK_WINDOW(self), NULL);
  gtk_widget_child_focus(GTK_WIDGET(holder_of(self, step)), GTK_DIR_TAB_FORWARD);
}

/* Goes to the step that shows the first mistake, if there is one. */
static bool is_sound(TlWizard *self) {
  static const Step step_of[TL_N_ACTIVITY_FIELDS] = {
      [TL_FIELD_LAUNCHER] = STEP_LAUNCH,    [TL_FIELD_INPUT] = STEP_LAUNCH,
      [TL_FIELD_OUTPUT] = STEP_LAUNCH,      [TL_FIELD_ERRORS] = STEP_LAUNCH,
      [TL_FIELD_DURATION] = STEP_RECORDING,
  };
  tl_program_step_split_command(TL_PROGRAM_STEP(adw_bin_get_child(holder_of(self, STEP_PROGRAM))));
  bool typed_well = tl_draft_get_typed_error(self->draft, TL_TYPED_ARGUMENTS) == NULL &&
                    tl_draft_get_typed_error(self->draft, TL_TYPED_ENVIRONMENT) == NULL;
  TlActivityField field = 0;
  while (typed_well && field < TL_N_ACTIVITY_FIELDS &&
         tl_activity_check_field(tl_draft_get_activity(self->draft), field, NULL))
    field++;
  if (field == TL_N_ACTIVITY_FIELDS)
    return true;
  show_step(self, step_of[field]);
  gtk_widget_error_bell(GTK_WIDGET(self));
  return false;
}

static void finish(TlWizard *self, bool record) {
  /* The folder that the wizard showed must hold wherever the window is started next time. */
  g_autoptr(TlActivity) activity = tl_activity_copy(tl_draft_get_activity(self->draft));
  g_autofree char *here = g_get_current_dir();
  g_autofree char *folder =
      g_canonicalize_filename(activity->folder ? activity->folder : ".", here);
  tl_activity_set_text(&activity->folder, folder);
  g_signal_emit_by_name(self, "finished", activity, record);
}

/* A check that says nothing useful will be recorded is read first, on the last step. */
static void record_if_inspected(TlWizard *self) {
  const TlInspection *inspection = tl_draft_get_inspection(self->draft);
  if (!self->record_when_inspected || inspection == NULL)
    return;
  self->record_when_inspected = false;
  const TlCheck *gravest = inspection->checks->len > 0 ? inspection->checks->pdata[0] : NULL;
  if (gravest != NULL && gravest->severity == TL_SEVERITY_ERROR && self->step != STEP_REVIEW)
    show_step(self, STEP_REVIEW);
  else
    finish(self, true);
}

static void on_changed(TlWizard *self) {
  self->record_when_inspected = false;
  update_actions(self);
}

/* A spin button hands over what was typed into it only when it loses the focus. */
static void commit_typing(TlWizard *self) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
  GtkWidget *spin = focus != NULL ? gtk_widget_get_ancestor(focus, GTK_TYPE_SPIN_BUTTON) : NULL;
  if (spin != NULL)
    gtk_spin_button_update(GTK_SPIN_BUTTON(spin));
}

static void record(GtkWidget *widget, const char *action, GVariant *parameter) {
  TlWizard *self = TL_WIZARD(widget);
  commit_typing(self);
  self->record_when_inspected = is_sound(self);
  record_if_inspected(self);
}

static void save(GtkWidget *widget, const char *action, GVariant *parameter) {
  commit_typing(TL_WIZARD(widget));
  if (is_sound(TL_WIZARD(widget)))
    finish(TL_WIZARD(widget), false);
}

static void turn_page(GtkWidget *widget, const char *action, GVariant *parameter) {
  TlWizard *self = TL_WIZARD(widget);
  bool forward = g_str_equal(action, "wizard.next");
  Step step = forward ? self->step + 1 : self->step - 1;
  if (is_advanced(step) && !self->advanced)
    step = forward ? STEP_REVIEW : STEP_PROGRAM;
  if (step != STEP_REVIEW || is_sound(self))
    show_step(self, step);
}

static void show_named(GtkWidget *widget, const char *action, GVariant *parameter) {
  for (Step step = 0; step < N_STEPS; step++)
    if (g_str_equal(steps[step].name, g_variant_get_string(parameter, NULL)))
      show_step(TL_WIZARD(widget), step);
}

static gboolean on_drop(TlWizard *self, const GValue *value) {
  const char *path = g_file_peek_path(g_value_get_object(value));
  if (path == NULL || self->step != STEP_PROGRAM)
    return FALSE;
  tl_activity_set_text(&tl_draft_get_activity(self->draft)->program, path);
  tl_draft_changed(self->draft);
  return TRUE;
}

static bool uses_advanced_steps(const TlActivity *activity) {
  return activity->launcher != NULL || tl_activity_redirects(activity) ||
         activity->modules->len > 0 || activity->level != TL_LEVEL_DEFAULT ||
         activity->start_paused || activity->delay > 0 || activity->duration > 0 ||
         activity->size_limit > 0 || activity->embed_sources;
}

TlWizard *tl_wizard_new(GtkWindow *parent, const TlActivity *activity, const char *path,
                        const char *last_result) {
  TlWizard *self = g_object_new(TL_TYPE_WIZARD, "transient-for", parent, "advanced",
                                uses_advanced_steps(activity), NULL);
  self->path = g_strdup(path);
  gtk_window_set_title(GTK_WINDOW(self), path != NULL ? _("Edit Activity") : _("New Activity"));
  self->draft = tl_draft_new(activity, last_result);
  g_signal_connect_object(self->draft, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->draft, "inspected", G_CALLBACK(record_if_inspected), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  on_step_shown(self);
  gtk_widget_grab_focus(adw_bin_get_child(holder_of(self, STEP_PROGRAM)));
  return self;
}

const char *tl_wizard_get_path(TlWizard *self) {
  return self->path;
}

static void tl_wizard_get_property(GObject *object, unsigned id, GValue *value, GParamSpec *spec) {
  g_value_set_boolean(value, TL_WIZARD(object)->advanced);
}

static void tl_wizard_set_property(GObject *object, unsigned id, const GValue *value,
                                   GParamSpec *spec) {
  TL_WIZARD(object)->advanced = g_value_get_boolean(value);
}

static void tl_wizard_dispose(GObject *object) {
  g_clear_object(&TL_WIZARD(object)->draft);
  g_clear_pointer(&TL_WIZARD(object)->path, g_free);
  G_OBJECT_CLASS(tl_wizard_parent_class)->dispose(object);
}

static void tl_wizard_class_init(TlWizardClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = tl_wizard_get_property;
  object_class->set_property = tl_wizard_set_property;
  object_class->dispose = tl_wizard_dispose;
  g_object_class_install_property(
      object_class, PROP_ADVANCED,
      g_param_spec_boolean("advanced", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_signal_new("finished", TL_TYPE_WIZARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_POINTER, G_TYPE_BOOLEAN);

  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tautline/Tautline/ui/wizard.ui");
  gtk_widget_class_bind_template_child(widget_class, TlWizard, stack);
  gtk_widget_class_bind_template_child(widget_class, TlWizard, next);
  gtk_widget_class_bind_template_child(widget_class, TlWizard, back);
  gtk_widget_class_bind_template_child(widget_class, TlWizard, save);
  gtk_widget_class_bind_template_callback(widget_class, on_step_shown);
  gtk_widget_class_install_property_action(widget_class, "wizard.advanced", "advanced");
  gtk_widget_class_install_action(widget_class, "wizard.back", NULL, turn_page);
  gtk_widget_class_install_action(widget_class, "wizard.next", NULL, turn_page);
  gtk_widget_class_install_action(widget_class, "wizard.show", "s", show_named);
  gtk_widget_class_install_action(widget_class, "wizard.save", NULL, save);
  gtk_widget_class_install_action(widget_class, "wizard.record", NULL, record);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void tl_wizard_init(TlWizard *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
