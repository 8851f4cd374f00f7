/* A top-down profile as nested bars, callers above their callees. A click shows a function's line.
 */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_flame_graph_new(TlViewState *state);
/* It hides itself unless the profile is by call stack. */
void tl_flame_graph_show(GtkWidget *graph, TlProfile *profile);
