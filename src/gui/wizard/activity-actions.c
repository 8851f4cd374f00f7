/* Duplicates, renames, exports and trashes saved activities. */
#include "config.h"

#include "gui/wizard/activity-actions.h"

#include "core/record/activity-file.h"
#include "core/record/activity-list.h"
#include "gui/alert.h"
#include "gui/file-chooser.h"
#include "gui/wizard/sidebar.h"

#include <glib/gi18n.h>

typedef struct {
  char *path;
  GtkEditable *entry;
} Renaming;

static void conclude(GtkWidget *sidebar, const char *failure, const GError *error) {
  if (error != NULL)
    tl_alert_show(sidebar, &(TlAlert){failure, error->message}, NULL, NULL);
  tl_sidebar_refresh(TL_SIDEBAR(sidebar));
}

static void duplicate(GtkWidget *sidebar, const char *action, GVariant *path) {
  g_autoptr(GError) error = NULL;
  g_free(tl_activity_list_duplicate(g_variant_get_bytestring(path), &error));
  conclude(sidebar, _("Cannot Duplicate the Activity"), error);
}

static void trash(GtkWidget *sidebar, const char *action, GVariant *path) {
  g_autoptr(GError) error = NULL;
  if (tl_activity_list_trash(g_variant_get_bytestring(path), &error))
    tl_alert_toast(sidebar, _("Activity moved to the trash; its results are kept"));
  conclude(sidebar, _("Cannot Move the Activity to the Trash"), error);
}

static void on_rename_answered(GtkWidget *sidebar, unsigned choice, void *data) {
  g_autofree Renaming *renaming = data;
  g_autofree char *path = renaming->path;
  g_autoptr(GtkEditable) entry = renaming->entry;
  g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
  g_autoptr(GError) error = NULL;
  if (choice == 1)
    tl_activity_list_rename(path, name, &error);
  conclude(sidebar, _("Cannot Rename the Activity"), error);
}

static void ask_name(GtkWidget *sidebar, const char *action, GVariant *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlActivity) activity = tl_activity_file_load(g_variant_get_bytestring(path), &error);
  if (activity == NULL) {
    conclude(sidebar, _("Cannot Rename the Activity"), error);
    return;
  }
  g_autofree char *title = tl_activity_title(activity);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", title, "activates-default", TRUE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Name"),
                                 -1);
  Renaming *renaming = g_new(Renaming, 1);
  *renaming = (Renaming){g_variant_dup_bytestring(path, NULL), GTK_EDITABLE(g_object_ref(entry))};
  TlAlert alert = {
      .heading = _("Rename Activity"),
      .body = "",
      .extra = entry,
      .choices = {{_("_Cancel")}, {_("_Rename"), ADW_RESPONSE_SUGGESTED}},
  };
  tl_alert_show(sidebar, &alert, on_rename_answered, renaming);
  gtk_widget_grab_focus(entry);
}

static void on_export_chosen(GtkWidget *sidebar, const char *path, void *data) {
  g_autoptr(GError) error = NULL;
  if (tl_activity_file_save(g_object_get_data(G_OBJECT(sidebar), "exported"), path, &error))
    tl_alert_toast(sidebar, _("Copy saved"));
  conclude(sidebar, _("Cannot Save the Activity"), error);
}

static void export(GtkWidget *sidebar, const char *action, GVariant *path) {
  g_autoptr(GError) error = NULL;
  TlActivity *activity = tl_activity_file_load(g_variant_get_bytestring(path), &error);
  if (activity == NULL) {
    conclude(sidebar, _("Cannot Save the Activity"), error);
    return;
  }
  /* Kept on the sidebar, because a chooser that is cancelled does not call back. */
  g_object_set_data_full(G_OBJECT(sidebar), "exported", activity, (GDestroyNotify)tl_activity_free);
  g_autofree char *title = g_strdelimit(tl_activity_title(activity), "/", '-');
  g_autofree char *name = g_strconcat(title, TL_ACTIVITY_SUFFIX, NULL);
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, _("Save a Copy of the Activity"), name,
                             activity->folder};
  tl_file_chooser_ask(sidebar, &question, on_export_chosen, NULL);
}

void tl_activity_actions_install(GtkWidgetClass *sidebar_class) {
  gtk_widget_class_install_action(sidebar_class, "activity.duplicate", "ay", duplicate);
  gtk_widget_class_install_action(sidebar_class, "activity.rename", "ay", ask_name);
  gtk_widget_class_install_action(sidebar_class, "activity.export", "ay", export);
  gtk_widget_class_install_action(sidebar_class, "activity.trash", "ay", trash);
}
