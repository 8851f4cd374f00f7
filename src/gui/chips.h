/* A chip for each thing that narrows or alters a page's numbers. Clicking one removes it. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

/* Shows those of TL_CHANGED_RANGE, TL_CHANGED_CPUS and TL_CHANGED_FILTERS that are in shown, and
 * hides itself when it has no chip. */
GtkWidget *tl_chips_new(TlViewState *state, TlChanges shown);
