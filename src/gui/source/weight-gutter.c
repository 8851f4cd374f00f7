/* A figure's tint is in proportion to the file's weightiest line. */
#include "gui/source/weight-gutter.h"

#include "core/analysis/profile/sites.h"
#include "gui/palette.h"

#define PADDING 4

struct _TlWeightGutter {
  GtkSourceGutterRenderer parent;
  TlWeight weight;
  GArray *lines;
  TlTime most;
};

G_DEFINE_FINAL_TYPE(TlWeightGutter, tl_weight_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static TlTime weight_of(TlWeightGutter *self, unsigned index) {
  const TlSiteLine *line = &g_array_index(self->lines, TlSiteLine, index);
  return (TlTime[]){line->impact, line->wait, line->cpu}[self->weight];
}

static int by_line(const void *one, const void *other) {
  uint32_t a = ((const TlSiteLine *)one)->line, b = ((const TlSiteLine *)other)->line;
  return (a > b) - (a < b);
}

static void snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                          GtkSourceGutterLines *lines, unsigned line) {
  TlWeightGutter *self = TL_WEIGHT_GUTTER(renderer);
  unsigned index;
  if (!self->lines || !g_array_binary_search(self->lines, &(TlSiteLine){line + 1}, by_line, &index))
    return;
  TlTime weight = weight_of(self, index);
  if (weight <= 0)
    return;
  int y, height;
  /* Newer headers deprecate this whatever version is asked for, and 5.6 lacks its successor. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange(
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  const TlPalette *palette = tl_palette_get();
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self)) - 1;
  static const TlConcurrencyClass hues[] = {TL_CLASS_SERIAL, TL_CLASS_IDLE, TL_CLASS_PARALLEL};
  GdkRGBA tint = palette->classes[hues[self->weight]].color;
  tint.alpha = 0.06F + 0.34F * (float)weight / (float)self->most;
  gtk_snapshot_append_color(snapshot, &tint,
                            &GRAPHENE_RECT_INIT(0, (float)y, width, (float)height));

  g_autofree char *text = tl_time_format(weight);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), text);
  int text_width, text_height;
  pango_layout_get_pixel_size(layout, &text_width, &text_height);
  int top = y + (height - text_height) / 2;
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot,
                         &GRAPHENE_POINT_INIT(width - (float)(text_width + PADDING), (float)top));
  gtk_snapshot_append_layout(snapshot, layout, &palette->text);
  gtk_snapshot_restore(snapshot);
}

void tl_weight_gutter_set_lines(TlWeightGutter *self, GArray *lines) {
  g_clear_pointer(&self->lines, g_array_unref);
  self->lines = lines ? g_array_ref(lines) : NULL;
  self->most = 0;
  for (unsigned i = 0; lines && i < lines->len; i++)
    self->most = MAX(self->most, weight_of(self, i));
  gtk_widget_set_visible(GTK_WIDGET(self), self->weight != TL_WEIGHT_CPU || self->most > 0);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void finalize(GObject *object) {
  g_clear_pointer(&TL_WEIGHT_GUTTER(object)->lines, g_array_unref);
  G_OBJECT_CLASS(tl_weight_gutter_parent_class)->finalize(object);
}

static void tl_weight_gutter_class_init(TlWeightGutterClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_SOURCE_GUTTER_RENDERER_CLASS(class)->snapshot_line = snapshot_line;
}

static void tl_weight_gutter_init(TlWeightGutter *self) {
  gtk_widget_add_css_class(GTK_WIDGET(self), "weights");
  tl_palette_watch(GTK_WIDGET(self));
}

TlWeightGutter *tl_weight_gutter_new(TlWeight weight) {
  TlWeightGutter *self = g_object_new(TL_TYPE_WEIGHT_GUTTER, NULL);
  self->weight = weight;
  return self;
}
