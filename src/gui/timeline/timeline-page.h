/* The Timeline: what each thread or object did at every instant, and where the critical path ran.
 */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_timeline_page_new(TlViewState *state);
