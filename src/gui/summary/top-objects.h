/* The objects that matter most, each with its impact beside its total wait. */
#pragma once

#include "core/report/summary.h"
#include "gui/view-state.h"

#include <gtk/gtk.h>

/* The summary and the state must outlive the widget. */
GtkWidget *tl_top_objects_new(const TlSummary *summary, TlViewState *state);
