/* Each column is a button, so that the keyboard and screen readers reach it. */
#include "config.h"

#include "gui/summary/histogram.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/profile/level.h"
#include "gui/bar.h"

#include <glib/gi18n.h>

#define MOST_LABELS 10

static GtkWidget *caption(const char *text) {
  GtkWidget *label = gtk_label_new(text);
  gtk_widget_add_css_class(label, "caption");
  return label;
}

static GtkWidget *make_column(const TlProfile *levels, guint index, TlTime scale, bool roomy) {
  const TlProfileRow *row = levels->total->children->pdata[index];
  double percent = 100.0 * (double)row->time / (double)levels->total->time;
  g_autofree char *share = g_strdup_printf(_("%.0f%%"), percent);
  g_autofree char *name = tl_group_name(levels->run, row->grouping, row->key);
  g_autofree char *note = tl_profile_row_note(levels, row);
  g_autofree char *time = tl_time_format(row->time);
  g_autofree char *description = g_strdup_printf("%s (%s): %s, %s", name, note, time, share);

  GtkWidget *bar = tl_bar_new(GTK_ORIENTATION_VERTICAL);
  tl_bar_show_row(TL_BAR(bar), row, TL_SCOPE_PATH, scale);
  gtk_widget_set_has_tooltip(bar, false);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  if (roomy)
    gtk_box_append(GTK_BOX(box), caption(share));
  gtk_box_append(GTK_BOX(box), bar);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", box, "has-frame", false, "hexpand",
                                   true, "tooltip-text", description, NULL);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "summary.level");
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, description,
                                 -1);
  return button;
}

GtkWidget *tl_histogram_new(const TlProfile *levels) {
  const GPtrArray *rows = levels->total->children;
  TlTime scale = 0;
  int last = tl_level_of(levels->query->cpus ? levels->query->cpus : levels->run->cpus);
  for (guint i = 0; i < rows->len; i++) {
    const TlProfileRow *row = rows->pdata[i];
    scale = MAX(scale, row->time);
    last = MAX(last, (int)row->key);
  }

  /* A label spans the columns up to the next one. */
  int span = last / MOST_LABELS + 1;
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", true, "vexpand", true, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(grid), "histogram");
  if (span == 1)
    gtk_widget_add_css_class(GTK_WIDGET(grid), "roomy");
  for (guint i = 0; i < rows->len; i++)
    gtk_grid_attach(grid, make_column(levels, i, scale, span == 1),
                    (int)((const TlProfileRow *)rows->pdata[i])->key, 0, 1, 1);
  gtk_grid_attach(grid, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), 0, 1, last + 1, 1);
  for (int level = 0; level <= last; level += span) {
    g_autofree char *number = g_strdup_printf("%u", tl_level_least((uint8_t)level));
    GtkWidget *label = caption(number);
    gtk_label_set_xalign(GTK_LABEL(label), span == 1 ? 0.5F : 0);
    gtk_grid_attach(grid, label, level, 2, span, 1);
  }
  return GTK_WIDGET(grid);
}
