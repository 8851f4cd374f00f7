/* Context menus that open the same way, and offer the same source views, in every view. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

/* x and y are in widget. They are negative for the Menu key and Shift+F10, which mean the item that
 * is selected. */
typedef void (*TlMenuWanted)(GtkWidget *widget, double x, double y, void *data);

/* Calls wanted on a right click, a long press or those keys. */
void tl_context_menu_attach(GtkWidget *widget, TlMenuWanted wanted, void *data);

/* Pops up a menu for the state's selection, so select first. It starts with Transition Source View
 * and Creation Source View, each greyed out over its reason where it is not possible, and, except
 * on that page, Show in Timeline. The sections of own follow, whose actions are looked up from
 * widget. Negative x and y point at widget as a whole.
 *
 * widget is the menu's parent meanwhile, so it needs a layout manager, as any GtkBox has. */
void tl_context_menu_show(GtkWidget *widget, TlViewState *state, GMenuModel *own, double x,
                          double y);
