#include "gui/profile/flame-graph.h"

#include "core/analysis/profile/group-name.h"
#include "gui/palette.h"
#include "gui/row-selection.h"

#define ROW_HEIGHT 20
#define DEEPEST 12

static TlProfile *profile_of(GtkWidget *graph) {
  return g_object_get_data(G_OBJECT(graph), "profile");
}

static bool is_function(const TlProfile *profile, const TlProfileRow *row) {
  return row->grouping == TL_GROUP_STACK && tl_group_frame(profile->run, row->grouping, row->key);
}

static void draw_box(GtkWidget *graph, cairo_t *cr, const TlProfileRow *row, double x, double width,
                     int depth) {
  const TlPalette *palette = tl_palette_get();
  TlConcurrencyClass hue = TL_CLASS_IDLE;
  for (TlConcurrencyClass other = 1; other < TL_N_CLASSES; other++)
    hue = tl_profile_row_class(row, other) > tl_profile_row_class(row, hue) ? other : hue;
  const TlPaint *paint = &palette->path[hue][TL_CATEGORY_CRUISE];
  cairo_set_source(cr, paint->pattern);
  cairo_rectangle(cr, x, depth * ROW_HEIGHT, width - 1, ROW_HEIGHT - 1);
  cairo_fill(cr);
  if (width < 36)
    return;
  g_autofree char *name = tl_group_name(profile_of(graph)->run, row->grouping, row->key);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(graph, name);
  pango_layout_set_width(layout, (int)(width - 8) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  gdk_cairo_set_source_rgba(cr, &paint->ink);
  cairo_move_to(cr, x + 4, depth * ROW_HEIGHT);
  pango_cairo_show_layout(cr, layout);
}

/* Draws, unless cr is NULL. Returns how deep it goes. */
static int lay_out(GtkWidget *graph, cairo_t *cr, const TlProfileRow *parent, double x,
                   double scale, int depth) {
  int deepest = depth;
  for (guint i = 0; parent->children && i < parent->children->len && depth < DEEPEST; i++) {
    const TlProfileRow *row = parent->children->pdata[i];
    double width = (double)row->time * scale;
    if (width >= 2 && is_function(profile_of(graph), row)) {
      if (cr)
        draw_box(graph, cr, row, x, width, depth);
      int below = lay_out(graph, cr, row, x, scale, depth + 1);
      deepest = MAX(deepest, below);
    }
    x += width;
  }
  return deepest;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *unused) {
  const TlProfileRow *total = profile_of(GTK_WIDGET(area))->total;
  lay_out(GTK_WIDGET(area), cr, total, 0, width / (double)MAX(total->time, 1), 0);
}

static const TlProfileRow *row_at(GtkWidget *graph, double x, double y) {
  const TlProfileRow *row = profile_of(graph)->total;
  double time = x / gtk_widget_get_width(graph) * (double)row->time;
  for (int depth = 0; row && depth <= (int)y / ROW_HEIGHT; depth++) {
    const GPtrArray *children = row->children;
    row = NULL;
    for (guint i = 0; children && i < children->len && !row; i++) {
      const TlProfileRow *child = children->pdata[i];
      if (time < (double)child->time)
        row = child;
      else
        time -= (double)child->time;
    }
  }
  return row && is_function(profile_of(graph), row) ? row : NULL;
}

static gboolean on_tooltip(GtkWidget *graph, int x, int y, gboolean by_key, GtkTooltip *tooltip) {
  const TlProfileRow *row = row_at(graph, x, y);
  if (!row)
    return false;
  g_autofree char *name = tl_group_name(profile_of(graph)->run, row->grouping, row->key);
  g_autofree char *time = tl_time_format(row->time), *text = g_strdup_printf("%s: %s", name, time);
  gtk_tooltip_set_text(tooltip, text);
  return true;
}

static void on_clicked(GtkGestureClick *click, int count, double x, double y, TlViewState *state) {
  GtkWidget *graph = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(click));
  const TlProfileRow *row = row_at(graph, x, y);
  if (row)
    tl_view_state_open_source(state, tl_row_select(state, profile_of(graph), row));
}

GtkWidget *tl_flame_graph_new(TlViewState *state) {
  GtkWidget *graph = g_object_new(GTK_TYPE_DRAWING_AREA, "visible", false, "has-tooltip", true,
                                  "css-classes", (const char *[]){"flame-graph", NULL}, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(graph), draw, NULL, NULL);
  g_signal_connect(graph, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect(click, "pressed", G_CALLBACK(on_clicked), state);
  gtk_widget_add_controller(graph, GTK_EVENT_CONTROLLER(click));
  tl_palette_watch(graph);
  return graph;
}

void tl_flame_graph_show(GtkWidget *graph, TlProfile *profile) {
  g_object_set_data_full(G_OBJECT(graph), "profile", tl_profile_ref(profile),
                         (GDestroyNotify)tl_profile_unref);
  int depth =
      lay_out(graph, NULL, profile->total, 0, 1000 / (double)MAX(profile->total->time, 1), 0);
  gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(graph), depth * ROW_HEIGHT);
  gtk_widget_set_visible(graph, depth > 0);
  gtk_widget_queue_draw(graph);
}
