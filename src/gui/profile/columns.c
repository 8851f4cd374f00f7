/* A name, a bar, and a table of figures that are all made, filled and sorted alike. */
#include "config.h"

#include "gui/profile/columns.h"

#include "core/analysis/profile/group-name.h"
#include "gui/bar.h"
#include "gui/profile/row-list.h"

#include <glib/gi18n.h>

typedef enum {
  FIGURE_TIME,
  FIGURE_SHARE,
  FIGURE_IMPACT,
  FIGURE_RUNNING,
  FIGURE_WAITS, /* this and the rest are of waits */
  FIGURE_TOTAL,
  FIGURE_MEDIAN,
  FIGURE_P99,
  FIGURE_LONGEST,
  N_FIGURES,
} Figure;

enum {
  COLUMN_NAME,
  COLUMN_BAR,
  COLUMN_FIRST_FIGURE,
};

static const char *const titles[N_FIGURES] = {
    N_("Time"),       N_("Share"),  N_("Impact"), N_("Running"), N_("Waits"),
    N_("Total Wait"), N_("Median"), N_("99th"),   N_("Longest"),
};

static int64_t value_of(const TlProfileRow *row, Figure figure) {
  switch (figure) {
  case FIGURE_IMPACT:
    return tl_profile_row_category(row, TL_CATEGORY_IMPACT);
  case FIGURE_RUNNING:
    return row->states[TL_STATE_RUNNING];
  case FIGURE_WAITS:
    return (int64_t)row->waits.count;
  case FIGURE_TOTAL:
    return row->waits.total;
  case FIGURE_MEDIAN:
    return row->waits.median;
  case FIGURE_P99:
    return row->waits.p99;
  case FIGURE_LONGEST:
    return tl_place_length(row->waits.longest);
  default:
    return row->time;
  }
}

static bool applies(const TlProfile *profile, Figure figure) {
  if (figure == FIGURE_IMPACT || figure == FIGURE_RUNNING)
    return (figure == FIGURE_IMPACT) == (profile->query->scope != TL_SCOPE_THREADS);
  return figure < FIGURE_WAITS || profile->has_waits;
}

/* NULL for nothing, so that the figures that matter stand out. */
static char *text_of(const TlProfile *profile, const TlProfileRow *row, Figure figure) {
  int64_t value = value_of(row, figure);
  if (value <= 0)
    return NULL;
  if (figure == FIGURE_SHARE)
    return g_strdup_printf(_("%.1f%%"), 100.0 * (double)value / (double)profile->total->time);
  return figure == FIGURE_WAITS ? g_strdup_printf("%'" G_GINT64_FORMAT, value)
                                : tl_time_format(value);
}

char *tl_columns_describe(const TlProfile *profile, const TlProfileRow *row) {
  g_autofree char *name = tl_group_distinct_name(profile->run, row->grouping, row->key);
  GString *line = g_string_new(name);
  for (Figure figure = 0; figure < N_FIGURES; figure++) {
    g_autofree char *text = applies(profile, figure) ? text_of(profile, row, figure) : NULL;
    if (text)
      g_string_append_printf(line, "\t%s %s", _(titles[figure]), text);
  }
  return g_string_free(line, false);
}

static TlRowItem *item_of(GtkListItem *cell) {
  return gtk_tree_list_row_get_item(gtk_list_item_get_item(cell));
}

/* Tooltips are made when asked for: setting one asks the display server where the pointer is. */
static gboolean explain_name(GtkWidget *box, int x, int y, gboolean keyboard, GtkTooltip *tooltip) {
  const char *note = gtk_label_get_text(GTK_LABEL(gtk_widget_get_last_child(box)));
  g_autofree char *both =
      g_strjoin("\n", gtk_label_get_text(GTK_LABEL(gtk_widget_get_first_child(box))),
                *note ? note : NULL, NULL);
  gtk_tooltip_set_text(tooltip, both);
  return true;
}

static gboolean explain_longest(GtkWidget *text, int x, int y, gboolean keyboard,
                                GtkTooltip *tooltip) {
  gtk_tooltip_set_text(tooltip, _("Go to Longest Wait"));
  return true;
}

static void set_up_name(GtkListItemFactory *factory, GtkListItem *cell) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  for (int i = 0; i < 2; i++)
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                i ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_widget_add_css_class(gtk_widget_get_last_child(box), "dim-label");
  gtk_widget_set_has_tooltip(box, true);
  g_signal_connect(box, "query-tooltip", G_CALLBACK(explain_name), NULL);
  gtk_list_item_set_child(
      cell, g_object_new(GTK_TYPE_TREE_EXPANDER, "child", box, "focusable", false, NULL));
}

static void bind_name(GtkListItemFactory *factory, GtkListItem *cell) {
  g_autoptr(TlRowItem) item = item_of(cell);
  const TlProfileRow *row = item->row;
  const TlRun *run = item->profile->run;
  GtkWidget *expander = gtk_list_item_get_child(cell);
  GtkWidget *box = gtk_tree_expander_get_child(GTK_TREE_EXPANDER(expander));
  g_autofree char *name = tl_group_distinct_name(run, row->grouping, row->key);
  g_autofree char *note = tl_profile_row_note(item->profile, row);
  gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(expander), gtk_list_item_get_item(cell));
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(box)), name);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(box)), note);

  /* GTK 4.8 has no way to name a row but through its widget, which is above the cell's. */
  GtkWidget *row_widget = gtk_widget_get_parent(gtk_widget_get_parent(expander));
  g_autofree char *description = tl_columns_describe(item->profile, row);
  if (row_widget)
    gtk_accessible_update_property(GTK_ACCESSIBLE(row_widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   description, -1);
}

static void unbind_name(GtkListItemFactory *factory, GtkListItem *cell) {
  gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(cell)), NULL);
}

GtkTreeListRow *tl_columns_row_at(GtkColumnView *view, double x, double y) {
  GtkWidget *widget = gtk_widget_pick(GTK_WIDGET(view), x, y, GTK_PICK_DEFAULT);
  while (widget && !GTK_IS_LIST_VIEW(gtk_widget_get_parent(widget)))
    widget = gtk_widget_get_parent(widget);
  while (widget && !GTK_IS_TREE_EXPANDER(widget))
    widget = gtk_widget_get_first_child(widget);
  return widget ? gtk_tree_expander_get_list_row(GTK_TREE_EXPANDER(widget)) : NULL;
}

static void set_up_bar(GtkListItemFactory *factory, GtkListItem *cell) {
  gtk_list_item_set_child(cell, tl_bar_new(GTK_ORIENTATION_HORIZONTAL));
}

static void bind_bar(GtkListItemFactory *factory, GtkListItem *cell) {
  g_autoptr(TlRowItem) item = item_of(cell);
  tl_bar_show_row(TL_BAR(gtk_list_item_get_child(cell)), item->row, item->profile->query->scope,
                  item->scale);
}

static void on_longest_clicked(GtkListItem *cell) {
  gtk_widget_activate_action(gtk_list_item_get_child(cell), "row.longest-at", "u",
                             gtk_list_item_get_position(cell));
}

static void set_up_figure(GtkListItemFactory *factory, GtkListItem *cell, void *figure) {
  GtkWidget *text = g_object_new(GTK_TYPE_INSCRIPTION, "xalign", 1.0, "min-chars", 0, NULL);
  gtk_list_item_set_child(cell, text);
  if (GPOINTER_TO_UINT(figure) != FIGURE_LONGEST)
    return;
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_longest_clicked), cell);
  gtk_widget_add_controller(text, GTK_EVENT_CONTROLLER(click));
  gtk_widget_add_css_class(text, "accent");
  gtk_widget_set_cursor_from_name(text, "pointer");
  gtk_widget_set_has_tooltip(text, true);
  g_signal_connect(text, "query-tooltip", G_CALLBACK(explain_longest), NULL);
}

static void bind_figure(GtkListItemFactory *factory, GtkListItem *cell, void *data) {
  g_autoptr(TlRowItem) item = item_of(cell);
  GtkWidget *child = gtk_list_item_get_child(cell);
  g_autofree char *text = text_of(item->profile, item->row, GPOINTER_TO_UINT(data));
  gtk_inscription_set_text(GTK_INSCRIPTION(child), text);
  gtk_widget_set_can_target(child, text != NULL);
}

/* The first click on a heading brings the largest to the top. */
static int compare_figures(gconstpointer first, gconstpointer second, void *figure) {
  int64_t a = value_of(((const TlRowItem *)first)->row, GPOINTER_TO_UINT(figure));
  int64_t b = value_of(((const TlRowItem *)second)->row, GPOINTER_TO_UINT(figure));
  return (b > a) - (b < a);
}

static int compare_names(gconstpointer first, gconstpointer second, void *data) {
  const TlRowItem *a = first, *b = second;
  if (a->row->grouping == TL_GROUP_CONCURRENCY && b->row->grouping == TL_GROUP_CONCURRENCY)
    return (int)a->row->key - (int)b->row->key;
  return strverscmp(tl_row_item_sorting_name(a), tl_row_item_sorting_name(b));
}

static GtkColumnViewColumn *add_column(GtkColumnView *view, GCallback set_up, GCallback bind,
                                       GCompareDataFunc compare, Figure figure, int width) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", set_up, GUINT_TO_POINTER(figure));
  g_signal_connect(factory, "bind", bind, GUINT_TO_POINTER(figure));
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(_(titles[figure]), factory);
  g_autoptr(GtkSorter) sorter =
      GTK_SORTER(gtk_custom_sorter_new(compare, GUINT_TO_POINTER(figure), NULL));
  g_object_set(column, "sorter", sorter, "fixed-width", width, "resizable", true, NULL);
  gtk_column_view_append_column(view, column);
  return column;
}

void tl_columns_add(GtkColumnView *view) {
  GtkColumnViewColumn *name =
      add_column(view, G_CALLBACK(set_up_name), G_CALLBACK(bind_name), compare_names, 0, 220);
  g_signal_connect(gtk_column_view_column_get_factory(name), "unbind", G_CALLBACK(unbind_name),
                   NULL);
  gtk_column_view_column_set_expand(name, true);
  gtk_column_view_column_set_expand(add_column(view, G_CALLBACK(set_up_bar), G_CALLBACK(bind_bar),
                                               compare_figures, FIGURE_TIME, 130),
                                    true);
  for (Figure figure = 0; figure < N_FIGURES; figure++)
    add_column(view, G_CALLBACK(set_up_figure), G_CALLBACK(bind_figure), compare_figures, figure,
               figure == FIGURE_TOTAL || figure == FIGURE_WAITS ? 88 : 76);

  /* The headings' widgets are GTK's own, and only reached this way. */
  GtkWidget *heading = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(view)));
  for (int i = 0; heading; heading = gtk_widget_get_next_sibling(heading), i++)
    if (i >= COLUMN_FIRST_FIGURE)
      gtk_widget_set_direction(gtk_widget_get_first_child(heading), GTK_TEXT_DIR_RTL);
}

void tl_columns_adapt(GtkColumnView *view, const TlProfile *profile) {
  GListModel *columns = gtk_column_view_get_columns(view);
  g_autoptr(GtkColumnViewColumn) name = g_list_model_get_item(columns, COLUMN_NAME);
  g_autoptr(GtkColumnViewColumn) bar = g_list_model_get_item(columns, COLUMN_BAR);
  gtk_column_view_column_set_title(name, tl_grouping_label(profile->query->primary));
  gtk_column_view_column_set_title(bar, profile->query->scope >= TL_SCOPE_CPU ? _("CPU Time")
                                        : profile->query->scope == TL_SCOPE_PATH
                                            ? _("Critical Path")
                                            : _("All Threads’ Time"));
  for (Figure figure = 0; figure < N_FIGURES; figure++) {
    g_autoptr(GtkColumnViewColumn) column =
        g_list_model_get_item(columns, COLUMN_FIRST_FIGURE + figure);
    gtk_column_view_column_set_visible(column, applies(profile, figure));
  }
}
