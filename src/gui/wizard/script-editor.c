/* Edits and saves wrapper scripts. */
#include "config.h"

#include "gui/wizard/script-editor.h"

#include "core/record/wrapper-script.h"
#include "gui/alert.h"
#include "gui/file-chooser.h"

#include <glib/gi18n.h>

struct _TlScriptEditor {
  AdwWindow parent_instance;
  AdwWindowTitle *heading;
  GtkWidget *view;
  GtkTextBuffer *buffer;
  TlActivity *activity;
  char *original;
  char *path;
};

G_DEFINE_FINAL_TYPE(TlScriptEditor, tl_script_editor, ADW_TYPE_WINDOW)

static void save_to(GtkWidget *widget, const char *path, void *data) {
  TlScriptEditor *self = TL_SCRIPT_EDITOR(widget);
  g_autofree char *edited = NULL;
  if (gtk_text_buffer_get_modified(self->buffer))
    g_object_get(self->buffer, "text", &edited, NULL);
  g_autoptr(GError) error = NULL;
  if (!tl_wrapper_script_save(edited != NULL ? edited : self->original, path, &error)) {
    tl_alert_show(widget, &(TlAlert){_("Cannot Save the Script"), error->message}, NULL, NULL);
    return;
  }
  g_signal_emit_by_name(self, "saved", path);
  gtk_window_destroy(GTK_WINDOW(self));
}

static char *unused_path(void) {
  g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "tautline", "scripts", NULL);
  g_mkdir_with_parents(folder, 0700); /* saving reports a failure */
  for (unsigned number = 1;; number++) {
    g_autofree char *path = g_strdup_printf("%s/wrapper-%u.sh", folder, number);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
}

static void save(GtkWidget *widget, const char *action, GVariant *parameter) {
  const char *known = TL_SCRIPT_EDITOR(widget)->path;
  g_autofree char *path = known != NULL ? g_strdup(known) : unused_path();
  save_to(widget, path, NULL);
}

static void save_as(GtkWidget *widget, const char *action, GVariant *parameter) {
  g_autofree char *folder = tl_activity_path(TL_SCRIPT_EDITOR(widget)->activity, ".");
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, _("Save Script"), "wrapper.sh", folder};
  tl_file_chooser_ask(widget, &question, save_to, NULL);
}

static void on_discard_answered(GtkWidget *widget, unsigned choice, void *data) {
  if (choice == 1)
    gtk_window_destroy(GTK_WINDOW(widget));
}

static gboolean tl_script_editor_close_request(GtkWindow *window) {
  if (!gtk_text_buffer_get_modified(TL_SCRIPT_EDITOR(window)->buffer))
    return GTK_WINDOW_CLASS(tl_script_editor_parent_class)->close_request(window);
  TlAlert alert = {
      .heading = _("Discard Changes?"),
      .body = _("The changes to the script have not been saved."),
      .choices = {{_("_Keep Editing")}, {_("_Discard"), ADW_RESPONSE_DESTRUCTIVE}},
  };
  tl_alert_show(GTK_WIDGET(window), &alert, on_discard_answered, NULL);
  return TRUE;
}

TlScriptEditor *tl_script_editor_show(GtkWidget *asker, const TlActivity *activity,
                                      const char *script, const char *path) {
  TlScriptEditor *self =
      g_object_new(TL_TYPE_SCRIPT_EDITOR, "transient-for", gtk_widget_get_root(asker), NULL);
  self->activity = tl_activity_copy(activity);
  self->original = g_strdup(script);
  self->path = g_strdup(path);
  g_autofree char *shown_path = g_filename_display_name(path != NULL ? path : "");
  adw_window_title_set_subtitle(self->heading, shown_path);
  g_autofree char *shown = g_utf8_make_valid(script, -1);
  gtk_text_buffer_set_text(self->buffer, shown, -1);
  gtk_text_buffer_set_modified(self->buffer, FALSE);
  gtk_widget_grab_focus(self->view);
  gtk_window_present(GTK_WINDOW(self));
  return self;
}

static void tl_script_editor_finalize(GObject *object) {
  TlScriptEditor *self = TL_SCRIPT_EDITOR(object);
  tl_activity_free(self->activity);
  g_free(self->original);
  g_free(self->path);
  G_OBJECT_CLASS(tl_script_editor_parent_class)->finalize(object);
}

static void tl_script_editor_class_init(TlScriptEditorClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_script_editor_finalize;
  GTK_WINDOW_CLASS(class)->close_request = tl_script_editor_close_request;
  g_signal_new("saved", TL_TYPE_SCRIPT_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_STRING);

  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/script-editor.ui");
  gtk_widget_class_bind_template_child(widget_class, TlScriptEditor, heading);
  gtk_widget_class_bind_template_child(widget_class, TlScriptEditor, view);
  gtk_widget_class_bind_template_child(widget_class, TlScriptEditor, buffer);
  gtk_widget_class_install_action(widget_class, "script.save", NULL, save);
  gtk_widget_class_install_action(widget_class, "script.save-as", NULL, save_as);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "script.save",
                                      NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void tl_script_editor_init(TlScriptEditor *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
