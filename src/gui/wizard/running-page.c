/* Follows a recording. */
#include "config.h"

#include "gui/wizard/running-page.h"

#include "core/record/live-run.h"
#include "core/record/shell-words.h"
#include "gui/legend.h"
#include "gui/wizard/live-graph.h"
#include "gui/wizard/output-view.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#define STALL (3 * TL_SECOND)

struct _TlRunningPage {
  AdwBin parent_instance;
  GtkLabel *title;
  GtkLabel *command;
  GtkLabel *phase;
  AdwButtonContent *pause;
  GtkProgressBar *bar;
  GtkLabel *hang;
  GtkLabel *elapsed;
  GtkLabel *threads;
  GtkLabel *active;
  GtkLabel *waits;
  GtkLabel *size;
  TlLiveGraph *graph;
  AdwBin *legend;
  TlOutputView *output;

  TlRecording *recording;
  TlTime delay;
  TlTime duration;
  TlTime last_moved; /* when a thread was last seen to do anything */
  uint64_t last_waits;
};

G_DEFINE_FINAL_TYPE(TlRunningPage, tl_running_page, ADW_TYPE_BIN)

static void take_text(GtkLabel *label, char *text) {
  gtk_label_set_text(label, text);
  g_free(text);
}

static char *clock_text(TlTime time) {
  int tenths = (int)(time / (TL_SECOND / 10) % 10);
  int seconds = (int)(time / TL_SECOND);
  if (seconds >= 3600)
    return g_strdup_printf("%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  return g_strdup_printf("%d:%02d.%d", seconds / 60, seconds % 60, tenths);
}

static const char *phase_text(const TlRunningPage *self, const TlRecordingProgress *progress) {
  switch (progress->phase) {
  case TL_PHASE_STARTING:
    return _("Starting…");
  case TL_PHASE_LINGERING:
    return _("The program has ended, but processes that it started are still running.");
  case TL_PHASE_STOPPING:
    return _("Ending the program…");
  case TL_PHASE_IMPORTING:
    return _("Analysing the run…");
  case TL_PHASE_RUNNING:
    break;
  }
  if (!progress->paused)
    return _("Recording. The result opens when the program ends, or when you stop it.");
  return progress->elapsed < self->delay ? _("The program runs. Recording begins after the delay.")
                                         : _("Recording is paused. The program runs on.");
}

static void show_figures(TlRunningPage *self, const TlRecordingProgress *progress) {
  /* Nothing is known of threads that are not being recorded. */
  bool seen = !progress->paused && progress->threads > 0;
  take_text(self->elapsed, clock_text(progress->elapsed));
  take_text(self->threads, seen ? g_strdup_printf("%u", progress->threads) : g_strdup("–"));
  take_text(self->active, seen ? g_strdup_printf("%u", progress->active) : g_strdup("–"));
  take_text(self->waits, g_strdup_printf("%'" PRIu64, progress->waits));
  take_text(self->size, g_format_size(progress->bytes));
  tl_live_graph_add(self->graph, progress);
}

static void explain_hang(GTask *task, void *page, void *recorder, GCancellable *cancellable) {
  g_task_return_pointer(task, tl_live_run_explain_hang(GPOINTER_TO_INT(recorder)), g_free);
}

static void show_hang(GObject *page, GAsyncResult *result, void *unused) {
  g_autofree char *text = g_task_propagate_pointer(G_TASK(result), NULL);
  if (text && TL_RUNNING_PAGE(page)->recording)
    gtk_label_set_text(TL_RUNNING_PAGE(page)->hang, text);
}

static void show_stall(TlRunningPage *self, const TlRecordingProgress *progress) {
  if (progress->phase != TL_PHASE_RUNNING || progress->paused || progress->threads == 0 ||
      progress->active > 0 || progress->waits != self->last_waits)
    self->last_moved = progress->elapsed;
  self->last_waits = progress->waits;
  bool stalled = progress->elapsed - self->last_moved > STALL;
  if (stalled && !gtk_widget_get_visible(GTK_WIDGET(self->hang))) {
    gtk_label_set_text(
        self->hang, _("Every thread has been waiting for a while. If the program hangs, stop it: "
                      "the result shows who waits for what."));
    g_autoptr(GTask) task = g_task_new(self, NULL, show_hang, NULL);
    g_task_set_task_data(task, GINT_TO_POINTER(tl_recording_get_recorder(self->recording)), NULL);
    g_task_run_in_thread(task, explain_hang);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->hang), stalled);
}

static void show_progress(TlRunningPage *self) {
  const TlRecordingProgress *progress = tl_recording_get_progress(self->recording);
  bool live = progress->phase < TL_PHASE_STOPPING;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.pause", live);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.stop", live);
  gtk_label_set_text(self->phase, phase_text(self, progress));
  g_object_set(self->pause, "label", progress->paused ? _("_Resume") : _("_Pause"), "icon-name",
               progress->paused ? "media-record-symbolic" : "media-playback-pause-symbolic", NULL);

  bool importing = progress->phase == TL_PHASE_IMPORTING;
  gtk_widget_set_opacity(GTK_WIDGET(self->bar), importing || self->duration > 0);
  gtk_progress_bar_set_fraction(self->bar, importing ? progress->imported
                                                     : (double)progress->elapsed /
                                                           (double)MAX(self->duration, 1));
  show_stall(self, progress);
  if (!importing)
    show_figures(self, progress);
}

void tl_running_page_watch(TlRunningPage *self, TlRecording *recording,
                           const TlActivity *activity) {
  g_set_object(&self->recording, recording);
  self->delay = activity->delay;
  self->duration = activity->duration;
  take_text(self->title, tl_activity_title(activity));
  g_auto(GStrv) words = tl_activity_words(activity);
  g_autofree char *command = tl_shell_words_join((const char *const *)words);
  take_text(self->command, tl_shell_words_show(command));
  tl_live_graph_clear(self->graph);
  tl_output_view_clear(self->output);
  g_signal_connect_object(recording, "changed", G_CALLBACK(show_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(recording, "output", G_CALLBACK(tl_output_view_append), self->output,
                          G_CONNECT_SWAPPED);
  show_progress(self);
}

GtkWidget *tl_running_page_copy_output(TlRunningPage *self) {
  return tl_output_view_duplicate(self->output);
}

static void toggle_pause(GtkWidget *widget, const char *action, GVariant *parameter) {
  TlRecording *recording = TL_RUNNING_PAGE(widget)->recording;
  tl_recording_set_paused(recording, !tl_recording_get_progress(recording)->paused);
}

static void stop(GtkWidget *widget, const char *action, GVariant *parameter) {
  tl_recording_stop(TL_RUNNING_PAGE(widget)->recording);
}

static void tl_running_page_dispose(GObject *object) {
  g_clear_object(&TL_RUNNING_PAGE(object)->recording);
  G_OBJECT_CLASS(tl_running_page_parent_class)->dispose(object);
}

static void tl_running_page_class_init(TlRunningPageClass *class) {
  G_OBJECT_CLASS(class)->dispose = tl_running_page_dispose;
  g_type_ensure(TL_TYPE_LIVE_GRAPH);
  g_type_ensure(TL_TYPE_OUTPUT_VIEW);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/running-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, title);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, command);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, phase);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, pause);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, bar);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, hang);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, elapsed);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, threads);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, active);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, waits);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, size);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, graph);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, legend);
  gtk_widget_class_bind_template_child(widget_class, TlRunningPage, output);
  gtk_widget_class_install_action(widget_class, "run.pause", NULL, toggle_pause);
  gtk_widget_class_install_action(widget_class, "run.stop", NULL, stop);
}

static void tl_running_page_init(TlRunningPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  adw_bin_set_child(self->legend, tl_legend_new(TL_LEGEND_CLASSES));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.pause", FALSE);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.stop", FALSE);
}
