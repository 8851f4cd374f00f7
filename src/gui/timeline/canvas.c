/* The view-state holds where the user is going; the scene's visible range glides after it. */
#include "config.h"

#include "gui/timeline/canvas.h"
#include "gui/timeline/caption.h"
#include "gui/timeline/painter.h"
#include "gui/timeline/sketch.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define GLIDE_MS 130
#define PAUSE_BETWEEN_STEPS (400 * G_TIME_SPAN_MILLISECOND)

struct _TlCanvas {
  GtkWidget parent;
  TlViewState *state;
  TlScene scene;
  TlIndexer *indexer;
  TlDrawList *list;
  TlPainter *painter;
  GtkAdjustment *adjustments[2];
  bool adjusting; /* the adjustments are being set from the scene */
  bool jumping;   /* the visible range is being set without a glide */
  bool reveal;    /* the focus is to be scrolled to, once there is a size */

  AdwAnimation *glide;
  TlRange glide_from;
  int64_t last_move;
  double pointer_x; /* negative outside */
  TlHit hover;
};

G_DEFINE_FINAL_TYPE(TlCanvas, tl_canvas, GTK_TYPE_WIDGET)

static unsigned changed_signal;

static const TlViewpoint *now(TlCanvas *self) {
  return tl_view_state_now(self->state);
}

static TlTime wall(TlCanvas *self) {
  return tl_view_state_run(self->state)->wall;
}

static void announce(TlCanvas *self) {
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit(self, changed_signal, 0);
}

static void update_adjustments(TlCanvas *self) {
  const TlScene *scene = &self->scene;
  double length = (double)tl_viewport_length(scene->visible), scale = scene->scale;
  double page = tl_scene_scrolling_band(scene).height / scale;
  self->adjusting = true;
  gtk_adjustment_configure(self->adjustments[GTK_ORIENTATION_HORIZONTAL],
                           (double)scene->visible.start, 0, (double)tl_scene_whole(scene).end,
                           length / 10, length, length);
  gtk_adjustment_configure(self->adjustments[GTK_ORIENTATION_VERTICAL], scene->scroll / scale, 0,
                           tl_scene_scroll_limit(scene) / scale + page, scene->row_height / scale,
                           page, page);
  self->adjusting = false;
}

static void make_painter(TlCanvas *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  const PangoFontDescription *font =
      pango_context_get_font_description(gtk_widget_get_pango_context(widget));
  self->scene.scale = gtk_widget_get_scale_factor(widget);
  g_clear_pointer(&self->painter, tl_painter_free);
  self->painter = tl_painter_new(font, self->scene.scale);
  self->scene.text_height = tl_painter_text_height(self->painter);
}

static void lay_out(TlCanvas *self) {
  TlScene *scene = &self->scene;
  scene->width = gtk_widget_get_width(GTK_WIDGET(self)) * scene->scale;
  scene->height = gtk_widget_get_height(GTK_WIDGET(self)) * scene->scale;
  tl_scene_lay_out(scene);
  if (self->reveal && scene->height > 0) {
    scene->scroll = tl_scene_scroll_to(scene, scene->rows->row_of[scene->focus]);
    self->reveal = false;
  }
  update_adjustments(self);
}

/* What was under the pointer has moved away. */
static void forget_hover(TlCanvas *self) {
  self->hover = (TlHit){0};
  self->scene.hovered = (TlSelection){0};
}

static char *describe_selection(TlCanvas *self) {
  const TlScene *scene = &self->scene;
  return tl_caption_describe(
      scene, &(TlHit){TL_ZONE_LANE, scene->focus, scene->focus_time, scene->selection});
}

/* A screen reader speaks the focused widget's name whenever it changes. */
static void name_selection(TlCanvas *self) {
  g_autofree char *caption = describe_selection(self);
  g_auto(GStrv) lines = g_strsplit(caption ? caption : _("Nothing selected"), "\n", -1);
  g_autofree char *sentences = g_strjoinv(". ", lines);
  g_autofree char *name = g_strdup_printf(_("Timeline: %s"), sentences);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void tl_canvas_rearrange(TlCanvas *self) {
  self->scene.arrangement.filters = now(self)->filters;
  tl_scene_arrange(&self->scene);
  forget_hover(self);
  lay_out(self);
  name_selection(self);
  announce(self);
}

static void on_glide(double share, void *data) {
  TlCanvas *self = data;
  TlRange goal = tl_viewport_clamp(now(self)->visible, wall(self));
  self->scene.visible = tl_viewport_between(self->glide_from, goal, share);
  update_adjustments(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void follow_selection(TlCanvas *self, bool reveal) {
  TlScene *scene = &self->scene;
  /* A selection made here has put the focus where it was made. */
  if (reveal || !tl_selection_equal(&scene->selection, &now(self)->selection)) {
    scene->selection = now(self)->selection;
    scene->focus = tl_scene_lane_of(scene, &scene->selection);
    TlRange range = scene->selection.place.range;
    scene->focus_time = range.end > range.start ? range.end - 1 : -1;
  }
  if (reveal && scene->focus) {
    if (!(scene->rows->flags[scene->focus] & TL_LANE_PINNED))
      scene->arrangement.by_object = tl_scene_lane(scene, scene->focus)->object;
    tl_rows_uncover(scene->rows, scene->focus);
    self->reveal = true;
    tl_canvas_rearrange(self);
  }
  name_selection(self);
}

static void on_state_changed(TlCanvas *self, unsigned changes) {
  if (changes & (TL_CHANGED_PATH | TL_CHANGED_CPUS | TL_CHANGED_FILTERS)) {
    self->scene.arrangement.filters = now(self)->filters;
    tl_indexer_start(self->indexer, now(self)->path, now(self)->cpus);
  }
  if (changes & (TL_CHANGED_SPANS | TL_CHANGED_BUDGET)) {
    const TlSpanSeries *spans = tl_view_state_spans(self->state);
    self->scene.spans = spans && spans->places->len ? spans : NULL;
    self->scene.budget = tl_view_state_budget(self->state);
    tl_canvas_rearrange(self);
  }
  if (changes & TL_CHANGED_VISIBLE) {
    self->glide_from = self->scene.visible;
    forget_hover(self);
    adw_animation_play(self->glide);
    if (self->jumping)
      adw_animation_skip(self->glide);
  }
  if (changes & TL_CHANGED_RANGE)
    self->scene.range = tl_view_state_has_range(self->state) ? now(self)->range : (TlRange){0};
  if (changes & (TL_CHANGED_SELECTION | TL_CHANGED_REVEAL))
    follow_selection(self, changes & TL_CHANGED_REVEAL);
  announce(self);
}

static void on_scrolled(TlCanvas *self, GtkAdjustment *adjustment) {
  if (self->adjusting)
    return;
  double value = gtk_adjustment_get_value(adjustment);
  if (adjustment == self->adjustments[GTK_ORIENTATION_VERTICAL]) {
    self->scene.scroll = (int)lrint(value * self->scene.scale);
    forget_hover(self);
    announce(self);
  } else {
    TlTime start = llround(value);
    tl_canvas_show(self, (TlRange){start, start + tl_viewport_length(now(self)->visible)}, false);
  }
}

void tl_canvas_show(TlCanvas *self, TlRange visible, bool glide) {
  visible = tl_viewport_clamp(visible, wall(self));
  if (visible.start == now(self)->visible.start && visible.end == now(self)->visible.end)
    return;
  if (g_get_monotonic_time() - self->last_move > PAUSE_BETWEEN_STEPS)
    tl_view_state_remember(self->state);
  self->last_move = g_get_monotonic_time();
  self->jumping = !glide;
  tl_view_state_set_visible(self->state, visible);
  self->jumping = false;
}

void tl_canvas_zoom(TlCanvas *self, double factor) {
  TlRange visible = now(self)->visible, selected = self->scene.selection.place.range;
  double place = tl_scene_place_at(&self->scene, self->pointer_x * self->scene.scale);
  if (place < 0)
    place = tl_viewport_place_of(visible, selected.end ? (selected.start + selected.end) / 2
                                                       : self->scene.focus_time);
  place = place < 0 || place > 1 ? 0.5 : place;
  tl_canvas_show(self, tl_viewport_zoom(visible, place, factor, wall(self)), true);
}

void tl_canvas_pan(TlCanvas *self, double lengths) {
  tl_canvas_show(self, tl_viewport_pan(now(self)->visible, lengths, wall(self)), true);
}

TlHit tl_canvas_hit(TlCanvas *self, double x, double y) {
  return tl_hit_test(&self->scene, self->list, x * self->scene.scale, y * self->scene.scale);
}

void tl_canvas_hover(TlCanvas *self, double x, double y) {
  self->pointer_x = x;
  self->hover = x < 0 ? (TlHit){0} : tl_canvas_hit(self, x, y);
  if (!tl_selection_equal(&self->scene.hovered, &self->hover.selection))
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->scene.hovered = self->hover.selection;
  g_signal_emit(self, changed_signal, 0);
}

void tl_canvas_choose(TlCanvas *self, const TlHit *hit) {
  TlScene *scene = &self->scene;
  scene->selection = hit->selection;
  scene->focus = hit->lane ? hit->lane : tl_scene_lane_of(scene, &hit->selection);
  scene->focus_time = hit->time;
  self->reveal = true;
  forget_hover(self);
  tl_view_state_select(self->state, &hit->selection);
  lay_out(self);
  name_selection(self);
  announce(self);
}

void tl_canvas_go_to(TlCanvas *self, const TlSelection *selection, TlTime time) {
  TlRange visible = now(self)->visible, subject = selection->place.range;
  if (subject.end == 0)
    subject = tl_range_overlap(visible, time, time + 1)
                  ? visible
                  : (TlRange){time, time + tl_viewport_length(visible) / 10 + 1};
  tl_canvas_show(self, tl_viewport_reveal(visible, subject, wall(self)), true);
  tl_canvas_choose(self, &(TlHit){.time = time, .selection = *selection});
}

char *tl_canvas_caption(TlCanvas *self) {
  char *caption = tl_caption_describe(&self->scene, &self->hover);
  return caption ? caption : describe_selection(self);
}

static gboolean tl_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                        GtkTooltip *tooltip) {
  TlCanvas *self = TL_CANVAS(widget);
  bool wanted = self->hover.zone == TL_ZONE_NAME || self->hover.selection.place.range.end > 0;
  g_autofree char *caption = wanted ? tl_canvas_caption(self) : NULL;
  gtk_tooltip_set_text(tooltip, caption);
  return wanted;
}

static void sketch(TlCanvas *self) {
  self->scene.focus_ring = gtk_widget_has_visible_focus(GTK_WIDGET(self));
  tl_sketch(&self->scene, tl_palette_get(), self->list);
}

void tl_canvas_draw(GtkWidget *canvas, cairo_t *cr) {
  TlCanvas *self = TL_CANVAS(canvas);
  sketch(self);
  tl_painter_paint_vectors(self->painter, self->list, cr);
}

static void tl_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TlCanvas *self = TL_CANVAS(widget);
  int width = self->scene.width, height = self->scene.height;
  if (width == 0 || height == 0)
    return;
  sketch(self);
  size_t stride = sizeof(uint32_t) * (size_t)width, size = stride * (size_t)height;
  unsigned char *pixels = g_malloc(size);
  cairo_surface_t *image =
      cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width, height, (int)stride);
  tl_painter_paint_image(self->painter, self->list, image);
  cairo_surface_destroy(image);

  g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, size);
  g_autoptr(GdkTexture) texture =
      gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, bytes, stride);
  gtk_snapshot_append_texture(snapshot, texture,
                              &GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                                  (float)gtk_widget_get_height(widget)));
}

static void tl_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  lay_out(TL_CANVAS(widget));
}

static void remake_painter(GtkWidget *widget) {
  make_painter(TL_CANVAS(widget));
  gtk_widget_queue_allocate(widget);
  gtk_widget_queue_draw(widget);
}

static void tl_canvas_css_changed(GtkWidget *widget, GtkCssStyleChange *change) {
  GTK_WIDGET_CLASS(tl_canvas_parent_class)->css_changed(widget, change);
  remake_painter(widget);
}

static void tl_canvas_dispose(GObject *object) {
  TlCanvas *self = TL_CANVAS(object);
  g_clear_object(&self->glide);
  g_clear_pointer(&self->indexer, tl_indexer_free);
  G_OBJECT_CLASS(tl_canvas_parent_class)->dispose(object);
}

static void tl_canvas_finalize(GObject *object) {
  TlCanvas *self = TL_CANVAS(object);
  g_object_unref(self->adjustments[0]);
  g_object_unref(self->adjustments[1]);
  g_clear_pointer(&self->painter, tl_painter_free);
  tl_draw_list_free(self->list);
  tl_rows_free(self->scene.rows);
  g_free(self->scene.arrangement.search);
  g_object_unref(self->state);
  G_OBJECT_CLASS(tl_canvas_parent_class)->finalize(object);
}

static void tl_canvas_class_init(TlCanvasClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tl_canvas_dispose;
  G_OBJECT_CLASS(class)->finalize = tl_canvas_finalize;
  widget_class->snapshot = tl_canvas_snapshot;
  widget_class->size_allocate = tl_canvas_size_allocate;
  widget_class->css_changed = tl_canvas_css_changed;
  widget_class->query_tooltip = tl_canvas_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "timeline");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  changed_signal = g_signal_new("changed", TL_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void tl_canvas_init(TlCanvas *self) {
  self->list = tl_draw_list_new();
  self->pointer_x = -1;
  self->scene = (TlScene){.arrows = true, .focus_time = -1};
  for (size_t i = 0; i < G_N_ELEMENTS(self->adjustments); i++) {
    self->adjustments[i] = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->adjustments[i], "value-changed", G_CALLBACK(on_scrolled), self,
                            G_CONNECT_SWAPPED);
  }
  self->glide = adw_timed_animation_new(GTK_WIDGET(self), 0, 1, GLIDE_MS,
                                        adw_callback_animation_target_new(on_glide, self, NULL));
  make_painter(self);
  tl_palette_watch(GTK_WIDGET(self));
}

TlCanvas *tl_canvas_new(TlViewState *state) {
  TlCanvas *self = g_object_new(TL_TYPE_CANVAS, "focusable", true, "has-tooltip", true, "hexpand",
                                true, "vexpand", true, "height-request", 200, NULL);
  g_autoptr(TlLanes) lanes = tl_lanes_new(tl_view_state_run(state));
  self->state = g_object_ref(state);
  self->scene.rows = tl_rows_new(lanes);
  self->scene.visible = tl_scene_whole(&self->scene);
  self->indexer = tl_indexer_new(&self->scene, (void (*)(void *))tl_canvas_rearrange, self);
  g_signal_connect_object(state, "changed", G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(remake_painter), NULL);
  on_state_changed(self, ~0U);
  return self;
}

TlViewState *tl_canvas_state(TlCanvas *self) {
  return self->state;
}

TlIndexer *tl_canvas_indexer(TlCanvas *self) {
  return self->indexer;
}

GtkAdjustment *tl_canvas_adjustment(TlCanvas *self, GtkOrientation orientation) {
  return self->adjustments[orientation];
}

TlScene *tl_canvas_scene(TlCanvas *self) {
  return &self->scene;
}
