/* Replays a widget's render nodes on a cairo surface. */
#include "config.h"

#include "gui/picture.h"

#include "gui/palette.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>

#define OFFER_KEY "tl-picture-offer"

typedef struct {
  GtkWidget *part;
  TlPictureDraw draw;
} Offer;

void tl_picture_offer_drawing(GtkWidget *page, GtkWidget *part, TlPictureDraw draw) {
  g_object_set_data_full(G_OBJECT(page), OFFER_KEY, g_memdup2(&(Offer){part, draw}, sizeof(Offer)),
                         g_free);
}

void tl_picture_offer(GtkWidget *page, GtkWidget *part) {
  tl_picture_offer_drawing(page, part, NULL);
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static void replay(GtkWidget *widget, cairo_t *cr) {
  int width = gtk_widget_get_allocated_width(widget);
  int height = gtk_widget_get_allocated_height(widget);
  g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  gtk_snapshot_append_color(snapshot, &tl_palette_get()->background,
                            &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
  gdk_paintable_snapshot(paintable, snapshot, width, height);
  g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
  gsk_render_node_draw(node, cr);
}

static void paint(GtkWidget *widget, TlPictureDraw draw, cairo_surface_t *surface) {
  cairo_t *cr = cairo_create(surface);
  draw(widget, cr);
  cairo_destroy(cr);
}

bool tl_picture_save(GtkWidget *page, const char *path, GError **error) {
  const Offer *offer = g_object_get_data(G_OBJECT(page), OFFER_KEY);
  GtkWidget *widget = offer ? offer->part : page;
  int width = gtk_widget_get_allocated_width(widget);
  int height = gtk_widget_get_allocated_height(widget);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autofree char *lower = g_ascii_strdown(path, -1);
  cairo_surface_t *surface;
  cairo_status_t status;
  if (g_str_has_suffix(lower, ".svg")) {
    surface = cairo_svg_surface_create_for_stream(collect, bytes, width, height);
    paint(widget, offer && offer->draw ? offer->draw : replay, surface);
    cairo_surface_finish(surface);
    status = cairo_surface_status(surface);
  } else {
    int scale = gtk_widget_get_scale_factor(widget);
    surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * scale, height * scale);
    cairo_surface_set_device_scale(surface, scale, scale);
    paint(widget, replay, surface);
    status = cairo_surface_write_to_png_stream(surface, collect, bytes);
  }
  cairo_surface_destroy(surface);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("The view could not be drawn: %s"),
                cairo_status_to_string(status));
    return false;
  }
  return g_file_set_contents(path, (const char *)bytes->data, bytes->len, error);
}
