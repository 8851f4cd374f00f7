/* Dialogs and toasts whose text is never taken for markup. */
#include "config.h"

#include "gui/alert.h"

#include <glib/gi18n.h>

typedef struct {
  GtkWidget *asker;
  TlAlertAnswered answered;
  void *data;
} Asking;

static void on_response(AdwMessageDialog *dialog, const char *response, Asking *asking) {
  g_signal_handlers_disconnect_by_data(dialog, asking);
  /* The answer may destroy the window that the dialog would still point to. */
  gtk_window_set_transient_for(GTK_WINDOW(dialog), NULL);
  asking->answered(asking->asker, (unsigned)(response[0] - '0'), asking->data);
  g_object_unref(asking->asker);
  g_free(asking);
}

void tl_alert_show(GtkWidget *asker, const TlAlert *alert, TlAlertAnswered answered, void *data) {
  g_autofree char *heading = g_utf8_make_valid(alert->heading, -1);
  g_autofree char *body = g_utf8_make_valid(alert->body ? alert->body : "", -1);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(asker)), heading, body));
  adw_message_dialog_set_extra_child(dialog, alert->extra);
  if (!alert->choices[0].label)
    adw_message_dialog_add_response(dialog, "0", _("_Close"));
  for (size_t i = 0; i < G_N_ELEMENTS(alert->choices) && alert->choices[i].label; i++) {
    const char id[] = {(char)('0' + i), '\0'};
    adw_message_dialog_add_response(dialog, id, alert->choices[i].label);
    adw_message_dialog_set_response_appearance(dialog, id, alert->choices[i].appearance);
    if (alert->choices[i].appearance == ADW_RESPONSE_SUGGESTED)
      adw_message_dialog_set_default_response(dialog, id);
  }
  adw_message_dialog_set_close_response(dialog, "0");
  if (answered) {
    Asking asking = {g_object_ref(asker), answered, data};
    g_signal_connect(dialog, "response", G_CALLBACK(on_response),
                     g_memdup2(&asking, sizeof asking));
  }
  gtk_window_present(GTK_WINDOW(dialog));
}

void tl_alert_toast(GtkWidget *widget, const char *text) {
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  if (!overlay)
    return;
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), adw_toast_new(markup));
}
