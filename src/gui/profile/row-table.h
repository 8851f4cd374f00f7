/* A profile's rows as a tree with columns. It remembers which rows are open and which is selected,
 * across sorting, searching and new numbers. */
#pragma once

#include "core/analysis/profile/profile.h"

#include <gtk/gtk.h>

/* Its signals have no arguments: "selected" when the user picks a row, and "activated" for a double
 * click or Enter. */
#define TL_TYPE_ROW_TABLE (tl_row_table_get_type())
G_DECLARE_FINAL_TYPE(TlRowTable, tl_row_table, TL, ROW_TABLE, GtkBox)

/* Takes the profile. */
void tl_row_table_show(TlRowTable *self, TlProfile *profile);
void tl_row_table_search(TlRowTable *self, const char *text);

/* Each is NULL if there is none. */
const TlProfile *tl_row_table_profile(TlRowTable *self);
const TlProfileRow *tl_row_table_selected(TlRowTable *self);
bool tl_row_table_is_empty(TlRowTable *self);

void tl_row_table_select(TlRowTable *self, guint position);
/* False if no row is at that point. */
bool tl_row_table_select_at(TlRowTable *self, double x, double y);
/* Opens the selected row if it is closed, and closes it if it is open. */
void tl_row_table_toggle(TlRowTable *self);
