/* Lists results from the desktop's own recent files, so that its privacy settings hold. */
#include "config.h"

#include "gui/welcome-page.h"

#include <glib/gi18n.h>

#define MEDIA_TYPE "application/x-tautline"
#define MOST_RECENT 6

struct _TlWelcomePage {
  AdwBin parent;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
};

G_DEFINE_FINAL_TYPE(TlWelcomePage, tl_welcome_page, ADW_TYPE_BIN)

void tl_welcome_page_note_recent(const char *path) {
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  GtkRecentData data = {.mime_type = (char[]){MEDIA_TYPE},
                        .app_name = (char[]){"Tautline"},
                        .app_exec = (char[]){"tautline view %f"}};
  if (g_mkdir_with_parents(g_get_user_data_dir(), 0700) == 0)
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int newest_first(const void *one, const void *other) {
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)other),
                             gtk_recent_info_get_modified((GtkRecentInfo *)one));
}

static GtkWidget *make_row(GtkRecentInfo *info) {
  g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(info), NULL, NULL);
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *shown_folder = g_filename_display_name(folder);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = g_markup_escape_text(shown_folder, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                "title-lines", 1, "subtitle-lines", 1, "activatable", true, NULL);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name("go-next-symbolic"));
  gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", path);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
  return row;
}

static void list_recent(TlWelcomePage *self) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent_list, 0));)
    gtk_list_box_remove(self->recent_list, GTK_WIDGET(row));
  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), newest_first);
  unsigned count = 0;
  for (GList *item = items; item && count < MOST_RECENT; item = item->next)
    if (g_strcmp0(gtk_recent_info_get_mime_type(item->data), MEDIA_TYPE) == 0 &&
        gtk_recent_info_exists(item->data)) {
      gtk_list_box_append(self->recent_list, make_row(item->data));
      count++;
    }
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  gtk_widget_set_visible(self->recent_group, count > 0);
}

static void tl_welcome_page_class_init(TlWelcomePageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget, "/org/tautline/Tautline/ui/welcome-page.ui");
  gtk_widget_class_bind_template_child(widget, TlWelcomePage, recent_group);
  gtk_widget_class_bind_template_child(widget, TlWelcomePage, recent_list);
}

static void tl_welcome_page_init(TlWelcomePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect(self, "map", G_CALLBACK(list_recent), NULL);
}
