#include "config.h"

#include "gui/spans/spans-page.h"

#include "core/model/names.h"
#include "core/report/span-sheets.h"
#include "gui/palette.h"
#include "gui/picture.h"
#include "gui/refresher.h"
#include "gui/sheet-view.h"

#include <glib/gi18n.h>

#define COLUMNS 480

typedef struct {
  GArray *kinds;
  TlPlace longest[COLUMNS]; /* of the first kind, in each stretch of the run */
  TlViewState *state;
  GtkSpinButton *budget;
} Figures;

static void free_figures(void *figures) {
  g_array_unref(((Figures *)figures)->kinds);
  g_free(figures);
}

static void *make_figures(TlRun *run, TlProfileQuery *query, GCancellable *cancellable) {
  Figures *figures = g_new0(Figures, 1);
  figures->kinds = tl_spans_summarise(run);
  for (TlThreadId id = 1; figures->kinds->len && id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_SPANS, id), -1);
    for (const TlExtent *span; (span = tl_cursor_next(&cursor));) {
      TlPlace *place = &figures->longest[MIN(span->start / (run->wall / COLUMNS + 1), COLUMNS - 1)];
      if (span->object == g_array_index(figures->kinds, TlSpanKind, 0).object &&
          span->end - span->start > tl_place_length(*place))
        *place = (TlPlace){id, {span->start, span->end}};
    }
  }
  return figures;
}

static void draw_strip(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
  const Figures *figures = data;
  const TlPalette *palette = tl_palette_get();
  double budget = gtk_spin_button_get_value(figures->budget) * TL_MILLISECOND;
  double top = MAX((double)tl_place_length(g_array_index(figures->kinds, TlSpanKind, 0).longest),
                   1.2 * budget);
  for (int i = 0; i < COLUMNS; i++) {
    double length = (double)tl_place_length(figures->longest[i]);
    cairo_set_source(
        cr, palette->classes[length > budget ? TL_CLASS_SERIAL : TL_CLASS_PARALLEL].pattern);
    cairo_rectangle(cr, width * i / (double)COLUMNS, height, (double)width / COLUMNS,
                    length > 0 ? -MAX(height * length / top, 2) : 0);
    cairo_fill(cr);
  }
  gdk_cairo_set_source_rgba(cr, &palette->text);
  cairo_rectangle(cr, 0, floor(height - height * budget / top), width, 1);
  cairo_fill(cr);
}

/* Takes the longest within a few pixels, since the tall ones are thin. */
static void on_clicked(GtkGestureClick *click, int count, double x, double y,
                       const Figures *figures) {
  int width = gtk_widget_get_width(gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(click)));
  int middle = (int)(x * COLUMNS / width);
  TlPlace best = {0};
  for (int i = MAX(middle - 2, 0); i <= MIN(middle + 2, COLUMNS - 1); i++)
    best =
        tl_place_length(figures->longest[i]) > tl_place_length(best) ? figures->longest[i] : best;
  tl_sheet_view_follow(figures->state, (TlSheetLink){.place = best});
}

static GtkWidget *make_strip(Figures *figures) {
  const TlSpanKind *kind = &g_array_index(figures->kinds, TlSpanKind, 0);
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 110, "tooltip-text",
                                 _("Click a span to see its critical path"), NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_strip, figures, free_figures);
  tl_palette_watch(area);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect(click, "pressed", G_CALLBACK(on_clicked), figures);
  gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(click));

  figures->budget = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0.01, 100000, 0.5));
  gtk_spin_button_set_digits(figures->budget, 2);
  gtk_spin_button_set_value(figures->budget, 3.0 * (double)kind->median / TL_MILLISECOND);
  g_signal_connect_object(figures->budget, "value-changed", G_CALLBACK(gtk_widget_queue_draw), area,
                          G_CONNECT_SWAPPED);
  GtkWidget *controls = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12),
            *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
  gtk_box_append(GTK_BOX(controls),
                 g_object_new(GTK_TYPE_LABEL, "label", _("_Budget, in milliseconds"),
                              "use-underline", true, "mnemonic-widget", figures->budget, NULL));
  gtk_box_append(GTK_BOX(controls), GTK_WIDGET(figures->budget));
  gtk_box_append(GTK_BOX(card), area);
  gtk_box_append(GTK_BOX(card), controls);
  g_autofree char *name = tl_run_object_name(tl_view_state_run(figures->state), kind->object);
  g_autofree char *title = g_strdup_printf(_("Spans of %s, Through the Run"), name);
  return tl_sheet_view_section(title, card);
}

static void show_figures(GtkWidget *page, void *result) {
  Figures *figures = result;
  GtkBox *box = g_object_get_data(G_OBJECT(page), "box");
  TlViewState *state = figures->state = g_object_get_data(G_OBJECT(page), "state");
  const TlRun *run = tl_view_state_run(state);
  tl_sheet_view_empty_page(box);
  gtk_box_append(box, tl_sheet_view_new(tl_span_kinds_sheet(run, figures->kinds), state));
  if (!figures->kinds->len) {
    free_figures(figures);
    return;
  }
  gtk_box_append(box, make_strip(figures));
  gtk_box_append(box, tl_sheet_view_new(tl_span_causes_sheet(run, figures->kinds), state));
  gtk_box_append(box, tl_sheet_view_new(tl_span_histogram_sheet(run, figures->kinds), state));
}

GtkWidget *tl_spans_page_new(TlViewState *state) {
  static const TlRefresh refresh = {0, make_figures, free_figures, show_figures};
  GtkWidget *page = gtk_overlay_new();
  GtkBox *box = tl_sheet_view_fill_page(page);
  g_object_set_data(G_OBJECT(page), "box", box);
  g_object_set_data_full(G_OBJECT(page), "state", g_object_ref(state), g_object_unref);
  gtk_overlay_add_overlay(GTK_OVERLAY(page), tl_refresher_attach(page, state, &refresh));
  tl_picture_offer(page, GTK_WIDGET(box));
  return page;
}
