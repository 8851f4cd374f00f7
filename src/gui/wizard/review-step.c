/* The wizard's last step: the checks, and the command that does the same from a shell. */
#include "config.h"

#include "core/record/activity-options.h"
#include "gui/alert.h"
#include "gui/wizard/check-list.h"
#include "gui/wizard/field-row.h"
#include "gui/wizard/wizard-step.h"

#include <glib/gi18n.h>

struct _TlReviewStep {
  TlWizardStep parent_instance;
  TlFieldRow *name;
  TlCheckList *checks;
  GtkLabel *command;
};

G_DEFINE_FINAL_TYPE(TlReviewStep, tl_review_step, TL_TYPE_WIZARD_STEP)

static void copy_command(TlReviewStep *self) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                         gtk_label_get_text(self->command));
  tl_alert_toast(GTK_WIDGET(self), _("Command copied"));
}

static void tl_review_step_refresh(TlWizardStep *step, TlDraft *draft) {
  TlReviewStep *self = TL_REVIEW_STEP(step);
  const TlActivity *activity = tl_draft_get_activity(draft);
  if (activity->program == NULL)
    return;
  g_autofree char *command = tl_activity_options_command_line(activity);
  g_autofree char *shown = g_utf8_make_valid(command, -1);
  gtk_label_set_text(self->command, shown);
  g_autofree char *title = tl_activity_title(activity);
  g_object_set(self->name, "placeholder", title, NULL);
}

static void tl_review_step_bind(TlWizardStep *step, TlDraft *draft) {
  TlReviewStep *self = TL_REVIEW_STEP(step);
  tl_field_row_bind(self->name, draft, &tl_draft_get_activity(draft)->name);
  tl_check_list_watch(self->checks, draft, false);
}

static void tl_review_step_class_init(TlReviewStepClass *class) {
  TL_WIZARD_STEP_CLASS(class)->bind = tl_review_step_bind;
  TL_WIZARD_STEP_CLASS(class)->refresh = tl_review_step_refresh;
  g_type_ensure(TL_TYPE_FIELD_ROW);
  g_type_ensure(TL_TYPE_CHECK_LIST);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/review-step.ui");
  gtk_widget_class_bind_template_child(widget_class, TlReviewStep, name);
  gtk_widget_class_bind_template_child(widget_class, TlReviewStep, checks);
  gtk_widget_class_bind_template_child(widget_class, TlReviewStep, command);
  gtk_widget_class_bind_template_callback(widget_class, copy_command);
}

static void tl_review_step_init(TlReviewStep *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
