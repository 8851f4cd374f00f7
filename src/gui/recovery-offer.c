/* Offers lost runs one at a time, newest first. Dismissing the banner keeps them for next time. */
#include "config.h"

#include "gui/recovery-offer.h"

#include "core/record/recovery.h"
#include "gui/alert.h"
#include "gui/banner.h"

#include <glib/gi18n.h>

struct _TlRecoveryOffer {
  AdwBin parent;
  TlBanner *banner;
  GtkWidget *recover_button, *discard_button, *cancel_button;
  GPtrArray *lost; /* TlLostRun; the last is on offer */
  GCancellable *recovering;
};

G_DEFINE_FINAL_TYPE(TlRecoveryOffer, tl_recovery_offer, ADW_TYPE_BIN)

static unsigned recovered_signal;

static const TlLostRun *on_offer(TlRecoveryOffer *self) {
  return self->lost->len ? self->lost->pdata[self->lost->len - 1] : NULL;
}

static void update(TlRecoveryOffer *self) {
  gtk_widget_set_visible(self->recover_button, !self->recovering);
  gtk_widget_set_visible(self->discard_button, !self->recovering);
  gtk_widget_set_visible(self->cancel_button, self->recovering != NULL);
  const TlLostRun *run = on_offer(self);
  g_autofree char *text = NULL;
  if (run && run->running)
    text = g_strdup_printf(_("“%s” still runs, but its recorder has gone."), run->command);
  else if (run)
    text = g_strdup_printf(_("A recording of “%s” was never saved."), run->command);
  if (self->recovering)
    tl_banner_show_busy(self->banner, _("Recovering the run…"));
  else
    tl_banner_show(self->banner, TL_SEVERITY_INFO, text);
}

static void offer_next(TlRecoveryOffer *self) {
  g_ptr_array_remove_index(self->lost, self->lost->len - 1);
  update(self);
}

static void recover_in_thread(GTask *task, void *object, void *folder, GCancellable *cancellable) {
  GError *error = NULL;
  char *path = tl_recovery_recover(folder, NULL, cancellable, &error);
  if (path)
    g_task_return_pointer(task, path, g_free);
  else
    g_task_return_error(task, error);
}

static void on_recovered(GObject *object, GAsyncResult *result, void *data) {
  TlRecoveryOffer *self = TL_RECOVERY_OFFER(object);
  g_autoptr(GError) error = NULL;
  g_autofree char *path = g_task_propagate_pointer(G_TASK(result), &error);
  g_clear_object(&self->recovering);
  if (!gtk_widget_get_root(GTK_WIDGET(self)))
    return;
  update(self);
  if (path) {
    offer_next(self);
    g_signal_emit(self, recovered_signal, 0, path);
  } else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    TlAlert alert = {_("The Run Could Not Be Recovered"), error->message};
    tl_alert_show(GTK_WIDGET(self), &alert, NULL, NULL);
  }
}

static void recover(TlRecoveryOffer *self) {
  self->recovering = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(self, self->recovering, on_recovered, NULL);
  /* A result that was written just before Cancel is still reported. */
  g_task_set_check_cancellable(task, false);
  g_task_set_task_data(task, g_strdup(on_offer(self)->folder), g_free);
  g_task_run_in_thread(task, recover_in_thread);
  update(self);
}

static void cancel(TlRecoveryOffer *self) {
  g_cancellable_cancel(self->recovering);
}

static void on_discard_answered(GtkWidget *asker, unsigned choice, void *data) {
  TlRecoveryOffer *self = TL_RECOVERY_OFFER(asker);
  g_autoptr(GError) error = NULL;
  if (choice == 0)
    return;
  if (tl_recovery_discard(on_offer(self)->folder, &error))
    offer_next(self);
  else
    tl_alert_toast(asker, error->message);
}

static void discard(TlRecoveryOffer *self) {
  TlAlert alert = {_("Discard This Recording?"), _("It cannot be recovered afterwards."),
                   .choices = {{_("_Keep")}, {_("_Discard"), ADW_RESPONSE_DESTRUCTIVE}}};
  tl_alert_show(GTK_WIDGET(self), &alert, on_discard_answered, NULL);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(TL_RECOVERY_OFFER(object)->lost);
  G_OBJECT_CLASS(tl_recovery_offer_parent_class)->finalize(object);
}

static void tl_recovery_offer_class_init(TlRecoveryOfferClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  recovered_signal = g_signal_new("recovered", TL_TYPE_RECOVERY_OFFER, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tl_recovery_offer_init(TlRecoveryOffer *self) {
  TlBanner *banner = self->banner = tl_banner_new();
  self->recover_button = tl_banner_add_button(banner, _("_Recover"), G_CALLBACK(recover), self);
  self->discard_button = tl_banner_add_button(banner, _("Discard…"), G_CALLBACK(discard), self);
  self->cancel_button = tl_banner_add_button(banner, _("Cancel"), G_CALLBACK(cancel), self);
  tl_banner_add_dismissal(banner);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(banner));
  self->lost = tl_recovery_list();
  for (unsigned i = self->lost->len; i-- > 0;)
    if (((const TlLostRun *)self->lost->pdata[i])->unattended)
      g_ptr_array_remove_index(self->lost, i);
  update(self);
}

GtkWidget *tl_recovery_offer_new(void) {
  return g_object_new(TL_TYPE_RECOVERY_OFFER, NULL);
}
