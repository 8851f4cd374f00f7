/* The step for when to record, for how long, and what goes into the result. */
#include "gui/wizard/wizard-step.h"

#include "core/record/activity-check.h"

#include <math.h>

#define MEGABYTE 1e6

struct _TlRecordingStep {
  TlWizardStep parent_instance;
  GtkWidget *start_paused;
  GtkSpinButton *delay, *duration, *keep_last, *snapshot_over, *sample_period;
  GtkLabel *mistake;
  GtkSpinButton *size_limit;
  GtkWidget *embed_sources;
};

G_DEFINE_FINAL_TYPE(TlRecordingStep, tl_recording_step, TL_TYPE_WIZARD_STEP)

typedef struct {
  int64_t *number;
  double unit;
} Binding;

static void on_number_changed(TlRecordingStep *self, GtkSpinButton *spin) {
  const Binding *binding = g_object_get_data(G_OBJECT(spin), "binding");
  *binding->number = llround(gtk_spin_button_get_value(spin) * binding->unit);
  tl_draft_changed(tl_wizard_step_get_draft(self));
}

/* Connects afterwards, so that a number finer than the button shows is kept until it is edited. */
static void bind_number(TlRecordingStep *self, GtkSpinButton *spin, Binding binding) {
  gtk_spin_button_set_value(spin, (double)*binding.number / binding.unit);
  g_object_set_data_full(G_OBJECT(spin), "binding", g_memdup2(&binding, sizeof binding), g_free);
  g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_number_changed), self);
}

static void tl_recording_step_refresh(TlWizardStep *step, TlDraft *draft) {
  GtkLabel *mistake = TL_RECORDING_STEP(step)->mistake;
  g_autoptr(GError) error = NULL;
  bool right = tl_activity_check_field(tl_draft_get_activity(draft), TL_FIELD_DURATION, &error);
  gtk_label_set_text(mistake, right ? "" : error->message);
  gtk_widget_set_visible(GTK_WIDGET(mistake), !right);
}

static void tl_recording_step_bind(TlWizardStep *step, TlDraft *draft) {
  TlRecordingStep *self = TL_RECORDING_STEP(step);
  TlActivity *activity = tl_draft_get_activity(draft);
  tl_wizard_step_bind_flag(step, self->start_paused, &activity->start_paused);
  tl_wizard_step_bind_flag(step, self->embed_sources, &activity->embed_sources);
  bind_number(self, self->delay, (Binding){&activity->delay, TL_SECOND});
  bind_number(self, self->duration, (Binding){&activity->duration, TL_SECOND});
  bind_number(self, self->keep_last, (Binding){&activity->keep_last, TL_SECOND});
  bind_number(self, self->snapshot_over, (Binding){&activity->snapshot_over, TL_MILLISECOND});
  bind_number(self, self->sample_period, (Binding){&activity->sample_period, TL_MILLISECOND});
  bind_number(self, self->size_limit, (Binding){(int64_t *)&activity->size_limit, MEGABYTE});
}

static void tl_recording_step_class_init(TlRecordingStepClass *class) {
  TL_WIZARD_STEP_CLASS(class)->bind = tl_recording_step_bind;
  TL_WIZARD_STEP_CLASS(class)->refresh = tl_recording_step_refresh;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/recording-step.ui");
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, start_paused);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, delay);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, duration);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, keep_last);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, snapshot_over);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, sample_period);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, mistake);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, size_limit);
  gtk_widget_class_bind_template_child(widget_class, TlRecordingStep, embed_sources);
}

static void tl_recording_step_init(TlRecordingStep *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
