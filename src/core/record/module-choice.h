/* Which modules are of interest and at what level, from the defaults and an activity's choices. */
#pragma once

#include "core/model/run.h"
#include "core/record/activity.h"
#include "core/record/settings.h"

/* Whether a path or name, as in TlModuleChoice, stands for the module at path. */
bool tl_module_choice_matches(const char *choice, const char *path);

typedef struct TlModuleChooser TlModuleChooser;

/* Both must outlive the chooser, and stay as they are. */
TlModuleChooser *tl_module_chooser_new(const TlActivity *activity, const TlSettings *settings);
void tl_module_chooser_free(TlModuleChooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlModuleChooser, tl_module_chooser_free)

/* Sets of_interest and level from module->path. program is the executable that loads it. */
void tl_module_chooser_choose(TlModuleChooser *chooser, TlModule *module, const char *program);
/* Whether an executable is the activity's application of interest. */
bool tl_module_chooser_is_application(const TlModuleChooser *chooser, const char *program);
TlLevel tl_module_chooser_highest_level(const TlModuleChooser *chooser);
/* Notes in a run what was chosen but never loaded, and the user's own code at a lowered level. */
void tl_module_chooser_diagnose(const TlModuleChooser *chooser, TlRun *run);
