/* Speed-up against processors, both on logarithmic scales. */
#pragma once

#include "core/report/sheet.h"

#include <gtk/gtk.h>

/* Takes a sheet whose first column is processors, in powers of two. Each column of ratios is a
 * line, and a column of text says what bounds the run there. */
GtkWidget *tl_curve_new(TlSheet *sheet);
