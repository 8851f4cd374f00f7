/* The notice is the refresher: as a child of the page, it is disposed of with it. */
#include "config.h"

#include "gui/refresher.h"

#include <glib/gi18n.h>

/* Work that is done sooner shows no notice, which would only flicker. */
#define PATIENCE_MS 200

#define TL_TYPE_REFRESHER (tl_refresher_get_type())
G_DECLARE_FINAL_TYPE(TlRefresher, tl_refresher, TL, REFRESHER, GtkBox)

struct _TlRefresher {
  GtkBox parent;
  GtkWidget *page;
  GtkWidget *cancel_button;
  TlViewState *state;
  const TlRefresh *refresh;
  bool stale;
  GCancellable *working; /* NULL when idle */
  guint starter, timer;
};

G_DEFINE_FINAL_TYPE(TlRefresher, tl_refresher, GTK_TYPE_BOX)

typedef struct {
  const TlRefresh *refresh;
  TlRun *run;
  TlProfileQuery *query;
} Job;

static void free_job(void *data) {
  Job *job = data;
  tl_run_unref(job->run);
  tl_profile_query_free(job->query);
  g_free(job);
}

static void work(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const Job *job = data;
  void *result = job->refresh->work(job->run, job->query, cancellable);
  g_task_return_pointer(task, result, result ? job->refresh->free : NULL);
}

static void stop(TlRefresher *self) {
  g_cancellable_cancel(self->working);
  g_clear_object(&self->working);
  g_clear_handle_id(&self->starter, g_source_remove);
  g_clear_handle_id(&self->timer, g_source_remove);
}

/* A cancelled task gives no result, and only then may the refresher be gone. */
static void on_done(GObject *source, GAsyncResult *task, void *data) {
  void *result = g_task_propagate_pointer(G_TASK(task), NULL);
  if (!result)
    return;
  TlRefresher *self = data;
  stop(self);
  self->stale = false;
  gtk_widget_hide(GTK_WIDGET(self));
  self->refresh->show(self->page, result);
}

static void show_notice(void *data) {
  TlRefresher *self = data;
  self->timer = 0;
  gtk_widget_set_visible(self->cancel_button, tl_view_state_can_go_back(self->state));
  gtk_widget_show(GTK_WIDGET(self));
}

static gboolean start(void *data) {
  TlRefresher *self = data;
  self->starter = 0;
  TlProfileQuery query = tl_view_state_query(self->state);
  Job job = {self->refresh, tl_run_ref(tl_view_state_run(self->state)),
             tl_profile_query_copy(&query)};
  self->working = g_cancellable_new();
  self->timer = g_timeout_add_once(PATIENCE_MS, show_notice, self);
  g_autoptr(GTask) task = g_task_new(NULL, self->working, on_done, self);
  g_task_set_task_data(task, g_memdup2(&job, sizeof job), free_job);
  g_task_run_in_thread(task, work);
  return G_SOURCE_REMOVE;
}

/* Starts from an idle, since one command often makes several changes. */
static void restart(TlRefresher *self) {
  stop(self);
  if (self->stale && gtk_widget_get_mapped(self->page))
    self->starter = g_idle_add_full(G_PRIORITY_HIGH_IDLE, start, self, NULL);
}

static void on_changed(TlRefresher *self, unsigned changes) {
  if (changes & self->refresh->changes) {
    self->stale = true;
    restart(self);
  }
}

static void dispose(GObject *object) {
  TlRefresher *self = TL_REFRESHER(object);
  stop(self);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_refresher_parent_class)->dispose(object);
}

static void tl_refresher_class_init(TlRefresherClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tl_refresher_init(TlRefresher *self) {
  self->stale = true;
  self->cancel_button = gtk_button_new_with_label(_("Cancel"));
  gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SPINNER, "spinning", true, NULL));
  gtk_box_append(GTK_BOX(self), gtk_label_new(_("Adding up…")));
  gtk_box_append(GTK_BOX(self), self->cancel_button);
  gtk_widget_add_css_class(GTK_WIDGET(self), "osd");
  gtk_widget_add_css_class(GTK_WIDGET(self), "refresher");
}

GtkWidget *tl_refresher_attach(GtkWidget *page, TlViewState *state, const TlRefresh *refresh) {
  TlRefresher *self = g_object_new(TL_TYPE_REFRESHER, "visible", false, "spacing", 12, "halign",
                                   GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
  self->page = page;
  self->state = g_object_ref(state);
  self->refresh = refresh;
  g_signal_connect_object(state, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(page, "map", G_CALLBACK(restart), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object(page, "unmap", G_CALLBACK(stop), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->cancel_button, "clicked", G_CALLBACK(tl_view_state_go_back), state,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
