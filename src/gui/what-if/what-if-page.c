/* One task at a time works out the prediction, and then another the curve. A lever that moves
 * meanwhile cancels it, and the next starts when it has ended. */
#include "config.h"

#include "gui/what-if/what-if-page.h"

#include "core/analysis/replay/what-if.h"
#include "gui/curve.h"
#include "gui/picture.h"
#include "gui/sheet-view.h"
#include "gui/what-if/lever.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define FINDINGS_OFFERED 2

#define TL_TYPE_WHAT_IF_PAGE (tl_what_if_page_get_type())
G_DECLARE_FINAL_TYPE(TlWhatIfPage, tl_what_if_page, TL, WHAT_IF_PAGE, AdwBin)

struct _TlWhatIfPage {
  AdwBin parent;
  TlViewState *state; /* NULL once disposed */
  TlWhatIf *what_if;
  GCancellable *working; /* NULL while no task runs */
  bool stale;
  GtkLabel *headline, *details;
  GtkBox *levers;
  AdwBin *curve;
};

G_DEFINE_FINAL_TYPE(TlWhatIfPage, tl_what_if_page, ADW_TYPE_BIN)

typedef struct {
  TlRun *run;
  TlWhatIf *what_if;
  GArray *changes;
  TlPrediction prediction;
  bool for_curve;
  TlSheet *curve;
} Job;

static void job_free(void *data) {
  Job *job = data;
  tl_run_unref(job->run);
  g_clear_pointer(&job->what_if, tl_what_if_unref);
  g_array_unref(job->changes);
  tl_prediction_clear(&job->prediction);
  g_clear_pointer(&job->curve, tl_sheet_free);
  g_free(job);
}

static TlSheet *make_curve(const Job *job, GCancellable *cancellable) {
  TlPrediction before[TL_CURVE_POINTS], after[TL_CURVE_POINTS];
  tl_what_if_curve(job->what_if, NULL, before, cancellable);
  tl_what_if_curve(job->what_if, job->changes, after, cancellable);
  TlSheet *sheet = tl_sheet_new(_("Predicted Speed-up, by Processors"),
                                (TlColumn[]){{"cpus"},
                                             {"before", _("As it is")},
                                             {"after", _("With these changes")},
                                             {"limit"},
                                             {NULL}});
  for (int i = 0; i < TL_CURVE_POINTS; i++) {
    double one = (double)before[0].predicted;
    tl_sheet_add_row(sheet,
                     (TlCell[]){tl_cell_integer(1 << i),
                                tl_cell_ratio(one, (double)MAX(before[i].predicted, 1)),
                                tl_cell_ratio(one, (double)MAX(after[i].predicted, 1)),
                                tl_sheet_text(sheet, after[i].limit)},
                     (TlSheetLink){0});
    tl_prediction_clear(&before[i]);
  }
  return sheet;
}

static void work(GTask *task, void *page, void *data, GCancellable *cancellable) {
  Job *job = data;
  if (!job->what_if)
    job->what_if = tl_what_if_new(job->run, NULL);
  if (job->for_curve)
    job->curve = make_curve(job, cancellable);
  else
    job->prediction = tl_what_if_predict(job->what_if, job->changes, cancellable);
  g_task_return_boolean(task, true);
}

static void show_prediction(TlWhatIfPage *self, const TlPrediction *prediction, bool changed) {
  bool by_spans = prediction->span_p99 >= 0;
  TlTime was = by_spans ? self->what_if->span_p99 : prediction->measured;
  TlTime will_be = by_spans ? prediction->span_p99 : prediction->predicted;
  g_autofree char *before = tl_time_format(was), *after = tl_time_format(will_be);
  g_autofree char *low = tl_time_format(prediction->low), *high = tl_time_format(prediction->high);
  g_autofree char *headline =
      !changed ? g_strdup_printf(by_spans ? _("The 99th percentile of the spans is %s.")
                                          : _("The run takes %s."),
                                 before)
      : by_spans ? g_strdup_printf(_("The 99th percentile of the spans would be %s instead of %s."),
                                   after, before)
                 : g_strdup_printf(_("It would take %s instead of %s: %.2f times as fast."), after,
                                   before, (double)was / (double)MAX(will_be, 1));
  g_autoptr(GString) details = g_string_new(NULL);
  if (!changed)
    g_string_append(details, _("Try a change below. Right-click an object, a line or a thread and "
                               "choose What If to add its own."));
  else if (!by_spans)
    g_string_append_printf(details, _("Likely between %s and %s. It would then be bounded by %s."),
                           low, high, prediction->limit);
  if (changed && prediction->caveat)
    g_string_append_printf(details, "%s%s", details->len ? "\n" : "", prediction->caveat);
  gtk_label_set_text(self->headline, headline);
  gtk_label_set_text(self->details, details->str);
}

static void start(TlWhatIfPage *self, bool for_curve);

static void on_worked(GObject *page, GAsyncResult *result, void *unused) {
  TlWhatIfPage *self = TL_WHAT_IF_PAGE(page);
  Job *job = g_task_get_task_data(G_TASK(result));
  bool cancelled = g_cancellable_is_cancelled(self->working);
  g_clear_object(&self->working);
  if (!self->state)
    return;
  if (!self->what_if)
    self->what_if = tl_what_if_ref(job->what_if);
  if (!cancelled && job->for_curve)
    adw_bin_set_child(self->curve, tl_curve_new(g_steal_pointer(&job->curve)));
  else if (!cancelled)
    show_prediction(self, &job->prediction, job->changes->len > 0);
  if (self->stale || !job->for_curve)
    start(self, !self->stale);
}

static void start(TlWhatIfPage *self, bool for_curve) {
  Job job = {tl_run_ref(tl_view_state_run(self->state)),
             self->what_if ? tl_what_if_ref(self->what_if) : NULL, tl_changes_new(),
             .for_curve = for_curve};
  TlChange change;
  for (GtkWidget *lever = gtk_widget_get_first_child(GTK_WIDGET(self->levers)); lever;
       lever = gtk_widget_get_next_sibling(lever))
    if (tl_lever_read(lever, &change))
      g_array_append_val(job.changes, change);
  self->stale = false;
  self->working = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(self, self->working, on_worked, NULL);
  g_task_set_task_data(task, g_memdup2(&job, sizeof job), job_free);
  g_task_run_in_thread(task, work);
}

static void on_moved(TlWhatIfPage *self) {
  self->stale = true;
  if (self->working)
    g_cancellable_cancel(self->working);
  else if (self->state)
    start(self, false);
}

static void offer(TlWhatIfPage *self, const TlSelection *selection) {
  const TlRun *run = tl_view_state_run(self->state);
  g_autoptr(GArray) changes = tl_lever_changes_for(run, selection);
  for (guint i = changes->len; i-- > 0;) {
    const TlChange *change = &g_array_index(changes, TlChange, i);
    GtkWidget *lever = gtk_widget_get_first_child(GTK_WIDGET(self->levers));
    while (lever && !tl_lever_is_for(lever, change))
      lever = gtk_widget_get_next_sibling(lever);
    if (lever)
      gtk_box_reorder_child_after(self->levers, lever, NULL);
    else
      gtk_box_prepend(self->levers, tl_lever_new(run, *change, G_CALLBACK(on_moved), self));
  }
}

static void on_mapped(TlWhatIfPage *self) {
  offer(self, &tl_view_state_now(self->state)->selection);
}

static void dispose(GObject *object) {
  TlWhatIfPage *self = TL_WHAT_IF_PAGE(object);
  g_cancellable_cancel(self->working);
  g_clear_object(&self->state);
  g_clear_pointer(&self->what_if, tl_what_if_unref);
  G_OBJECT_CLASS(tl_what_if_page_parent_class)->dispose(object);
}

static void tl_what_if_page_class_init(TlWhatIfPageClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tl_what_if_page_init(TlWhatIfPage *self) {
  GtkWidget *overlay = gtk_overlay_new(), *top = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  GtkBox *box = tl_sheet_view_fill_page(overlay);
  self->headline =
      g_object_new(GTK_TYPE_LABEL, "label", _("Replaying the run…"), "xalign", 0.0, "wrap", true,
                   "css-classes", (const char *[]){"title-2", NULL}, NULL);
  self->details = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", true, NULL);
  self->levers = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
  self->curve = g_object_new(ADW_TYPE_BIN, "height-request", 254, NULL);
  gtk_box_append(GTK_BOX(top), GTK_WIDGET(self->headline));
  gtk_box_append(GTK_BOX(top), GTK_WIDGET(self->details));
  gtk_box_append(box, top);
  gtk_box_append(box, tl_sheet_view_section(_("Changes"), GTK_WIDGET(self->levers)));
  gtk_box_append(
      box, tl_sheet_view_section(_("Predicted Speed-up, by Processors"), GTK_WIDGET(self->curve)));
  adw_bin_set_child(ADW_BIN(self), overlay);
  tl_picture_offer(GTK_WIDGET(self), GTK_WIDGET(box));
}

GtkWidget *tl_what_if_page_new(TlViewState *state) {
  g_autoptr(GError) error = NULL;
  if (!tl_what_if_check_size(tl_view_state_run(state), &error)) {
    g_autofree char *markup = g_markup_escape_text(error->message, -1);
    return g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", "tl-what-if-symbolic", "title",
                        _("Too Large to Replay"), "description", markup, NULL);
  }
  TlWhatIfPage *self = g_object_new(TL_TYPE_WHAT_IF_PAGE, NULL);
  const TlRun *run = tl_view_state_run(self->state = g_object_ref(state));
  gtk_box_append(self->levers,
                 tl_lever_new(run, (TlChange){TL_CHANGE_CPUS, .amount = MAX(run->cpus, 1)},
                              G_CALLBACK(on_moved), self));
  for (guint i = MIN(run->findings->len, FINDINGS_OFFERED); i-- > 0;) {
    const TlFinding *finding = &g_array_index(run->findings, TlFinding, i);
    if (finding->gain > 0)
      offer(self, &(TlSelection){.object = finding->object, .stack = finding->stack});
  }
  g_signal_connect(self, "map", G_CALLBACK(on_mapped), NULL);
  start(self, false);
  return GTK_WIDGET(self);
}
