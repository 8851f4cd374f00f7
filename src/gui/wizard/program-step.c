/* The wizard's first step, and the only one that most activities need. */
#include "config.h"

#include "core/record/shell-words.h"
#include "core/record/wrapper-script.h"
#include "gui/wizard/check-list.h"
#include "gui/wizard/field-row.h"
#include "gui/wizard/script-editor.h"
#include "gui/wizard/typed-redirections.h"
#include "gui/wizard/wizard-step.h"

#include <glib/gi18n.h>

struct _TlProgramStep {
  TlWizardStep parent_instance;
  TlFieldRow *program;
  TlFieldRow *arguments;
  TlFieldRow *folder;
  TlFieldRow *environment;
  AdwComboRow *analysis;
  TlCheckList *checks;
};

G_DEFINE_FINAL_TYPE(TlProgramStep, tl_program_step, TL_TYPE_WIZARD_STEP)

/* The first word of the program, if that can be found and the whole cannot. */
static char *program_in_command(const TlActivity *activity) {
  const char *blank = activity->program != NULL ? strchr(activity->program, ' ') : NULL;
  if (blank == NULL)
    return NULL;
  g_autofree char *first = g_strndup(activity->program, (size_t)(blank - activity->program));
  g_autofree char *whole_found = tl_activity_find(activity, activity->program);
  g_autofree char *first_found = tl_activity_find(activity, first);
  bool command = whole_found == NULL && first_found != NULL &&
                 g_file_test(first_found, G_FILE_TEST_IS_REGULAR);
  return command ? g_steal_pointer(&first) : NULL;
}

void tl_program_step_split_command(TlProgramStep *self) {
  TlDraft *draft = tl_wizard_step_get_draft(self);
  TlActivity *activity = tl_draft_get_activity(draft);
  g_autofree char *program = program_in_command(activity);
  if (program == NULL)
    return;
  g_autofree char *arguments = g_strjoin(" ", activity->program + strlen(program),
                                         tl_draft_get_typed(draft, TL_TYPED_ARGUMENTS), NULL);
  tl_activity_set_text(&activity->program, program);
  tl_draft_set_typed(draft, TL_TYPED_ARGUMENTS, g_strstrip(arguments));
  gtk_widget_grab_focus(GTK_WIDGET(self->arguments));
}

static void on_script_saved(TlProgramStep *self, const char *path) {
  tl_draft_use_script(tl_wizard_step_get_draft(self), path);
  tl_draft_set_typed(tl_wizard_step_get_draft(self), TL_TYPED_ARGUMENTS, "");
  gtk_widget_activate_action(GTK_WIDGET(self), "wizard.show", "s", "launch");
}

static void make_wrapper(TlProgramStep *self) {
  TlDraft *draft = tl_wizard_step_get_draft(self);
  TlActivity *activity = tl_draft_get_activity(draft);
  const char *typed = tl_draft_get_typed(draft, TL_TYPED_ARGUMENTS);
  g_autofree char *rest = tl_typed_redirections_take(typed, activity);
  if (rest != NULL) {
    tl_draft_set_typed(draft, TL_TYPED_ARGUMENTS, rest);
    gtk_widget_activate_action(GTK_WIDGET(self), "wizard.show", "s", "launch");
    return;
  }
  g_autofree char *script = tl_wrapper_script_for_typed(activity, typed);
  TlScriptEditor *editor = tl_script_editor_show(GTK_WIDGET(self), activity, script, NULL);
  g_signal_connect_object(editor, "saved", G_CALLBACK(on_script_saved), self, G_CONNECT_SWAPPED);
}

static void on_words_edited(TlProgramStep *self, TlFieldRow *field) {
  TlTyped which = field == self->arguments ? TL_TYPED_ARGUMENTS : TL_TYPED_ENVIRONMENT;
  tl_draft_set_typed(tl_wizard_step_get_draft(self), which, tl_field_row_get_value(field));
}

static void on_analysis_selected(TlProgramStep *self) {
  tl_wizard_step_get_activity(self)->analysis = adw_combo_row_get_selected(self->analysis);
  tl_draft_changed(tl_wizard_step_get_draft(self));
}

static void check_program(TlProgramStep *self, const TlActivity *activity) {
  g_autofree char *in_command = program_in_command(activity);
  if (in_command != NULL)
    tl_field_row_set_mistake(self->program, _("This is a program followed by its arguments."),
                             _("_Move to Arguments"));
  else if (activity->program == NULL) /* not yet typed, which is no mistake */
    tl_field_row_set_mistake(self->program, NULL, NULL);
  else
    tl_field_row_check(self->program, activity, TL_FIELD_PROGRAM);
}

static void tl_program_step_refresh(TlWizardStep *step, TlDraft *draft) {
  TlProgramStep *self = TL_PROGRAM_STEP(step);
  const TlActivity *activity = tl_draft_get_activity(draft);
  check_program(self, activity);
  tl_field_row_check(self->folder, activity, TL_FIELD_FOLDER);

  tl_field_row_set_value(self->arguments, tl_draft_get_typed(draft, TL_TYPED_ARGUMENTS));
  const GError *error = tl_draft_get_typed_error(draft, TL_TYPED_ARGUMENTS);
  if (g_error_matches(error, TL_SHELL_WORDS_ERROR, TL_SHELL_WORDS_ERROR_OPERATOR))
    tl_field_row_set_mistake(self->arguments, _("Redirections and pipes need a wrapper script."),
                             activity->program != NULL ? _("Make the _Wrapper") : NULL);
  else
    tl_field_row_set_mistake(self->arguments, error != NULL ? error->message : NULL, NULL);

  tl_field_row_set_value(self->environment, tl_draft_get_typed(draft, TL_TYPED_ENVIRONMENT));
  error = tl_draft_get_typed_error(draft, TL_TYPED_ENVIRONMENT);
  if (error != NULL)
    tl_field_row_set_mistake(self->environment, error->message, NULL);
  else
    tl_field_row_check(self->environment, activity, TL_FIELD_ENVIRONMENT);
}

static void tl_program_step_bind(TlWizardStep *step, TlDraft *draft) {
  TlProgramStep *self = TL_PROGRAM_STEP(step);
  TlActivity *activity = tl_draft_get_activity(draft);
  tl_field_row_bind(self->program, draft, &activity->program);
  tl_field_row_bind(self->folder, draft, &activity->folder);
  g_autofree char *here = g_get_current_dir();
  g_autofree char *shown = g_filename_display_name(here);
  g_object_set(self->folder, "placeholder", shown, NULL);
  adw_combo_row_set_selected(self->analysis, activity->analysis);
  tl_check_list_watch(self->checks, draft, true);
}

static gboolean tl_program_step_grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_PROGRAM_STEP(widget)->program));
}

static void tl_program_step_class_init(TlProgramStepClass *class) {
  GTK_WIDGET_CLASS(class)->grab_focus = tl_program_step_grab_focus;
  TL_WIZARD_STEP_CLASS(class)->bind = tl_program_step_bind;
  TL_WIZARD_STEP_CLASS(class)->refresh = tl_program_step_refresh;
  g_type_ensure(TL_TYPE_FIELD_ROW);
  g_type_ensure(TL_TYPE_CHECK_LIST);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/program-step.ui");
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, program);
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, arguments);
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, folder);
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, environment);
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, analysis);
  gtk_widget_class_bind_template_child(widget_class, TlProgramStep, checks);
  gtk_widget_class_bind_template_callback(widget_class, tl_program_step_split_command);
  gtk_widget_class_bind_template_callback(widget_class, make_wrapper);
  gtk_widget_class_bind_template_callback(widget_class, on_words_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_analysis_selected);
}

static void tl_program_step_init(TlProgramStep *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
