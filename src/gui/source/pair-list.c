/* A small table whose columns line up through size groups. */
#include "config.h"

#include "gui/source/pair-list.h"

#include "core/model/names.h"
#include "gui/source/caption.h"

#include <glib/gi18n.h>

#define MOST_ROWS 100
#define MOST_HEIGHT 92

typedef enum {
  COLUMN_IMPACT,
  COLUMN_OVERHEAD,
  COLUMN_OBJECT,
  COLUMN_SIGNAL,
  COLUMN_RECEIVE,
  N_COLUMNS,
} Column;

struct _TlPairList {
  GtkBox parent;
  const TlRun *run;
  GArray *pairs;
  GtkListBox *list;
  GtkLabel *count;
  GtkSizeGroup *columns[N_COLUMNS];
};

G_DEFINE_FINAL_TYPE(TlPairList, tl_pair_list, GTK_TYPE_BOX)

static unsigned picked_signal;

static GtkWidget *make_cells(TlPairList *self, const char *const texts[N_COLUMNS]) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 18);
  for (Column column = 0; column < N_COLUMNS; column++) {
    GtkLabel *cell = tl_caption_add(box, texts[column], "numeric");
    if (column <= COLUMN_OVERHEAD)
      g_object_set(cell, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
    else
      g_object_set(cell, "max-width-chars", 40, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    gtk_size_group_add_widget(self->columns[column], GTK_WIDGET(cell));
  }
  return box;
}

static char *name_line(const TlRun *run, TlStackId stack) {
  TlFrameId frame = tl_run_stack(run, stack)->user_frame;
  if (!frame)
    return g_strdup("—");
  g_autofree char *function = tl_run_function_name(run, frame);
  g_autofree char *location = tl_run_location_name(run, frame);
  return tl_run_frame(run, frame)->function ? g_strdup_printf("%s · %s", function, location)
                                            : g_steal_pointer(&location);
}

static GtkWidget *make_row(TlPairList *self, const TlSitePair *pair) {
  g_autofree char *impact = pair->impact ? tl_time_format(pair->impact) : g_strdup("—");
  g_autofree char *overhead = pair->overhead ? tl_time_format(pair->overhead) : g_strdup("—");
  g_autofree char *object =
      pair->object ? tl_run_object_name(self->run, pair->object) : g_strdup(_("new thread"));
  g_autofree char *signal = name_line(self->run, pair->signal_stack);
  g_autofree char *receive = name_line(self->run, pair->wait_stack);
  GtkWidget *cells = make_cells(self, (const char *[]){impact, overhead, object, signal, receive});

  double whole = (double)MAX(self->run->wall, 1);
  GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", (double)pair->impact / whole,
                                "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_prepend(GTK_BOX(cells), bar);
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", cells, NULL);
  /* Translators: for screen readers. Two source lines, an object and a time. */
  g_autofree char *name =
      g_strdup_printf(_("From %s to %s on %s, impact %s"), signal, receive, object, impact);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return row;
}

void tl_pair_list_show(TlPairList *self, GArray *pairs) {
  gtk_list_box_unselect_all(self->list);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  g_clear_pointer(&self->pairs, g_array_unref);
  gtk_widget_set_visible(GTK_WIDGET(self), pairs && pairs->len);
  if (!pairs)
    return;
  self->pairs = g_array_ref(pairs);
  for (unsigned i = 0; i < MIN(pairs->len, MOST_ROWS); i++)
    gtk_list_box_append(self->list, make_row(self, &g_array_index(pairs, TlSitePair, i)));
  g_autofree char *count =
      pairs->len > MOST_ROWS
          ? g_strdup_printf(_("First %d pairs"), MOST_ROWS)
          : g_strdup_printf(ngettext("%u pair", "%u pairs", pairs->len), pairs->len);
  gtk_label_set_text(self->count, count);
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, 0));
}

static void on_selected(TlPairList *self, GtkListBoxRow *row) {
  if (row)
    g_signal_emit(self, picked_signal, 0,
                  &g_array_index(self->pairs, TlSitePair, gtk_list_box_row_get_index(row)));
}

static void finalize(GObject *object) {
  TlPairList *self = TL_PAIR_LIST(object);
  g_clear_pointer(&self->pairs, g_array_unref);
  for (Column column = 0; column < N_COLUMNS; column++)
    g_object_unref(self->columns[column]);
  G_OBJECT_CLASS(tl_pair_list_parent_class)->finalize(object);
}

static void tl_pair_list_class_init(TlPairListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  picked_signal = g_signal_new("picked", TL_TYPE_PAIR_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void tl_pair_list_init(TlPairList *self) {
  for (Column column = 0; column < N_COLUMNS; column++)
    self->columns[column] = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  GtkWidget *heading = make_cells(
      self, (const char *[]){_("Impact"), _("Overhead"), _("Object"), _("Signal"), _("Receive")});
  gtk_widget_add_css_class(heading, "list-heading");
  self->count = tl_caption_add(heading, NULL, "pair-count");
  gtk_box_reorder_child_after(GTK_BOX(heading), GTK_WIDGET(self->count), NULL);
  gtk_box_append(GTK_BOX(self), heading);

  self->list = GTK_LIST_BOX(gtk_list_box_new());
  gtk_widget_add_css_class(GTK_WIDGET(self->list), "compact-list");
  g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(on_selected), self);
  gtk_box_append(GTK_BOX(self),
                 g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                              GTK_POLICY_NEVER, "vscrollbar-policy", GTK_POLICY_AUTOMATIC,
                              "propagate-natural-height", true, "max-content-height", MOST_HEIGHT,
                              NULL));
  gtk_widget_add_css_class(GTK_WIDGET(self), "pairs");
}

TlPairList *tl_pair_list_new(const TlRun *run) {
  TlPairList *self = g_object_new(TL_TYPE_PAIR_LIST, "orientation", GTK_ORIENTATION_VERTICAL,
                                  "visible", false, NULL);
  self->run = run;
  return self;
}
