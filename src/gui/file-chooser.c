/* Asks through the desktop's own chooser, which is also the way out of a sandbox. */
#include "config.h"

#include "gui/file-chooser.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *asker;
  TlFileChosen chosen;
  void *data;
} Asking;

static void on_response(GtkNativeDialog *dialog, int response, Asking *asking) {
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
  if (file && g_file_peek_path(file) && gtk_widget_get_root(asking->asker))
    asking->chosen(asking->asker, g_file_peek_path(file), asking->data);
  g_object_unref(asking->asker);
  g_free(asking);
  g_object_unref(dialog);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *pattern) {
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  gtk_file_filter_add_pattern(filter, pattern);
  gtk_file_chooser_add_filter(chooser, filter);
}

void tl_file_chooser_ask(GtkWidget *asker, const TlFileQuestion *question, TlFileChosen chosen,
                         void *data) {
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      question->title, GTK_WINDOW(gtk_widget_get_root(asker)), question->action, NULL, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
  if (question->folder) {
    g_autoptr(GFile) folder = g_file_new_for_path(question->folder);
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
  }
  if (question->name)
    gtk_file_chooser_set_current_name(chooser, question->name);
  if (question->pattern) {
    add_filter(chooser, question->filter_name, question->pattern);
    add_filter(chooser, _("All Files"), "*");
  }
  Asking asking = {g_object_ref(asker), chosen, data};
  g_signal_connect(dialog, "response", G_CALLBACK(on_response), g_memdup2(&asking, sizeof asking));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), true);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
