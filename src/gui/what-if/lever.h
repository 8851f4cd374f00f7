/* One change, as a row with a slider. */
#pragma once

#include "core/analysis/replay/change.h"
#include "gui/selection.h"

#include <gtk/gtk.h>

/* The changes that make sense for a selection, with an amount of 1. */
GArray *tl_lever_changes_for(const TlRun *run, const TlSelection *selection);

/* moved(data) is called whenever it is moved. It starts where it changes nothing. */
GtkWidget *tl_lever_new(const TlRun *run, TlChange change, GCallback moved, void *data);
bool tl_lever_is_for(GtkWidget *lever, const TlChange *change);
/* False while it changes nothing. */
bool tl_lever_read(GtkWidget *lever, TlChange *change);
