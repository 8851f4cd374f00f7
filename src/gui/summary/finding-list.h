/* A run's findings, each leading to its line and to What If. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

/* Otherwise GTK measures a text with one letter on each line, which is slow. */
#define TL_NARROWEST_PARAGRAPH 30

GtkWidget *tl_finding_list_new(TlViewState *state);
