/* Lists the activities, each with its newest results beneath it. */
#include "config.h"

#include "gui/wizard/sidebar.h"

#include "core/record/activity-list.h"
#include "gui/wizard/activity-actions.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define RESULTS_WHEN_FOLDED 3

struct _TlSidebar {
  AdwBin parent_instance;
  GtkListBox *list;
  GHashTable *unfolded; /* the paths of the activities that show all their results */
};

G_DEFINE_FINAL_TYPE(TlSidebar, tl_sidebar, ADW_TYPE_BIN)

static void aim(void *actionable, const char *action, const char *path) {
  gtk_actionable_set_action_target_value(actionable, g_variant_new_bytestring(path));
  gtk_actionable_set_action_name(actionable, action);
}

static void add_row(TlSidebar *self, GtkWidget *child, const char *label, const char *action,
                    const char *path) {
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", child, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_add_css_class(row, GTK_IS_LABEL(child) ? "result" : "activity");
  aim(row, action, path);
  gtk_list_box_append(self->list, row);
}

static GtkWidget *label_new(const char *text, const char *style) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                      PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){style, NULL}, NULL);
}

static void make_menu(GtkMenuButton *button, void *path) {
  static const char *const items[][2] = {
      {N_("R_un Again"), "launchpad.run"},         {N_("_Edit…"), "launchpad.edit"},
      {N_("_Duplicate"), "activity.duplicate"},    {N_("_Rename…"), "activity.rename"},
      {N_("_Save a Copy As…"), "activity.export"}, {N_("Move to _Trash"), "activity.trash"},
  };
  if (gtk_menu_button_get_menu_model(button) != NULL)
    return;
  g_autoptr(GMenu) menu = g_menu_new();
  for (size_t i = 0; i < G_N_ELEMENTS(items); i++) {
    g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i][0]), NULL);
    g_menu_item_set_action_and_target_value(item, items[i][1], g_variant_new_bytestring(path));
    g_menu_append_item(menu, item);
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void *add_button(GtkWidget *box, GType type, const char *icon, char *purpose) {
  GtkWidget *button = g_object_new(type, "icon-name", icon, "tooltip-text", purpose, "has-frame",
                                   FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                 -1);
  g_free(purpose);
  gtk_box_append(GTK_BOX(box), button);
  return button;
}

static void add_activity(TlSidebar *self, const TlListedActivity *activity) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_box_append(GTK_BOX(box), label_new(activity->title, "heading"));
  GtkButton *run = add_button(box, GTK_TYPE_BUTTON, "media-playback-start-symbolic",
                              g_strdup_printf(_("Run %s"), activity->title));
  aim(run, "launchpad.run", activity->path);
  GtkMenuButton *more = add_button(box, GTK_TYPE_MENU_BUTTON, "view-more-symbolic",
                                   g_strdup_printf(_("More for %s"), activity->title));
  gtk_menu_button_set_create_popup_func(more, make_menu, g_strdup(activity->path), g_free);
  add_row(self, box, activity->title, "launchpad.edit", activity->path);
}

static char *result_title(const char *path) {
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return g_filename_display_basename(path);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(status.st_mtime);
  /* Translators: when a result was made; see g_date_time_format(). */
  return g_date_time_format(time, _("%-d %b %Y, %H:%M:%S"));
}

static void add_results(TlSidebar *self, const TlListedActivity *activity) {
  unsigned count = g_strv_length(activity->results);
  bool all =
      count <= RESULTS_WHEN_FOLDED + 1 || g_hash_table_contains(self->unfolded, activity->path);
  for (unsigned i = 0; i < (all ? count : RESULTS_WHEN_FOLDED); i++) {
    g_autofree char *title = result_title(activity->results[i]);
    g_autofree char *spoken =
        g_strdup_printf(_("Result of %1$s from %2$s"), activity->title, title);
    g_autofree char *file = g_filename_display_name(activity->results[i]);
    GtkWidget *label = label_new(title, "numeric");
    gtk_widget_set_tooltip_text(label, file);
    add_row(self, label, spoken, "launchpad.open-result", activity->results[i]);
  }
  if (!all) {
    unsigned rest = count - RESULTS_WHEN_FOLDED;
    g_autofree char *text =
        g_strdup_printf(ngettext("Show %u older result", "Show %u older results", rest), rest);
    add_row(self, label_new(text, "dim-label"), text, "sidebar.unfold", activity->path);
  }
}

void tl_sidebar_refresh(TlSidebar *self) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL;)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  g_autoptr(GPtrArray) activities = tl_activity_list_read();
  for (unsigned i = 0; i < activities->len; i++) {
    add_activity(self, activities->pdata[i]);
    add_results(self, activities->pdata[i]);
  }
}

static void unfold(GtkWidget *widget, const char *action, GVariant *path) {
  g_hash_table_add(TL_SIDEBAR(widget)->unfolded, g_variant_dup_bytestring(path, NULL));
  tl_sidebar_refresh(TL_SIDEBAR(widget));
}

static void tl_sidebar_finalize(GObject *object) {
  g_hash_table_unref(TL_SIDEBAR(object)->unfolded);
  G_OBJECT_CLASS(tl_sidebar_parent_class)->finalize(object);
}

static void tl_sidebar_class_init(TlSidebarClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_sidebar_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tautline/Tautline/ui/sidebar.ui");
  gtk_widget_class_bind_template_child(widget_class, TlSidebar, list);
  gtk_widget_class_bind_template_callback(widget_class, tl_sidebar_refresh);
  gtk_widget_class_install_action(widget_class, "sidebar.unfold", "ay", unfold);
  tl_activity_actions_install(widget_class);
}

static void tl_sidebar_init(TlSidebar *self) {
  self->unfolded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
}
