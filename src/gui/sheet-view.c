#include "config.h"

#include "gui/sheet-view.h"

#include "gui/palette.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MOST_ROWS 150

typedef struct {
  const TlSheet *sheet;
  TlViewState *state;
  guint row;
  double scale;
} Row;

static const TlPaint *paint_of(guint part) {
  const TlPalette *palette = tl_palette_get();
  const TlPaint *paints[] = {&palette->classes[TL_CLASS_PARALLEL],
                             &palette->path[TL_CLASS_PARALLEL][TL_CATEGORY_BLOCKING],
                             &palette->classes[TL_CLASS_SERIAL],
                             &palette->classes[TL_CLASS_UNDER_SUBSCRIBED],
                             &palette->classes[TL_CLASS_OVER_SUBSCRIBED],
                             &palette->path[TL_CLASS_UNDER_SUBSCRIBED][TL_CATEGORY_OVERHEAD],
                             &palette->classes[TL_CLASS_IDLE],
                             &palette->path[TL_CLASS_IDLE][TL_CATEGORY_OVERHEAD]};
  return paints[part % G_N_ELEMENTS(paints)];
}

static const char *title_of(const TlSheet *sheet, guint column) {
  return g_array_index(sheet->columns, TlColumn, column).title;
}

static char *text_of(const TlCell *cell) {
  switch (cell->type) {
  case TL_CELL_INTEGER:
    return g_strdup_printf("%'" G_GINT64_FORMAT, cell->integer);
  case TL_CELL_REAL:
    return g_strdup_printf("%.2f", cell->real);
  case TL_CELL_TEXT:
    return g_utf8_make_valid(cell->text, -1);
  case TL_CELL_TIME:
    return tl_time_format(cell->integer);
  case TL_CELL_SHARE:
    return g_strdup_printf(_("%+.1f%%"), 100 * cell->real);
  default:
    return g_strdup("");
  }
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
  const Row *row = data;
  const TlCell *parts = tl_sheet_row(row->sheet, row->row) + row->sheet->first_part;
  double x = 0;
  for (guint i = 0; i < row->sheet->n_parts; i++) {
    double length = width * (double)parts[i].integer / row->scale;
    cairo_set_source(cr, paint_of(i)->pattern);
    cairo_rectangle(cr, x, 0, row->sheet->n_parts == 1 ? MAX(length, 2) : length, height);
    cairo_fill(cr);
    x += length;
  }
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *part) {
  cairo_set_source(cr, paint_of(GPOINTER_TO_UINT(part))->pattern);
  cairo_paint(cr);
}

static GtkWidget *make_drawing(int width, GtkDrawingAreaDrawFunc draw, void *data,
                               GDestroyNotify free) {
  GtkWidget *area =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", 14, "valign",
                   GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, data, free);
  tl_palette_watch(area);
  return area;
}

static GtkWidget *make_bar(const Row *row) {
  const TlSheet *sheet = row->sheet;
  g_autoptr(GString) figures = g_string_new(NULL);
  for (guint i = sheet->first_part; i < sheet->first_part + sheet->n_parts; i++) {
    g_autofree char *figure = text_of(&tl_sheet_row(sheet, row->row)[i]);
    if (tl_sheet_row(sheet, row->row)[i].integer)
      g_string_append_printf(figures, "%s%s: %s", figures->len ? "\n" : "", title_of(sheet, i),
                             figure);
  }
  GtkWidget *bar = make_drawing(200, draw_bar, g_memdup2(row, sizeof *row), g_free);
  g_object_set(bar, "hexpand", true, "tooltip-text", figures->str, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(bar), GTK_ACCESSIBLE_PROPERTY_LABEL, figures->str,
                                 -1);
  return bar;
}

static GtkWidget *make_legend(const TlSheet *sheet) {
  GtkWidget *legend =
      g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "column-spacing", 12,
                   "max-children-per-line", sheet->n_parts, NULL);
  gtk_widget_add_css_class(legend, "legend");
  for (guint i = 0; i < sheet->n_parts; i++) {
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(box), make_drawing(14, draw_swatch, GUINT_TO_POINTER(i), NULL));
    gtk_box_append(GTK_BOX(box), gtk_label_new(title_of(sheet, sheet->first_part + i)));
    gtk_flow_box_append(GTK_FLOW_BOX(legend), box);
  }
  return legend;
}

void tl_sheet_view_follow(TlViewState *state, TlSheetLink link) {
  TlSelection selection = {TL_SELECTED_BAR, link.place.thread, link.object, link.stack, link.place};
  if (link.stack)
    tl_view_state_show_source(state, &selection, TL_SOURCE_LOCATION);
  else
    tl_view_state_show_span(state, link.place);
}

static void on_clicked(GtkButton *button, const Row *row) {
  tl_sheet_view_follow(row->state, g_array_index(row->sheet->links, TlSheetLink, row->row));
}

static GtkWidget *make_cell(const Row *row, guint column) {
  const TlCell *cell = &tl_sheet_row(row->sheet, row->row)[column];
  const TlSheetLink *link = &g_array_index(row->sheet->links, TlSheetLink, row->row);
  g_autofree char *text = text_of(cell);
  bool is_text = cell->type == TL_CELL_TEXT;
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", is_text ? 0.0 : 1.0, "max-width-chars",
                   44, "ellipsize", is_text ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE, NULL);
  gtk_widget_add_css_class(label, "numeric");
  if (column > 0 || (!link->stack && !link->place.thread))
    return label;
  GtkWidget *button = g_object_new(
      GTK_TYPE_BUTTON, "child", label, "css-classes", (const char *[]){"link", NULL},
      "tooltip-text",
      link->stack ? _("Show the line") : _("Show the longest, with its critical path"), NULL);
  g_signal_connect_data(button, "clicked", G_CALLBACK(on_clicked), g_memdup2(row, sizeof *row),
                        (GClosureNotify)(void (*)(void))g_free, 0);
  return button;
}

static double longest_bar(const TlSheet *sheet) {
  double longest = 1;
  for (guint row = 0; row < sheet->links->len; row++) {
    double sum = 0;
    for (guint i = 0; i < sheet->n_parts; i++)
      sum += (double)tl_sheet_row(sheet, row)[sheet->first_part + i].integer;
    longest = MAX(longest, sum);
  }
  return longest;
}

GtkWidget *tl_sheet_view_section(const char *title, GtkWidget *content) {
  GtkWidget *section = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  gtk_box_append(GTK_BOX(section),
                 g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "css-classes",
                              (const char *[]){"heading", NULL}, NULL));
  gtk_widget_add_css_class(content, "card");
  gtk_box_append(GTK_BOX(section), content);
  return section;
}

GtkWidget *tl_sheet_view_new(TlSheet *sheet, TlViewState *state) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 6, "css-classes",
                               (const char *[]){"sheet", NULL}, NULL);
  guint n_columns = sheet->n_parts > 1 ? sheet->first_part : sheet->columns->len;
  guint n_rows = MIN(sheet->links->len, MOST_ROWS);
  Row row = {sheet, state, 0, longest_bar(sheet)};
  for (guint column = 0; column < n_columns; column++) {
    bool is_number = n_rows && tl_sheet_row(sheet, 0)[column].type != TL_CELL_TEXT &&
                     tl_sheet_row(sheet, 0)[column].type != TL_CELL_NULL;
    gtk_grid_attach(grid,
                    g_object_new(GTK_TYPE_LABEL, "label", title_of(sheet, column), "xalign",
                                 is_number ? 1.0 : 0.0, "css-classes",
                                 (const char *[]){"note", NULL}, NULL),
                    (int)column, 0, 1, 1);
    for (row.row = 0; row.row < n_rows; row.row++)
      gtk_grid_attach(grid, make_cell(&row, column), (int)column, 1 + (int)row.row, 1, 1);
  }
  for (row.row = 0; sheet->n_parts && row.row < n_rows; row.row++)
    gtk_grid_attach(grid, make_bar(&row), (int)n_columns, 1 + (int)row.row, 1, 1);

  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
  gtk_box_append(GTK_BOX(card), GTK_WIDGET(grid));
  g_autofree char *more =
      g_strdup_printf(_("“tautline report” lists all %u rows."), sheet->links->len);
  if (n_rows < sheet->links->len)
    gtk_box_append(GTK_BOX(card), gtk_label_new(more));
  if (sheet->n_parts > 1)
    gtk_box_append(GTK_BOX(card), make_legend(sheet));
  g_object_set_data_full(G_OBJECT(card), "sheet", sheet, (GDestroyNotify)tl_sheet_free);
  return tl_sheet_view_section(sheet->title, card);
}

GtkBox *tl_sheet_view_fill_page(GtkWidget *page) {
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 18,
                             "valign", GTK_ALIGN_START, "css-classes",
                             (const char *[]){"summary", "vertical", NULL}, NULL);
  GtkWidget *clamp = g_object_new(ADW_TYPE_CLAMP, "maximum-size", 1200, "tightening-threshold",
                                  1000, "child", box, NULL);
  gtk_overlay_set_child(GTK_OVERLAY(page), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", clamp,
                                                        "vexpand", true, NULL));
  return box;
}

void tl_sheet_view_empty_page(GtkBox *box) {
  for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(box)));)
    gtk_box_remove(box, old);
}
