/* Draws the samples of a running program's concurrency. */
#include "config.h"

#include "gui/wizard/live-graph.h"

#include "gui/palette.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHORTEST_SPAN (5 * TL_SECOND)
#define LONGEST_SPAN (30 * TL_SECOND)
#define HEADROOM 24 /* pixels above the tallest bar, for the label */
#define IDLE_HEIGHT 3

typedef struct {
  TlRange range;
  uint32_t active;
  uint32_t cpus;
} Sample;

struct _TlLiveGraph {
  GtkWidget parent_instance;
  GArray *samples;
  TlTime now;
};

G_DEFINE_FINAL_TYPE(TlLiveGraph, tl_live_graph, GTK_TYPE_WIDGET)

void tl_live_graph_add(TlLiveGraph *self, const TlRecordingProgress *progress) {
  Sample sample = {{self->now, progress->elapsed}, progress->active, progress->cpus};
  if (!progress->paused && progress->threads > 0 && progress->elapsed > self->now)
    g_array_append_val(self->samples, sample);
  self->now = MAX(self->now, progress->elapsed);
  while (self->samples->len > 0 &&
         g_array_index(self->samples, Sample, 0).range.end < self->now - LONGEST_SPAN)
    g_array_remove_index(self->samples, 0);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tl_live_graph_clear(TlLiveGraph *self) {
  g_array_set_size(self->samples, 0);
  self->now = 0;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_processors(GtkWidget *widget, cairo_t *cr, uint32_t cpus, double y) {
  gdk_cairo_set_source_rgba(cr, &tl_palette_get()->dim_text);
  cairo_set_dash(cr, (double[]){4, 4}, 2, 0);
  cairo_set_line_width(cr, 1);
  cairo_move_to(cr, 0, y - 0.5);
  cairo_line_to(cr, gtk_widget_get_width(widget), y - 0.5);
  cairo_stroke(cr);

  g_autofree char *text = g_strdup_printf(ngettext("%u processor", "%u processors", cpus), cpus);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
  int width = 0;
  int height = 0;
  pango_layout_get_pixel_size(layout, &width, &height);
  int left = gtk_widget_get_width(widget) - width - 12;
  gdk_cairo_set_source_rgba(cr, &tl_palette_get()->background);
  cairo_rectangle(cr, left - 4, y - height - 3, width + 8, height);
  cairo_fill(cr);
  gdk_cairo_set_source_rgba(cr, &tl_palette_get()->text);
  cairo_move_to(cr, left, y - height - 3);
  pango_cairo_show_layout(cr, layout);
}

static void tl_live_graph_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TlLiveGraph *self = TL_LIVE_GRAPH(widget);
  double width = gtk_widget_get_width(widget);
  double height = gtk_widget_get_height(widget);
  uint32_t tallest = 1;
  uint32_t cpus = 0;
  for (unsigned i = 0; i < self->samples->len; i++) {
    cpus = g_array_index(self->samples, Sample, i).cpus;
    tallest = MAX(tallest, MAX(cpus, g_array_index(self->samples, Sample, i).active));
  }
  TlTime span = CLAMP(self->now, SHORTEST_SPAN, LONGEST_SPAN);
  TlTime start = MAX(0, self->now - span);
  double thread_height = (height - HEADROOM) / tallest;

  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
  gdk_cairo_set_source_rgba(cr, &tl_palette_get()->background);
  cairo_paint(cr);
  for (unsigned i = 0; i < self->samples->len; i++) {
    const Sample *sample = &g_array_index(self->samples, Sample, i);
    double left = round((double)(sample->range.start - start) / (double)span * width);
    double right = round((double)(sample->range.end - start) / (double)span * width);
    double bar = fmax(IDLE_HEIGHT, round(sample->active * thread_height));
    TlConcurrencyClass class = tl_concurrency_class(sample->active, sample->cpus);
    cairo_set_source(cr, tl_palette_get()->classes[class].pattern);
    cairo_rectangle(cr, left, height - bar, right - left, bar);
    cairo_fill(cr);
  }
  if (cpus > 0)
    draw_processors(widget, cr, cpus, height - round(cpus * thread_height));
  cairo_destroy(cr);
}

static void tl_live_graph_finalize(GObject *object) {
  g_array_unref(TL_LIVE_GRAPH(object)->samples);
  G_OBJECT_CLASS(tl_live_graph_parent_class)->finalize(object);
}

static void tl_live_graph_class_init(TlLiveGraphClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_live_graph_finalize;
  GTK_WIDGET_CLASS(class)->snapshot = tl_live_graph_snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void tl_live_graph_init(TlLiveGraph *self) {
  self->samples = g_array_new(FALSE, FALSE, sizeof(Sample));
  tl_palette_watch(GTK_WIDGET(self));
}
