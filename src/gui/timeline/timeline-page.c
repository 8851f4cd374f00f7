/* The toolbar, scrollbars, caption and legend around the canvas. */
#include "config.h"

#include "gui/legend.h"
#include "gui/picture.h"
#include "gui/timeline/commands.h"
#include "gui/timeline/pointer.h"
#include "gui/timeline/ticks.h"
#include "gui/timeline/timeline-page.h"

#include <glib/gi18n.h>

/* Work that is done sooner never shows its progress. */
#define PROGRESS_INTERVAL_MS 150

G_DECLARE_FINAL_TYPE(TlTimelinePage, tl_timeline_page, TL, TIMELINE_PAGE, GtkBox)

struct _TlTimelinePage {
  GtkBox parent;
  TlCanvas *canvas;
  GtkGrid *grid;
  GtkWidget *search, *hidden, *filtered, *shown, *indexing, *progress, *stop;
  GtkWidget *time_bar, *lane_bar, *title, *details;
  GMenuModel *context_menu;
  unsigned progress_source;
};

G_DEFINE_FINAL_TYPE(TlTimelinePage, tl_timeline_page, GTK_TYPE_BOX)

static void update_caption(TlTimelinePage *self) {
  g_autofree char *caption = tl_canvas_caption(self->canvas);
  const char *hint = _("Ctrl+wheel zooms, dragging selects a range, and a right click leads to the "
                       "source.");
  g_auto(GStrv) lines = g_strsplit(caption ? caption : "", "\n", -1);
  g_autofree char *details = caption ? g_strjoinv("  ·  ", lines + 1) : g_strdup(hint);
  gtk_label_set_text(GTK_LABEL(self->title), caption ? lines[0] : _("Nothing selected"));
  gtk_label_set_text(GTK_LABEL(self->details), details);
}

static void update_toolbar(TlTimelinePage *self) {
  const TlViewpoint *now = tl_view_state_now(tl_canvas_state(self->canvas));
  guint hidden = tl_rows_count_flagged(tl_canvas_scene(self->canvas)->rows, TL_LANE_HIDDEN);
  g_autofree char *label =
      g_strdup_printf(ngettext("Show %u Hidden", "Show %u Hidden", hidden), hidden);
  gtk_button_set_label(GTK_BUTTON(self->hidden), label);
  gtk_widget_set_visible(self->hidden, hidden > 0);
  gtk_widget_set_visible(self->filtered, now->filters->len > 0);

  TlTime length = tl_viewport_length(now->visible);
  g_autofree char *how_long = tl_time_format(length);
  g_autofree char *start = tl_ticks_instant(now->visible.start, length / 100);
  /* Translators: the length and the start of the visible range. */
  g_autofree char *shown = g_strdup_printf(_("%s from %s"), how_long, start);
  gtk_label_set_text(GTK_LABEL(self->shown), shown);
}

static gboolean update_progress(void *data) {
  TlTimelinePage *self = data;
  const TlIndexer *indexer = tl_canvas_indexer(self->canvas);
  bool working = tl_indexer_is_working(indexer);
  gtk_widget_set_visible(self->indexing, tl_indexer_progress(indexer) < 1);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), tl_indexer_progress(indexer));
  gtk_button_set_label(GTK_BUTTON(self->stop), working ? _("Stop") : _("Resume"));
  if (!working)
    self->progress_source = 0;
  return working;
}

static void on_canvas_changed(TlTimelinePage *self) {
  update_caption(self);
  update_toolbar(self);
  if (!self->progress_source && tl_indexer_is_working(tl_canvas_indexer(self->canvas)))
    self->progress_source = g_timeout_add(PROGRESS_INTERVAL_MS, update_progress, self);
}

/* A scrollbar with nothing to scroll keeps its room, so that the plot does not jump. */
static void fade_when_idle(GtkAdjustment *adjustment, GtkWidget *bar) {
  bool needed = gtk_adjustment_get_page_size(adjustment) < gtk_adjustment_get_upper(adjustment);
  gtk_widget_set_opacity(bar, needed);
}

static void on_search_changed(TlTimelinePage *self) {
  TlArrangement *arrangement = &tl_canvas_scene(self->canvas)->arrangement;
  g_free(arrangement->search);
  arrangement->search = g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->search)));
  tl_canvas_rearrange(self->canvas);
}

static gboolean tl_timeline_page_grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_TIMELINE_PAGE(widget)->canvas));
}

static void on_search_stopped(TlTimelinePage *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->search), "");
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static gboolean start_search(GtkWidget *widget, GVariant *arguments, void *data) {
  return gtk_widget_grab_focus(TL_TIMELINE_PAGE(widget)->search);
}

static void tl_timeline_page_dispose(GObject *object) {
  g_clear_handle_id(&TL_TIMELINE_PAGE(object)->progress_source, g_source_remove);
  G_OBJECT_CLASS(tl_timeline_page_parent_class)->dispose(object);
}

static void tl_timeline_page_class_init(TlTimelinePageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tl_timeline_page_dispose;
  widget_class->grab_focus = tl_timeline_page_grab_focus;
  gtk_widget_class_add_binding(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, start_search, NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/timeline-page.ui");
#define BIND(name) gtk_widget_class_bind_template_child(widget_class, TlTimelinePage, name)
  BIND(grid);
  BIND(search);
  BIND(hidden);
  BIND(filtered);
  BIND(shown);
  BIND(indexing);
  BIND(progress);
  BIND(stop);
  BIND(time_bar);
  BIND(lane_bar);
  BIND(title);
  BIND(details);
  BIND(context_menu);
}

static void tl_timeline_page_init(TlTimelinePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_box_append(GTK_BOX(self),
                 tl_legend_new(TL_LEGEND_STATES | TL_LEGEND_CATEGORIES | TL_LEGEND_CLASSES));
}

static void attach_scrollbar(TlTimelinePage *self, GtkWidget *bar) {
  GtkAdjustment *adjustment =
      tl_canvas_adjustment(self->canvas, gtk_orientable_get_orientation(GTK_ORIENTABLE(bar)));
  gtk_scrollbar_set_adjustment(GTK_SCROLLBAR(bar), adjustment);
  g_signal_connect_object(adjustment, "changed", G_CALLBACK(fade_when_idle), bar, 0);
  fade_when_idle(adjustment, bar);
}

GtkWidget *tl_timeline_page_new(TlViewState *state) {
  TlTimelinePage *self = g_object_new(tl_timeline_page_get_type(), NULL);
  self->canvas = tl_canvas_new(state);
  gtk_grid_attach(self->grid, GTK_WIDGET(self->canvas), 0, 0, 1, 1);
  /* Its layout moves the scrollbars, so it must come before theirs. */
  gtk_widget_insert_after(GTK_WIDGET(self->canvas), GTK_WIDGET(self->grid), NULL);
  attach_scrollbar(self, self->time_bar);
  attach_scrollbar(self, self->lane_bar);
  tl_pointer_attach(self->canvas);
  tl_commands_attach(GTK_WIDGET(self), self->canvas, self->context_menu);
  tl_picture_offer_drawing(GTK_WIDGET(self), GTK_WIDGET(self->canvas), tl_canvas_draw);

  g_object_connect(self->search, "swapped-object-signal::search-changed", on_search_changed, self,
                   "swapped-object-signal::stop-search", on_search_stopped, self,
                   "swapped-object-signal::activate", gtk_widget_grab_focus, self, NULL);
  g_signal_connect_object(self->canvas, "changed", G_CALLBACK(on_canvas_changed), self,
                          G_CONNECT_SWAPPED);
  on_canvas_changed(self);
  return GTK_WIDGET(self);
}
