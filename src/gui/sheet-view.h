/* A sheet under its title: a row for each of its rows, with a bar for its parts. A row that leads
 * somewhere can be clicked. */
#pragma once

#include "core/report/sheet.h"
#include "gui/view-state.h"

#include <gtk/gtk.h>

/* Takes sheet. */
GtkWidget *tl_sheet_view_new(TlSheet *sheet, TlViewState *state);
/* A card under a heading, as the Summary has them. */
GtkWidget *tl_sheet_view_section(const char *title, GtkWidget *content);
/* A page that scrolls, for such sections. Returns the box to put them in. */
GtkBox *tl_sheet_view_fill_page(GtkWidget *page);
void tl_sheet_view_empty_page(GtkBox *box);
/* A row's source line, or for a span its critical path on the timeline. */
void tl_sheet_view_follow(TlViewState *state, TlSheetLink link);
