/* The page shown while a program runs: its figures, its concurrency and its output, with the
 * actions "run.pause" (which also resumes) and "run.stop". */
#pragma once

#include "core/record/recording.h"

#include <adwaita.h>

#define TL_TYPE_RUNNING_PAGE (tl_running_page_get_type())
G_DECLARE_FINAL_TYPE(TlRunningPage, tl_running_page, TL, RUNNING_PAGE, AdwBin)

/* Shows a recording that has just been started from activity, in place of the last. */
void tl_running_page_watch(TlRunningPage *self, TlRecording *recording, const TlActivity *activity);
/* A new widget with the output of the last run, or NULL if there was none. */
GtkWidget *tl_running_page_copy_output(TlRunningPage *self);
