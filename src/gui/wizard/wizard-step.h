/* What the wizard's steps have in common: a scrolling page that shows a draft and edits it. */
#pragma once

#include "gui/wizard/draft.h"

#include <adwaita.h>

#define TL_TYPE_WIZARD_STEP (tl_wizard_step_get_type())
G_DECLARE_DERIVABLE_TYPE(TlWizardStep, tl_wizard_step, TL, WIZARD_STEP, AdwPreferencesPage)

struct _TlWizardStepClass {
  AdwPreferencesPageClass parent_class;
  /* Ties the widgets to the draft, once. */
  void (*bind)(TlWizardStep *self, TlDraft *draft);
  /* Optional. Called after bind and after every change. */
  void (*refresh)(TlWizardStep *self, TlDraft *draft);
};

/* type is one of those below. */
GtkWidget *tl_wizard_step_new(GType type, TlDraft *draft);
TlDraft *tl_wizard_step_get_draft(void *step);
TlActivity *tl_wizard_step_get_activity(void *step);

/* Keeps the "active" property of a switch or check button and a flag of the activity the same. */
void tl_wizard_step_bind_flag(TlWizardStep *self, GtkWidget *toggle, bool *flag);

#define TL_TYPE_PROGRAM_STEP (tl_program_step_get_type())
G_DECLARE_FINAL_TYPE(TlProgramStep, tl_program_step, TL, PROGRAM_STEP, TlWizardStep)
#define TL_TYPE_MODULES_STEP (tl_modules_step_get_type())
G_DECLARE_FINAL_TYPE(TlModulesStep, tl_modules_step, TL, MODULES_STEP, TlWizardStep)
#define TL_TYPE_LAUNCH_STEP (tl_launch_step_get_type())
G_DECLARE_FINAL_TYPE(TlLaunchStep, tl_launch_step, TL, LAUNCH_STEP, TlWizardStep)
#define TL_TYPE_RECORDING_STEP (tl_recording_step_get_type())
G_DECLARE_FINAL_TYPE(TlRecordingStep, tl_recording_step, TL, RECORDING_STEP, TlWizardStep)
#define TL_TYPE_REVIEW_STEP (tl_review_step_get_type())
G_DECLARE_FINAL_TYPE(TlReviewStep, tl_review_step, TL, REVIEW_STEP, TlWizardStep)

/* If a whole command was typed as the program, moves all but its first word to the arguments. */
void tl_program_step_split_command(TlProgramStep *self);
