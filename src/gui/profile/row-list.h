/* A row's children as a list model: searched, sorted, and wrapped in objects only when asked for.
 */
#pragma once

#include "core/analysis/profile/profile.h"

#include <gtk/gtk.h>

#define TL_TYPE_ROW_ITEM (tl_row_item_get_type())
G_DECLARE_FINAL_TYPE(TlRowItem, tl_row_item, TL, ROW_ITEM, GObject)

struct _TlRowItem {
  GObject parent;
  TlProfile *profile;
  const TlProfileRow *row;
  TlTime scale;      /* the time that fills a bar */
  GHashTable *names; /* by row; only in the items that a sorter is given */
};

/* For a sorter, which would otherwise make each name many times. */
const char *tl_row_item_sorting_name(const TlRowItem *item);

#define TL_TYPE_ROW_LIST (tl_row_list_get_type())
G_DECLARE_FINAL_TYPE(TlRowList, tl_row_list, TL, ROW_LIST, GObject)

/* The top rows. sorter compares TlRowItems. With a search text, a row stays if its name holds the
 * text, in any case, or the name of a row above or below it does. */
TlRowList *tl_row_list_new(TlProfile *profile, GtkSorter *sorter, const char *search);
/* The same for the children of a row anywhere below; NULL if it has none. */
TlRowList *tl_row_list_new_below(TlRowList *top, const TlProfileRow *row);

const TlProfileRow *tl_row_list_row(TlRowList *self, guint position);
/* Whether the search found something below the row. */
bool tl_row_list_leads_to_match(TlRowList *self, const TlProfileRow *row);
