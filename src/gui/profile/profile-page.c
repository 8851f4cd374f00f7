/* The controls around the table. They only set the view-state, and then follow it. */
#include "config.h"

#include "gui/profile/profile-page.h"

#include "gui/chips.h"
#include "gui/legend.h"
#include "gui/picture.h"
#include "gui/profile/flame-graph.h"
#include "gui/profile/row-commands.h"
#include "gui/refresher.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define TL_TYPE_PROFILE_PAGE (tl_profile_page_get_type())
G_DECLARE_FINAL_TYPE(TlProfilePage, tl_profile_page, TL, PROFILE_PAGE, GtkBox)

struct _TlProfilePage {
  GtkBox parent;
  TlViewState *state;
  bool following; /* the controls are being set from the state */

  GtkWidget *toolbar;
  GtkToggleButton *path_button, *threads_button, *cpu_button;
  GtkWidget *flames;
  GtkDropDown *primary, *secondary;
  GtkEditable *search;
  GtkOverlay *overlay;
  TlRowTable *table;
  AdwStatusPage *empty;
  GtkStack *legends;
};

G_DEFINE_FINAL_TYPE(TlProfilePage, tl_profile_page, GTK_TYPE_BOX)

static void explain_emptiness(TlProfilePage *self) {
  const TlProfile *profile = tl_row_table_profile(self->table);
  if (!profile)
    return;
  g_autofree char *reason = g_markup_escape_text(
      profile->total->children ? _("No row’s name holds the text searched for.")
                               : tl_profile_why_empty(profile),
      -1);
  adw_status_page_set_description(self->empty, reason);
  gtk_widget_set_visible(GTK_WIDGET(self->empty), tl_row_table_is_empty(self->table));
}

static void *make_profile(TlRun *run, TlProfileQuery *query, GCancellable *cancellable) {
  return tl_profile_new(run, query, cancellable);
}

static void show_profile(GtkWidget *page, void *result) {
  TlProfilePage *self = TL_PROFILE_PAGE(page);
  TlProfile *profile = result;
  gtk_stack_set_visible_child_name(self->legends,
                                   profile->query->scope == TL_SCOPE_THREADS ? "threads" : "path");
  tl_flame_graph_show(self->flames, profile);
  tl_row_table_show(self->table, profile);
  explain_emptiness(self);
}

static const TlRefresh refresh = {TL_CHANGED_PATH | TL_CHANGED_CPUS | TL_CHANGED_RANGE |
                                      TL_CHANGED_FILTERS | TL_CHANGED_GROUPING,
                                  make_profile, (GDestroyNotify)tl_profile_unref, show_profile};

static void follow_state(TlProfilePage *self, unsigned changes) {
  if (!(changes & TL_CHANGED_GROUPING))
    return;
  const TlViewpoint *now = tl_view_state_now(self->state);
  bool cpu = now->grouping.scope >= TL_SCOPE_CPU;
  self->following = true;
  gtk_toggle_button_set_active(
      now->grouping.scope == tl_scope_of(false, cpu) ? self->path_button : self->threads_button,
      true);
  gtk_toggle_button_set_active(self->cpu_button, cpu);
  gtk_drop_down_set_selected(self->primary, now->grouping.primary - 1);
  gtk_drop_down_set_selected(self->secondary, now->grouping.secondary);
  self->following = false;
}

static void on_grouping_chosen(TlProfilePage *self) {
  if (self->following)
    return;
  TlViewGrouping grouping = {gtk_drop_down_get_selected(self->primary) + 1,
                             gtk_drop_down_get_selected(self->secondary),
                             tl_scope_of(gtk_toggle_button_get_active(self->threads_button),
                                         gtk_toggle_button_get_active(self->cpu_button))};
  /* Samples are about code. */
  if (grouping.scope >= TL_SCOPE_CPU &&
      tl_view_state_now(self->state)->grouping.scope < TL_SCOPE_CPU &&
      grouping.primary < TL_GROUP_SOURCE)
    grouping.primary = TL_GROUP_STACK;
  if (grouping.secondary == grouping.primary)
    grouping.secondary = TL_GROUP_NONE;
  tl_view_state_set_grouping(self->state, grouping);
  follow_state(self, TL_CHANGED_GROUPING);
}

static void on_search_changed(TlProfilePage *self) {
  tl_row_table_search(self->table, gtk_editable_get_text(self->search));
  explain_emptiness(self);
}

static gboolean grab_focus(GtkWidget *page) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_PROFILE_PAGE(page)->table));
}

static void on_search_stopped(TlProfilePage *self) {
  gtk_editable_set_text(self->search, "");
  grab_focus(GTK_WIDGET(self));
}

static void start_search(GtkWidget *page, const char *name, GVariant *parameter) {
  gtk_widget_grab_focus(GTK_WIDGET(TL_PROFILE_PAGE(page)->search));
}

static void dispose(GObject *object) {
  TlProfilePage *self = TL_PROFILE_PAGE(object);
  self->following = true;
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_profile_page_parent_class)->dispose(object);
}

static void tl_profile_page_class_init(TlProfilePageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  widget_class->grab_focus = grab_focus;
  g_type_ensure(TL_TYPE_ROW_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/profile-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, toolbar);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, path_button);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, threads_button);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, cpu_button);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, primary);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, secondary);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, search);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, overlay);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, table);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, empty);
  gtk_widget_class_bind_template_child(widget_class, TlProfilePage, legends);
  gtk_widget_class_bind_template_callback(widget_class, on_grouping_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback(widget_class, grab_focus);
  gtk_widget_class_install_action(widget_class, "profile.search", NULL, start_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "profile.search",
                                      NULL);
}

static void list_groupings(GtkDropDown *menu, TlGrouping first) {
  g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
  for (TlGrouping grouping = first; grouping < TL_N_GROUPINGS; grouping++)
    gtk_string_list_append(labels, tl_grouping_label(grouping));
  gtk_drop_down_set_model(menu, G_LIST_MODEL(labels));
}

static void tl_profile_page_init(TlProfilePage *self) {
  self->following = true;
  gtk_widget_init_template(GTK_WIDGET(self));
  list_groupings(self->primary, TL_GROUP_NONE + 1);
  list_groupings(self->secondary, TL_GROUP_NONE);
  gtk_stack_add_named(self->legends, tl_legend_new(TL_LEGEND_CATEGORIES | TL_LEGEND_CLASSES),
                      "path");
  gtk_stack_add_named(self->legends, tl_legend_new(TL_LEGEND_STATES), "threads");
  tl_picture_offer(GTK_WIDGET(self), GTK_WIDGET(self->table));
}

GtkWidget *tl_profile_page_new(TlViewState *state) {
  TlProfilePage *self = g_object_new(TL_TYPE_PROFILE_PAGE, NULL);
  self->state = g_object_ref(state);
  gtk_box_insert_child_after(GTK_BOX(self), self->flames = tl_flame_graph_new(state),
                             self->toolbar);
  gtk_box_insert_child_after(
      GTK_BOX(self), tl_chips_new(state, TL_CHANGED_RANGE | TL_CHANGED_CPUS | TL_CHANGED_FILTERS),
      self->toolbar);
  gtk_overlay_add_overlay(self->overlay, tl_refresher_attach(GTK_WIDGET(self), state, &refresh));
  tl_row_commands_attach(self->table, state);
  g_signal_connect_object(state, "changed", G_CALLBACK(follow_state), self, G_CONNECT_SWAPPED);
  follow_state(self, TL_CHANGED_GROUPING);
  return GTK_WIDGET(self);
}
