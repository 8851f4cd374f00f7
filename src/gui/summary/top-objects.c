/* Impact is drawn against the run and waiting against the most waiting, so that an object which
 * only looks guilty is plain to see. */
#include "config.h"

#include "gui/summary/top-objects.h"

#include "core/analysis/profile/group-name.h"
#include "core/model/names.h"
#include "gui/bar.h"
#include "gui/context-menu.h"
#include "gui/row-selection.h"

#include <glib/gi18n.h>

typedef struct {
  const TlSummary *summary;
  TlViewState *state;
} List;

static const TlProfileRow *row_of(const List *list, GtkListBoxRow *widget) {
  int index = gtk_list_box_row_get_index(widget) - 1; /* after the headings */
  return g_array_index(list->summary->top, TlSummaryObject, index).row;
}

static void on_activated(GtkListBox *box, GtkListBoxRow *widget, const List *list) {
  const TlProfileRow *row = row_of(list, widget);
  const TlSelection *selection = tl_row_select(list->state, list->summary->objects, row);
  if (selection->has_transitions)
    tl_view_state_show_source(list->state, selection, TL_SOURCE_TRANSITION);
  else
    tl_row_drill_down(list->state, list->summary->objects, row, TL_GROUP_SOURCE);
}

static void on_menu_wanted(GtkWidget *widget, double x, double y, void *data) {
  const List *list = data;
  tl_row_select(list->state, list->summary->objects, row_of(list, GTK_LIST_BOX_ROW(widget)));
  tl_context_menu_show(widget, list->state, NULL, x, y);
}

static GtkWidget *make_label(const char *text, const char *style) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_MIDDLE, NULL);
  gtk_widget_add_css_class(label, style);
  return label;
}

static GtkWidget *stack_up(GtkWidget *upper, GtkWidget *lower) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  gtk_box_append(GTK_BOX(box), upper);
  gtk_box_append(GTK_BOX(box), lower);
  return box;
}

static GtkWidget *line_up(GtkWidget *name, GtkWidget *impact, GtkWidget *wait) {
  GtkGrid *grid =
      g_object_new(GTK_TYPE_GRID, "column-homogeneous", true, "column-spacing", 12, NULL);
  gtk_grid_attach(grid, name, 0, 0, 2, 1);
  gtk_grid_attach(grid, impact, 2, 0, 1, 1);
  gtk_grid_attach(grid, wait, 3, 0, 1, 1);
  return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", grid, NULL);
}

static char *describe_lines(const TlRun *run, const TlSummaryObject *object) {
  g_autofree char *signal = tl_run_location_name(run, object->signal);
  g_autofree char *wait = tl_run_location_name(run, object->wait);
  if (object->signal && object->wait)
    return g_strdup_printf(_("From %s to %s"), signal, wait);
  return object->wait ? g_strdup_printf(_("Waited for at %s"), wait) : g_strdup("");
}

static GtkWidget *make_row(const TlProfile *profile, const TlSummaryObject *object,
                           TlTime most_wait) {
  const TlProfileRow *row = object->row;
  TlTime impact = tl_profile_row_category(row, TL_CATEGORY_IMPACT);
  g_autofree char *name = tl_group_distinct_name(profile->run, row->grouping, row->key);
  g_autofree char *lines = describe_lines(profile->run, object);
  g_autofree char *impact_length = tl_time_format(impact);
  g_autofree char *impact_text =
      impact ? g_strdup_printf(_("%s, %.0f%%"), impact_length,
                               100.0 * (double)impact / (double)profile->total->time)
             : g_strdup(_("None"));
  g_autofree char *wait_text = tl_time_format(row->waits.total);
  g_autofree char *description =
      g_strdup_printf(_("%s: impact %s, total wait %s"), name, impact_text, wait_text);

  GtkWidget *impact_bar = tl_bar_new(GTK_ORIENTATION_HORIZONTAL);
  GtkWidget *wait_bar = tl_bar_new(GTK_ORIENTATION_HORIZONTAL);
  tl_bar_show_category(TL_BAR(impact_bar), row, TL_CATEGORY_IMPACT, profile->total->time);
  tl_bar_show_wait(TL_BAR(wait_bar), row->waits.total, most_wait);
  GtkWidget *widget = line_up(stack_up(make_label(name, "heading"), make_label(lines, "note")),
                              stack_up(make_label(impact_text, "numeric"), impact_bar),
                              stack_up(make_label(wait_text, "numeric"), wait_bar));
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, description,
                                 -1);
  return widget;
}

GtkWidget *tl_top_objects_new(const TlSummary *summary, TlViewState *state) {
  GtkWidget *box = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign",
                                GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class(box, "boxed-list");
  List *list = g_memdup2(&(List){summary, state}, sizeof(List));
  g_object_set_data_full(G_OBJECT(box), "list", list, g_free);
  g_signal_connect(box, "row-activated", G_CALLBACK(on_activated), list);

  GtkWidget *headings = line_up(
      make_label(summary->top->len ? _("Object") : _("No thread waited for any object"), "note"),
      make_label(_("Impact"), "note"), make_label(_("Total Wait"), "note"));
  g_object_set(
      headings, "activatable", false, "focusable", false, "tooltip-text",
      _("Impact is the time for which an object delays the end of the run. Total wait adds "
        "up all threads’ waits for it, whether or not they delay anything."),
      NULL);
  gtk_list_box_append(GTK_LIST_BOX(box), headings);

  TlTime most_wait = summary->objects->total->time;
  for (guint i = 0; i < summary->top->len; i++)
    most_wait = MAX(most_wait, g_array_index(summary->top, TlSummaryObject, i).row->waits.total);
  for (guint i = 0; i < summary->top->len; i++) {
    GtkWidget *row =
        make_row(summary->objects, &g_array_index(summary->top, TlSummaryObject, i), most_wait);
    tl_context_menu_attach(row, on_menu_wanted, list);
    gtk_list_box_append(GTK_LIST_BOX(box), row);
  }
  return box;
}
