/* Other results beside the one that is open. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

/* Asks for a result, and shows the two in a window that can take more. name is the open one's. */
void tl_comparison_window_ask(GtkWidget *asker, TlViewState *state, const char *name);
