/* Changes, each with a slider, and what they would gain. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_what_if_page_new(TlViewState *state);
