/* Keeps terms and not colours, so that it follows the style. */
#include "config.h"

#include "gui/bar.h"

#include "gui/legend.h"
#include "gui/palette.h"

#include <glib/gi18n.h>
#include <math.h>

#define RADIUS 3

typedef enum {
  PART_PATH,
  PART_STATE,
  PART_WAIT,
} PartKind;

typedef struct {
  PartKind kind;
  unsigned term; /* a category or a state */
  TlConcurrencyClass hue;
  TlTime time;
} Part;

struct _TlBar {
  GtkWidget parent;
  bool upright;
  Part parts[TL_N_CLASSES * TL_N_CATEGORIES];
  size_t n_parts;
  TlTime scale;
};

G_DEFINE_FINAL_TYPE(TlBar, tl_bar, GTK_TYPE_WIDGET)

static const TlPaint *paint_of(const Part *part) {
  const TlPalette *palette = tl_palette_get();
  if (part->kind == PART_PATH)
    return &palette->path[part->hue][part->term];
  return part->kind == PART_STATE ? &palette->states[part->term] : &palette->waiting;
}

static TlTerms terms_of(const Part *part) {
  return part->kind == PART_PATH ? TL_TERMS_CATEGORY : TL_TERMS_STATE;
}

static void describe(const Part *part, GString *text) {
  g_autofree char *time = tl_time_format(part->time);
  g_string_append(text, part->kind == PART_WAIT ? _("Total wait")
                                                : tl_term_label(terms_of(part), part->term));
  if (part->kind == PART_PATH)
    g_string_append_printf(text, ", %s", tl_term_label(TL_TERMS_CLASS, part->hue));
  g_string_append_printf(text, ": %s", time);
}

/* Where the first count parts end, in whole pixels. A bar that has any time never vanishes. */
static float reach(TlBar *self, size_t count) {
  TlTime time = 0;
  for (size_t i = 0; i < count; i++)
    time += self->parts[i].time;
  int room = gtk_widget_get_size(GTK_WIDGET(self), self->upright ? GTK_ORIENTATION_VERTICAL
                                                                 : GTK_ORIENTATION_HORIZONTAL);
  return (float)ceil(room * MIN(1, (double)time / (double)MAX(self->scale, 1)));
}

static graphene_rect_t area_of(TlBar *self, size_t first, size_t end) {
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self));
  float height = (float)gtk_widget_get_height(GTK_WIDGET(self));
  float from = reach(self, first), to = reach(self, end);
  return self->upright ? GRAPHENE_RECT_INIT(0, height - to, width, to - from)
                       : GRAPHENE_RECT_INIT(from, 0, to - from, height);
}

static void snapshot_bar(GtkWidget *widget, GtkSnapshot *snapshot) {
  TlBar *self = TL_BAR(widget);
  graphene_rect_t whole = area_of(self, 0, self->n_parts);
  if (graphene_rect_get_area(&whole) <= 0)
    return;
  GskRoundedRect outline;
  gsk_rounded_rect_init_from_rect(&outline, &whole,
                                  MIN(RADIUS, MIN(whole.size.width, whole.size.height) / 2));
  gtk_snapshot_push_rounded_clip(snapshot, &outline);
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &whole);
  for (size_t i = 0; i < self->n_parts; i++) {
    graphene_rect_t area = area_of(self, i, i + 1);
    cairo_set_source(cr, paint_of(&self->parts[i])->pattern);
    cairo_rectangle(cr, area.origin.x, area.origin.y, area.size.width, area.size.height);
    cairo_fill(cr);
  }
  cairo_destroy(cr);
  gtk_snapshot_pop(snapshot);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip) {
  TlBar *self = TL_BAR(widget);
  for (size_t i = 0; i < self->n_parts; i++) {
    const Part *part = &self->parts[i];
    graphene_rect_t area = area_of(self, i, i + 1);
    if (!graphene_rect_contains_point(&area, &GRAPHENE_POINT_INIT((float)x, (float)y)))
      continue;
    g_autoptr(GString) text = g_string_new(NULL);
    describe(part, text);
    g_string_append_printf(
        text, "\n%s",
        part->kind == PART_WAIT
            ? _("All threads’ waits added up, whether or not they delay the run.")
            : tl_legend_explain(terms_of(part), part->term));
    gtk_tooltip_set_text(tooltip, text->str);
    return true;
  }
  return false;
}

static void add_part(TlBar *self, Part part) {
  if (part.time > 0)
    self->parts[self->n_parts++] = part;
}

static void add_category(TlBar *self, const TlProfileRow *row, TlCategory category) {
  for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++)
    add_part(self, (Part){PART_PATH, category, hue, row->parts[hue][category]});
}

static void finish(TlBar *self, TlTime scale) {
  self->scale = scale;
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < self->n_parts; i++)
    describe(&self->parts[i], g_string_append(text, i ? "; " : ""));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text->str,
                                 -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tl_bar_show_row(TlBar *self, const TlProfileRow *row, TlScope scope, TlTime scale) {
  self->n_parts = 0;
  for (size_t i = 0; scope != TL_SCOPE_THREADS && i < TL_N_CATEGORIES; i++)
    add_category(self, row, tl_profile_category_order[i]);
  for (TlState state = 0; scope == TL_SCOPE_THREADS && state < TL_N_STATES; state++)
    add_part(self, (Part){PART_STATE, state, .time = row->states[state]});
  finish(self, scale);
}

void tl_bar_show_category(TlBar *self, const TlProfileRow *row, TlCategory category, TlTime scale) {
  self->n_parts = 0;
  add_category(self, row, category);
  finish(self, scale);
}

void tl_bar_show_wait(TlBar *self, TlTime time, TlTime scale) {
  self->n_parts = 0;
  add_part(self, (Part){PART_WAIT, .time = time});
  finish(self, scale);
}

static void tl_bar_class_init(TlBarClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->snapshot = snapshot_bar;
  widget_class->query_tooltip = query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "timebar");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void tl_bar_init(TlBar *self) {
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), true);
  tl_palette_watch(GTK_WIDGET(self));
}

GtkWidget *tl_bar_new(GtkOrientation orientation) {
  bool upright = orientation == GTK_ORIENTATION_VERTICAL;
  TlBar *self = g_object_new(TL_TYPE_BAR, upright ? "vexpand" : "hexpand", true,
                             upright ? "halign" : "valign",
                             upright ? GTK_ALIGN_FILL : GTK_ALIGN_CENTER, NULL);
  self->upright = upright;
  return GTK_WIDGET(self);
}
