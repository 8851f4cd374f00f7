#include "config.h"

#include "gui/spans/spans-page.h"

#include "core/model/names.h"
#include "core/report/span-sheets.h"
#include "gui/palette.h"
#include "gui/picture.h"
#include "gui/sheet-view.h"

#include <glib/gi18n.h>

#define BAR_WIDTH 2
#define CLICK_REACH 5
#define MOST_FILTERS 6

static const TlSpanKind *main_kind(TlViewState *state) {
  return &g_array_index(tl_view_state_spans(state)->kinds, TlSpanKind, 0);
}

static TlPlace longest_between(TlViewState *state, int width, double left, double right) {
  double scale = (double)tl_view_state_run(state)->wall / width;
  return tl_span_series_longest(tl_view_state_spans(state),
                                (TlRange){(TlTime)(left * scale), (TlTime)(right * scale)});
}

static void draw_strip(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *state) {
  const TlPalette *palette = tl_palette_get();
  double budget = (double)tl_view_state_budget(state);
  double top = MAX((double)tl_place_length(main_kind(state)->longest), 1.2 * budget + 1);
  for (int x = 0; x < width; x += BAR_WIDTH) {
    double length = (double)tl_place_length(longest_between(state, width, x, x + BAR_WIDTH));
    cairo_set_source(
        cr, palette->classes[length > budget ? TL_CLASS_SERIAL : TL_CLASS_PARALLEL].pattern);
    cairo_rectangle(cr, x, height, BAR_WIDTH, length > 0 ? -MAX(height * length / top, 2) : 0);
    cairo_fill(cr);
  }
  gdk_cairo_set_source_rgba(cr, &palette->text);
  cairo_rectangle(cr, 0, floor(height - height * budget / top), width, 1);
  cairo_fill(cr);
}

static void on_clicked(GtkGestureClick *click, int count, double x, double y, TlViewState *state) {
  int width = gtk_widget_get_width(gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(click)));
  tl_view_state_show_span(state, longest_between(state, width, x - CLICK_REACH, x + CLICK_REACH));
}

static void on_budget_changed(GtkSpinButton *budget, TlViewState *state) {
  tl_view_state_set_budget(state, (TlTime)(gtk_spin_button_get_value(budget) * TL_MILLISECOND));
}

static void on_filter_clicked(GtkButton *button, TlViewState *state) {
  g_autoptr(GArray) filters = g_array_copy(tl_view_state_now(state)->filters);
  tl_filters_add(
      filters,
      &(TlFilter){TL_GROUP_OBJECT, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "kind"))});
  tl_view_state_set_filters(state, filters);
  tl_view_state_set_grouping(state, (TlViewGrouping){TL_GROUP_SOURCE, .scope = TL_SCOPE_THREADS});
  tl_view_state_set_page(state, TL_PAGE_PROFILE);
}

static void add_filters(GtkBox *box, TlViewState *state) {
  const GArray *kinds = tl_view_state_spans(state)->kinds;
  for (guint i = 0; i < MIN(kinds->len, MOST_FILTERS); i++) {
    TlObjectId kind = g_array_index(kinds, TlSpanKind, i).object;
    if (!tl_object_is_annotated_span(tl_run_object(tl_view_state_run(state), kind)))
      continue;
    g_autofree char *name = tl_run_object_name(tl_view_state_run(state), kind);
    /* Translators: a button that shows the profile of one kind of task or frame. */
    g_autofree char *label = g_strdup_printf(_("Profile %s"), name);
    GtkWidget *button = gtk_button_new_with_label(label);
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))),
                            PANGO_ELLIPSIZE_END);
    g_object_set_data(G_OBJECT(button), "kind", GUINT_TO_POINTER(kind));
    g_signal_connect(button, "clicked", G_CALLBACK(on_filter_clicked), state);
    gtk_box_append(box, button);
  }
}

static GtkWidget *make_strip(TlViewState *state) {
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 110, "tooltip-text",
                                 _("Click a span to see its critical path"), NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_strip, state, NULL);
  tl_palette_watch(area);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect(click, "pressed", G_CALLBACK(on_clicked), state);
  gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(click));

  GtkSpinButton *budget = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0.01, 100000, 0.5));
  gtk_spin_button_set_digits(budget, 2);
  gtk_spin_button_set_value(budget, (double)tl_view_state_budget(state) / TL_MILLISECOND);
  g_signal_connect(budget, "value-changed", G_CALLBACK(on_budget_changed), state);
  g_signal_connect_object(budget, "value-changed", G_CALLBACK(gtk_widget_queue_draw), area,
                          G_CONNECT_SWAPPED);
  GtkWidget *controls = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12),
            *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
  gtk_box_append(GTK_BOX(controls),
                 g_object_new(GTK_TYPE_LABEL, "label", _("_Budget, in milliseconds"),
                              "use-underline", true, "mnemonic-widget", budget, NULL));
  gtk_box_append(GTK_BOX(controls), GTK_WIDGET(budget));
  add_filters(GTK_BOX(controls), state);
  gtk_box_append(GTK_BOX(card), area);
  gtk_box_append(GTK_BOX(card), controls);
  g_autofree char *name = tl_run_object_name(tl_view_state_run(state), main_kind(state)->object);
  g_autofree char *title = g_strdup_printf(_("Spans of %s, Through the Run"), name);
  return tl_sheet_view_section(title, card);
}

static void on_state_changed(GtkBox *box, unsigned changes, TlViewState *state) {
  if (!(changes & TL_CHANGED_SPANS) || !tl_view_state_spans(state))
    return;
  const GArray *kinds = tl_view_state_spans(state)->kinds;
  const TlRun *run = tl_view_state_run(state);
  tl_sheet_view_empty_page(box);
  gtk_box_append(box, tl_sheet_view_new(tl_span_kinds_sheet(run, kinds), state));
  if (!kinds->len)
    return;
  gtk_box_append(box, make_strip(state));
  gtk_box_append(box, tl_sheet_view_new(tl_span_causes_sheet(run, kinds), state));
  gtk_box_append(box, tl_sheet_view_new(tl_span_histogram_sheet(run, kinds), state));
}

GtkWidget *tl_spans_page_new(TlViewState *state) {
  GtkWidget *page = gtk_overlay_new();
  GtkBox *box = tl_sheet_view_fill_page(page);
  gtk_box_append(box, g_object_new(GTK_TYPE_SPINNER, "spinning", true, NULL));
  g_object_set_data_full(G_OBJECT(page), "state", g_object_ref(state), g_object_unref);
  g_signal_connect_object(state, "changed", G_CALLBACK(on_state_changed), box, G_CONNECT_SWAPPED);
  on_state_changed(box, TL_CHANGED_SPANS, state);
  tl_picture_offer(page, GTK_WIDGET(box));
  return page;
}
