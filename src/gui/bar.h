/* A stacked bar of time. Hovering a part names and explains it. */
#pragma once

#include "core/analysis/profile/profile.h"

#include <gtk/gtk.h>

#define TL_TYPE_BAR (tl_bar_get_type())
G_DECLARE_FINAL_TYPE(TlBar, tl_bar, TL, BAR, GtkWidget)

/* It grows to the right or upwards. */
GtkWidget *tl_bar_new(GtkOrientation orientation);

/* In each of these, scale is the time that would fill the bar. */

/* By category and class for the critical path, and by state for all threads' time. */
void tl_bar_show_row(TlBar *self, const TlProfileRow *row, TlScope scope, TlTime scale);
void tl_bar_show_category(TlBar *self, const TlProfileRow *row, TlCategory category, TlTime scale);
void tl_bar_show_wait(TlBar *self, TlTime time, TlTime scale);
