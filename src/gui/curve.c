#include "config.h"

#include "gui/curve.h"

#include "gui/palette.h"

#include <glib/gi18n.h>

#define LEFT 44
#define RIGHT 20
#define TOP 30
#define BOTTOM 26

typedef struct {
  GtkWidget *widget;
  cairo_t *cr;
  const TlSheet *sheet;
  int width, height;
  double octaves;
} Plot;

/* align is how much of the text lies left of x. Returns its width. */
static int write_text(const Plot *plot, const char *text, double x, double y, double align,
                      const GdkRGBA *color) {
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(plot->widget, text);
  int width, height;
  pango_layout_get_pixel_size(layout, &width, &height);
  gdk_cairo_set_source_rgba(plot->cr, color);
  cairo_move_to(plot->cr, x - align * width, y - height / 2.0);
  pango_cairo_show_layout(plot->cr, layout);
  cairo_new_path(plot->cr);
  return width;
}

static double x_of(const Plot *plot, guint row) {
  return LEFT + (double)(plot->width - LEFT - RIGHT) * row / MAX(plot->sheet->links->len - 1, 1);
}

static double y_of(const Plot *plot, double speedup) {
  return plot->height - BOTTOM -
         (plot->height - BOTTOM - TOP) * log2(MAX(speedup, 1)) / plot->octaves;
}

static void draw_axes(const Plot *plot, const TlPalette *palette) {
  char text[32];
  for (int octave = 0; octave <= (int)plot->octaves; octave++) {
    double y = y_of(plot, 1 << octave);
    gdk_cairo_set_source_rgba(plot->cr, &palette->grid);
    cairo_rectangle(plot->cr, LEFT, floor(y), plot->width - LEFT - RIGHT, 1);
    cairo_fill(plot->cr);
    g_snprintf(text, sizeof text, "%d×", 1 << octave);
    write_text(plot, text, LEFT - 8, y, 1, &palette->dim_text);
  }
  for (guint row = 0; row < plot->sheet->links->len; row++) {
    g_snprintf(text, sizeof text, "%d", (int)tl_sheet_row(plot->sheet, row)->integer);
    write_text(plot, text, x_of(plot, row), plot->height - BOTTOM / 2.0 + 2, 0.5,
               &palette->dim_text);
  }
}

static void draw_line(const Plot *plot, guint column, const GdkRGBA *color, bool dashed,
                      double *key_x) {
  cairo_t *cr = plot->cr;
  gdk_cairo_set_source_rgba(cr, color);
  cairo_set_dash(cr, (double[]){5, 4}, dashed ? 2 : 0, 0);
  for (guint row = 0; row < plot->sheet->links->len; row++)
    cairo_line_to(cr, x_of(plot, row), y_of(plot, tl_sheet_row(plot->sheet, row)[column].real));
  cairo_move_to(cr, *key_x, 10);
  cairo_rel_line_to(cr, 22, 0);
  cairo_stroke(cr);
  for (guint row = 0; row < plot->sheet->links->len; row++) {
    cairo_arc(cr, x_of(plot, row), y_of(plot, tl_sheet_row(plot->sheet, row)[column].real), 3, 0,
              2 * G_PI);
    cairo_fill(cr);
  }
  *key_x += 46 + write_text(plot, g_array_index(plot->sheet->columns, TlColumn, column).title,
                            *key_x + 28, 10, 0, &tl_palette_get()->text);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
  const TlSheet *sheet = data;
  const TlPalette *palette = tl_palette_get();
  Plot plot = {GTK_WIDGET(area), cr, sheet, width, height, 1};
  for (guint i = 0; i < sheet->cells->len; i++)
    if (g_array_index(sheet->cells, TlCell, i).type == TL_CELL_REAL)
      plot.octaves =
          CLAMP(ceil(log2(g_array_index(sheet->cells, TlCell, i).real) + 0.02), plot.octaves, 16);
  draw_axes(&plot, palette);
  double key_x = LEFT;
  for (guint column = 1; column < sheet->columns->len && sheet->links->len; column++) {
    const TlCell *last = &tl_sheet_row(sheet, sheet->links->len - 1)[column];
    if (last->type == TL_CELL_REAL) {
      draw_line(&plot, column,
                &palette->classes[column == 1 ? TL_CLASS_SERIAL : TL_CLASS_PARALLEL].color,
                column > 1, &key_x);
    } else if (last->type == TL_CELL_TEXT) {
      g_autofree char *cap = g_strdup_printf(_("Capped by %s"), last->text);
      write_text(&plot, cap, width - RIGHT, 10, 1, &palette->text);
    }
  }
}

GtkWidget *tl_curve_new(TlSheet *sheet) {
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 230, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_IMG, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(area), GTK_ACCESSIBLE_PROPERTY_LABEL, sheet->title,
                                 -1);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, sheet,
                                 (GDestroyNotify)tl_sheet_free);
  tl_palette_watch(area);
  return area;
}
