/* The Profile's columns: what each shows of a TlRowItem, and how it sorts. */
#pragma once

#include "core/analysis/profile/profile.h"

#include <gtk/gtk.h>

/* For a view of GtkTreeListRows. A click on a longest wait activates "row.longest-at" with the
 * row's position. */
void tl_columns_add(GtkColumnView *view);
/* Gives them the titles that suit a profile, and hides those that mean nothing in it. */
void tl_columns_adapt(GtkColumnView *view, const TlProfile *profile);

/* The tree row shown at a point of view, or NULL. Not a new reference. */
GtkTreeListRow *tl_columns_row_at(GtkColumnView *view, double x, double y);

/* The row's name and figures as one line, for the clipboard and for screen readers. */
char *tl_columns_describe(const TlProfile *profile, const TlProfileRow *row);
