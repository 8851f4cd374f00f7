/* Saves a view as PNG or SVG. Any widget can be saved as it is shown, so a page need do nothing. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Has only part, one of page's descendants, saved for it: the chart without its toolbar. What
 * part draws with cairo paths stays vectors in SVG. */
void tl_picture_offer(GtkWidget *page, GtkWidget *part);

/* Draws widget in its own coordinates. */
typedef void (*TlPictureDraw)(GtkWidget *widget, cairo_t *cr);
/* The same for a part that shows itself as a bitmap: draw gives the vectors for SVG. */
void tl_picture_offer_drawing(GtkWidget *page, GtkWidget *part, TlPictureDraw draw);

/* Writes SVG if path ends in ".svg", and else PNG. page must be on screen. */
bool tl_picture_save(GtkWidget *page, const char *path, GError **error);
