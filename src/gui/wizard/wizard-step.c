/* The base of the wizard's steps. */
#include "gui/wizard/wizard-step.h"

typedef struct {
  GtkWidget *toggle;
  bool *flag;
} BoundFlag;

typedef struct {
  TlDraft *draft;
  GArray *flags; /* BoundFlag */
} TlWizardStepPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlWizardStep, tl_wizard_step, ADW_TYPE_PREFERENCES_PAGE)

TlDraft *tl_wizard_step_get_draft(void *step) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(TL_WIZARD_STEP(step));
  return private->draft;
}

TlActivity *tl_wizard_step_get_activity(void *step) {
  return tl_draft_get_activity(tl_wizard_step_get_draft(step));
}

static void on_toggled(TlWizardStep *self, GParamSpec *spec, GtkWidget *toggle) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(self);
  gboolean active = FALSE;
  g_object_get(toggle, "active", &active, NULL);
  for (unsigned i = 0; i < private->flags->len; i++) {
    const BoundFlag *bound = &g_array_index(private->flags, BoundFlag, i);
    if (bound->toggle == toggle && *bound->flag != active) {
      *bound->flag = active;
      tl_draft_changed(private->draft);
    }
  }
}

void tl_wizard_step_bind_flag(TlWizardStep *self, GtkWidget *toggle, bool *flag) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(self);
  g_array_append_vals(private->flags, &(BoundFlag){toggle, flag}, 1);
  g_signal_connect_swapped(toggle, "notify::active", G_CALLBACK(on_toggled), self);
}

static void refresh(TlWizardStep *self) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(self);
  for (unsigned i = 0; i < private->flags->len; i++) {
    const BoundFlag *bound = &g_array_index(private->flags, BoundFlag, i);
    g_object_set(bound->toggle, "active", *bound->flag, NULL);
  }
  if (TL_WIZARD_STEP_GET_CLASS(self)->refresh != NULL)
    TL_WIZARD_STEP_GET_CLASS(self)->refresh(self, private->draft);
}

GtkWidget *tl_wizard_step_new(GType type, TlDraft *draft) {
  TlWizardStep *self = g_object_new(type, NULL);
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(self);
  private->draft = g_object_ref(draft);
  TL_WIZARD_STEP_GET_CLASS(self)->bind(self, draft);
  g_signal_connect_object(draft, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  refresh(self);
  return GTK_WIDGET(self);
}

static void tl_wizard_step_finalize(GObject *object) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(TL_WIZARD_STEP(object));
  g_object_unref(private->draft);
  g_array_unref(private->flags);
  G_OBJECT_CLASS(tl_wizard_step_parent_class)->finalize(object);
}

static void tl_wizard_step_class_init(TlWizardStepClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_wizard_step_finalize;
}

static void tl_wizard_step_init(TlWizardStep *self) {
  TlWizardStepPrivate *private = tl_wizard_step_get_instance_private(self);
  gtk_widget_add_css_class(GTK_WIDGET(self), "wizard-step");
  private->flags = g_array_new(FALSE, FALSE, sizeof(BoundFlag));
}
