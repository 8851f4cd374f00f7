/* An OpenMP program's regions, threads and scaling. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_regions_page_new(TlViewState *state);
