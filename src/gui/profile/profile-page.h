/* The Profile page: the run's time as stacked bars and figures, grouped and filtered. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_profile_page_new(TlViewState *state);
