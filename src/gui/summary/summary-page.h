/* The Summary page: what bounds the run, with figures that each lead to their evidence. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_summary_page_new(TlViewState *state);
