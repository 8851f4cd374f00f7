/* The pairs of lines behind a bar, weightiest first.
 *
 * Signal "picked" (const TlSitePair *pair). */
#pragma once

#include "core/source/line-pairs.h"

#include <gtk/gtk.h>

#define TL_TYPE_PAIR_LIST (tl_pair_list_get_type())
G_DECLARE_FINAL_TYPE(TlPairList, tl_pair_list, TL, PAIR_LIST, GtkBox)

/* run must outlive it. */
TlPairList *tl_pair_list_new(const TlRun *run);
/* Keeps a reference to an array of TlSitePair, and picks the first. NULL hides the list. */
void tl_pair_list_show(TlPairList *self, GArray *pairs);
