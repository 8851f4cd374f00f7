/* Requests and frames: how long they take, and what makes the slow ones slow. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

GtkWidget *tl_spans_page_new(TlViewState *state);
