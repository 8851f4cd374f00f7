/* A run's findings, each leading to its line and to What If. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_finding_list_new(TlViewState *state);
