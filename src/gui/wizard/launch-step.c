/* The step for the application to launch, the three streams and the script that joins them. */
#include "config.h"

#include "core/record/wrapper-script.h"
#include "core/symbols/regular-file.h"
#include "gui/wizard/field-row.h"
#include "gui/wizard/script-editor.h"
#include "gui/wizard/wizard-step.h"

#include <glib/gi18n.h>

/* Anything longer is a program of its own, and belongs in the user's editor. */
#define LONGEST_SCRIPT (16 * 1024)

struct _TlLaunchStep {
  TlWizardStep parent_instance;
  TlFieldRow *launcher;
  GtkWidget *interest_row;
  GtkWidget *launcher_of_interest;
  TlFieldRow *input;
  TlFieldRow *output;
  TlFieldRow *errors;
  GtkWidget *append_output;
  GtkWidget *append_errors;
  GtkWidget *errors_to_output;
  AdwPreferencesGroup *script_group;
  GtkLabel *script;
};

G_DEFINE_FINAL_TYPE(TlLaunchStep, tl_launch_step, TL_TYPE_WIZARD_STEP)

static char *read_script(const char *path) {
  g_autoptr(GBytes) bytes = path != NULL ? tl_regular_file_read(path, LONGEST_SCRIPT) : NULL;
  size_t length = 0;
  const char *text = bytes != NULL ? g_bytes_get_data(bytes, &length) : NULL;
  return text != NULL && memchr(text, '\0', length) == NULL ? g_strndup(text, length) : NULL;
}

/* The script that the activity is started through, if any, and its file unless it is generated. */
static char *current_script(const TlActivity *activity, char **path) {
  if (tl_activity_redirects(activity))
    return activity->program != NULL ? tl_wrapper_script_for_activity(activity) : NULL;
  *path = activity->launcher != NULL ? tl_activity_find(activity, activity->launcher) : NULL;
  return read_script(*path);
}

static void edit_script(TlLaunchStep *self) {
  const TlActivity *activity = tl_wizard_step_get_activity(self);
  g_autofree char *path = NULL;
  g_autofree char *script = current_script(activity, &path);
  if (script == NULL) /* removed since it was shown */
    return;
  TlScriptEditor *editor = tl_script_editor_show(GTK_WIDGET(self), activity, script, path);
  g_signal_connect_object(editor, "saved", G_CALLBACK(tl_draft_use_script),
                          tl_wizard_step_get_draft(self), G_CONNECT_SWAPPED);
}

static void show_script(TlLaunchStep *self, const TlActivity *activity) {
  g_autofree char *path = NULL;
  g_autofree char *script = current_script(activity, &path);
  gtk_widget_set_visible(GTK_WIDGET(self->script_group), script != NULL);
  g_autofree char *shown = g_utf8_make_valid(script != NULL ? script : "", -1);
  gtk_label_set_text(self->script, g_strchomp(shown));
  adw_preferences_group_set_title(self->script_group, path != NULL ? _("Wrapper Script")
                                                                   : _("Generated Wrapper Script"));
}

static void tl_launch_step_refresh(TlWizardStep *step, TlDraft *draft) {
  TlLaunchStep *self = TL_LAUNCH_STEP(step);
  const TlActivity *activity = tl_draft_get_activity(draft);
  tl_field_row_check(self->launcher, activity, TL_FIELD_LAUNCHER);
  tl_field_row_check(self->input, activity, TL_FIELD_INPUT);
  tl_field_row_check(self->output, activity, TL_FIELD_OUTPUT);
  tl_field_row_check(self->errors, activity, TL_FIELD_ERRORS);
  gtk_widget_set_visible(self->interest_row, activity->launcher != NULL);
  gtk_widget_set_sensitive(self->append_output, activity->output != NULL);
  gtk_widget_set_sensitive(self->append_errors, activity->errors != NULL);
  /* Either can always be undone, but the second cannot be added to the first. */
  gtk_widget_set_sensitive(GTK_WIDGET(self->errors),
                           !activity->errors_to_output || activity->errors != NULL);
  gtk_widget_set_sensitive(self->errors_to_output,
                           activity->errors_to_output || activity->errors == NULL);
  show_script(self, activity);
}

static void tl_launch_step_bind(TlWizardStep *step, TlDraft *draft) {
  TlLaunchStep *self = TL_LAUNCH_STEP(step);
  TlActivity *activity = tl_draft_get_activity(draft);
  tl_field_row_bind(self->launcher, draft, &activity->launcher);
  tl_field_row_bind(self->input, draft, &activity->input);
  tl_field_row_bind(self->output, draft, &activity->output);
  tl_field_row_bind(self->errors, draft, &activity->errors);
  tl_wizard_step_bind_flag(step, self->launcher_of_interest, &activity->launcher_of_interest);
  tl_wizard_step_bind_flag(step, self->append_output, &activity->append_output);
  tl_wizard_step_bind_flag(step, self->append_errors, &activity->append_errors);
  tl_wizard_step_bind_flag(step, self->errors_to_output, &activity->errors_to_output);
}

static void tl_launch_step_class_init(TlLaunchStepClass *class) {
  TL_WIZARD_STEP_CLASS(class)->bind = tl_launch_step_bind;
  TL_WIZARD_STEP_CLASS(class)->refresh = tl_launch_step_refresh;
  g_type_ensure(TL_TYPE_FIELD_ROW);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/launch-step.ui");
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, launcher);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, interest_row);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, launcher_of_interest);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, input);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, output);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, errors);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, append_output);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, append_errors);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, errors_to_output);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, script_group);
  gtk_widget_class_bind_template_child(widget_class, TlLaunchStep, script);
  gtk_widget_class_bind_template_callback(widget_class, edit_script);
}

static void tl_launch_step_init(TlLaunchStep *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
