/* Creation Source View and Transition Source View, of whatever the view state asks for. Until it
 * asks for something, the weightiest transitions of the run. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

#define TL_TYPE_SOURCE_PAGE (tl_source_page_get_type())
G_DECLARE_FINAL_TYPE(TlSourcePage, tl_source_page, TL, SOURCE_PAGE, GtkBox)

GtkWidget *tl_source_page_new(TlViewState *state);
