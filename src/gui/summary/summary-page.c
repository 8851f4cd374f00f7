/* The page follows the range, the path and the processors, but not the filters: its figures set
 * filters to show their evidence, and must still be of the run when the user comes back. */
#include "config.h"

#include "gui/summary/summary-page.h"

#include "core/report/overview.h"
#include "gui/bar.h"
#include "gui/chips.h"
#include "gui/legend.h"
#include "gui/picture.h"
#include "gui/refresher.h"
#include "gui/row-selection.h"
#include "gui/summary/finding-list.h"
#include "gui/summary/histogram.h"
#include "gui/summary/top-objects.h"

#include <adwaita.h>
#include <glib/gi18n.h>

typedef struct {
  TlSummary *summary;
  TlProfile *levels;
} Figures;

#define TL_TYPE_SUMMARY_PAGE (tl_summary_page_get_type())
G_DECLARE_FINAL_TYPE(TlSummaryPage, tl_summary_page, TL, SUMMARY_PAGE, AdwBin)

struct _TlSummaryPage {
  AdwBin parent;
  TlViewState *state;
  Figures *figures;

  GtkOverlay *overlay;
  GtkWidget *content, *evidence, *lines_button;
  GtkLabel *facts, *headline, *details;
  GtkBox *categories;
  GtkSpinButton *cpus;
  TlBar *path_bar;
  AdwBin *objects, *histogram, *legend;
  GtkListBox *diagnostics;
  GtkWidget *diagnostics_section;
};

G_DEFINE_FINAL_TYPE(TlSummaryPage, tl_summary_page, ADW_TYPE_BIN)

static void free_figures(void *data) {
  Figures *figures = data;
  g_clear_pointer(&figures->summary, tl_summary_free);
  g_clear_pointer(&figures->levels, tl_profile_unref);
  g_free(figures);
}

static void *make_figures(TlRun *run, TlProfileQuery *query, GCancellable *cancellable) {
  TlProfileQuery by_level = {TL_SCOPE_PATH, TL_GROUP_CONCURRENCY, TL_GROUP_NONE,
                             query->range,  query->cpus,          query->path};
  Figures *figures = g_new(Figures, 1);
  figures->summary = tl_summary_new(run, &by_level, cancellable);
  figures->levels = tl_profile_new(run, &by_level, cancellable);
  if (!figures->summary || !figures->levels)
    g_clear_pointer(&figures, free_figures);
  return figures;
}

static GtkWidget *make_category(const TlProfileRow *total, TlCategory category) {
  TlTime time = tl_profile_row_category(total, category);
  g_autofree char *length = tl_time_format(time);
  g_autofree char *figure =
      g_strdup_printf(_("%s, %.0f%%"), length, 100.0 * (double)time / (double)total->time);
  const char *name = tl_term_label(TL_TERMS_CATEGORY, category);
  g_autofree char *description = g_strdup_printf("%s: %s", name, figure);

  GtkWidget *swatch = tl_bar_new(GTK_ORIENTATION_HORIZONTAL);
  tl_bar_show_category(TL_BAR(swatch), total, category, time);
  g_object_set(swatch, "hexpand", false, "has-tooltip", false, NULL);
  gtk_widget_add_css_class(swatch, "swatch");
  GtkWidget *value = gtk_label_new(time ? figure : _("None"));
  gtk_widget_add_css_class(value, "body");
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_box_append(GTK_BOX(box), swatch);
  gtk_box_append(GTK_BOX(box), gtk_label_new(name));
  gtk_box_append(GTK_BOX(box), value);

  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "child", box, "has-frame", false, "tooltip-text",
                   tl_legend_explain(TL_TERMS_CATEGORY, category), NULL);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", category);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "summary.category");
  gtk_widget_set_sensitive(button, time > 0);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, description,
                                 -1);
  return button;
}

static void show_evidence(TlSummaryPage *self, const Figures *figures) {
  const TlProfileRow *total = figures->levels->total;
  for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(self->categories)));)
    gtk_box_remove(self->categories, old);
  adw_bin_set_child(self->objects, NULL);
  gtk_widget_set_visible(self->evidence, total->time > 0);
  if (total->time <= 0)
    return;
  tl_bar_show_row(self->path_bar, total, TL_SCOPE_PATH, total->time);
  for (size_t i = 0; i < TL_N_CATEGORIES; i++)
    gtk_box_append(self->categories, make_category(total, tl_profile_category_order[i]));
  adw_bin_set_child(self->objects, tl_top_objects_new(figures->summary, self->state));
  adw_bin_set_child(self->histogram, tl_histogram_new(figures->levels));
}

static void show_figures(GtkWidget *page, void *result) {
  TlSummaryPage *self = TL_SUMMARY_PAGE(page);
  Figures *figures = result;
  const TlSummary *summary = figures->summary;
  const TlRun *run = summary->objects->run;
  g_autofree char *facts = tl_overview_facts(run, summary->objects->query);
  g_autofree char *command = g_utf8_make_valid(run->command ? run->command : "", -1);
  g_autofree char *heading = g_strdup_printf("%s · %s", command, facts);
  g_autoptr(GString) details = g_string_new(NULL);
  for (guint i = 0; i < summary->details->len; i++)
    g_string_append_printf(details, "%s%s", i ? "\n" : "", (char *)summary->details->pdata[i]);

  gtk_label_set_text(self->facts, heading);
  gtk_label_set_text(self->headline, summary->headline);
  gtk_label_set_text(self->details, details->str);
  gtk_widget_set_visible(GTK_WIDGET(self->details), details->len > 0);
  gtk_widget_set_visible(self->lines_button, summary->object != NULL);
  show_evidence(self, figures);
  gtk_widget_show(self->content);
  g_clear_pointer(&self->figures, free_figures);
  self->figures = figures;
}

static const TlRefresh refresh = {TL_CHANGED_PATH | TL_CHANGED_CPUS | TL_CHANGED_RANGE,
                                  make_figures, free_figures, show_figures};

static void show_lines(GtkWidget *page, const char *name, GVariant *parameter) {
  TlSummaryPage *self = TL_SUMMARY_PAGE(page);
  const TlSummary *summary = self->figures->summary;
  tl_view_state_show_source(self->state,
                            tl_row_select(self->state, summary->objects, summary->object),
                            TL_SOURCE_TRANSITION);
}

static void show_category(GtkWidget *page, const char *name, GVariant *parameter) {
  static const TlGrouping telling[TL_N_CATEGORIES] = {[TL_CATEGORY_CRUISE] = TL_GROUP_THREAD,
                                                      [TL_CATEGORY_IMPACT] = TL_GROUP_OBJECT,
                                                      [TL_CATEGORY_BLOCKING] = TL_GROUP_SOURCE,
                                                      [TL_CATEGORY_OVERHEAD] = TL_GROUP_OBJECT};
  TlSummaryPage *self = TL_SUMMARY_PAGE(page);
  TlCategory category = g_variant_get_uint32(parameter);
  TlProfile *levels = self->figures->levels;
  TlProfileRow row = {TL_GROUP_CATEGORY, 1 + (TlKey)category, levels->total};
  tl_row_drill_down(self->state, levels, &row, telling[category]);
}

static void show_level(GtkWidget *page, const char *name, GVariant *index) {
  TlSummaryPage *self = TL_SUMMARY_PAGE(page);
  TlProfile *levels = self->figures->levels;
  const TlProfileRow *row = levels->total->children->pdata[g_variant_get_uint32(index)];
  bool has_lines = tl_profile_row_category(row, TL_CATEGORY_CRUISE) < row->time / 2;
  tl_row_drill_down(self->state, levels, row, has_lines ? TL_GROUP_SOURCE : TL_GROUP_THREAD);
}

static void follow_cpus(TlSummaryPage *self) {
  uint32_t cpus = tl_view_state_now(self->state)->cpus;
  gtk_spin_button_set_value(self->cpus, cpus ? cpus : tl_view_state_run(self->state)->cpus);
}

static void on_cpus_chosen(TlSummaryPage *self) {
  uint32_t cpus = (uint32_t)gtk_spin_button_get_value_as_int(self->cpus);
  tl_view_state_set_cpus(self->state, cpus == tl_view_state_run(self->state)->cpus ? 0 : cpus);
}

static void list_diagnostics(TlSummaryPage *self, const TlRun *run) {
  static const char *const icons[TL_N_SEVERITIES] = {
      "dialog-information-symbolic", "dialog-warning-symbolic", "dialog-error-symbolic"};
  gtk_widget_set_visible(self->diagnostics_section, run->diagnostics->len > 0);
  for (guint i = 0; i < run->diagnostics->len; i++) {
    const TlDiagnostic *diagnostic = &g_array_index(run->diagnostics, TlDiagnostic, i);
    g_autofree char *text = g_utf8_make_valid(diagnostic->text ? diagnostic->text : "", -1);
    GtkWidget *icon =
        gtk_image_new_from_icon_name(icons[MIN(diagnostic->severity, TL_SEVERITY_ERROR)]);
    gtk_widget_set_tooltip_text(icon, tl_term_label(TL_TERMS_SEVERITY, diagnostic->severity));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_box_append(GTK_BOX(box), icon);
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", true,
                                "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                                TL_NARROWEST_PARAGRAPH, "selectable", true, NULL));
    gtk_list_box_append(self->diagnostics, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box,
                                                        "activatable", false, NULL));
  }
}

/* The scrolled window, so that the page keys work and no sentence is selected by taking focus. */
static gboolean grab_focus(GtkWidget *page) {
  return gtk_widget_grab_focus(gtk_overlay_get_child(TL_SUMMARY_PAGE(page)->overlay));
}

static void finalize(GObject *object) {
  TlSummaryPage *self = TL_SUMMARY_PAGE(object);
  g_clear_pointer(&self->figures, free_figures);
  g_object_unref(self->state);
  G_OBJECT_CLASS(tl_summary_page_parent_class)->finalize(object);
}

static void tl_summary_page_class_init(TlSummaryPageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->grab_focus = grab_focus;
  g_type_ensure(TL_TYPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/summary-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, overlay);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, content);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, evidence);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, lines_button);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, facts);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, headline);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, details);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, categories);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, legend);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, cpus);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, path_bar);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, objects);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, histogram);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, diagnostics);
  gtk_widget_class_bind_template_child(widget_class, TlSummaryPage, diagnostics_section);
  gtk_widget_class_install_action(widget_class, "summary.lines", NULL, show_lines);
  gtk_widget_class_install_action(widget_class, "summary.category", "u", show_category);
  gtk_widget_class_install_action(widget_class, "summary.level", "u", show_level);
}

static void tl_summary_page_init(TlSummaryPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_label_set_width_chars(self->headline, TL_NARROWEST_PARAGRAPH);
  gtk_label_set_width_chars(self->details, TL_NARROWEST_PARAGRAPH);
  adw_bin_set_child(self->legend, tl_legend_new(TL_LEGEND_CLASSES));
  tl_picture_offer(GTK_WIDGET(self), self->content);
}

GtkWidget *tl_summary_page_new(TlViewState *state) {
  TlSummaryPage *self = g_object_new(TL_TYPE_SUMMARY_PAGE, NULL);
  self->state = g_object_ref(state);
  gtk_box_insert_child_after(GTK_BOX(self->content), tl_finding_list_new(state),
                             gtk_widget_get_first_child(self->content));
  gtk_box_prepend(GTK_BOX(self->content), tl_chips_new(state, TL_CHANGED_RANGE | TL_CHANGED_CPUS));
  gtk_overlay_add_overlay(self->overlay, tl_refresher_attach(GTK_WIDGET(self), state, &refresh));
  list_diagnostics(self, tl_view_state_run(state));
  follow_cpus(self);
  g_signal_connect_object(state, "changed", G_CALLBACK(follow_cpus), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped(self->cpus, "value-changed", G_CALLBACK(on_cpus_chosen), self);
  return GTK_WIDGET(self);
}
