#include "config.h"

#include "core/analysis/replay/what-if.h"

#include "core/analysis/spans.h"
#include "core/model/names.h"

#include <glib/gi18n.h>
#include <math.h>

/* Shares of a prediction: the usual error, and that where the order of events is in doubt. */
#define USUAL_DOUBT 0.03
#define TIMING_DOUBT 0.15

TlWhatIf *tl_what_if_new(TlRun *run, GCancellable *cancellable) {
  g_autoptr(GArray) kinds = tl_spans_judge_run(run) ? tl_spans_summarise(run) : NULL;
  const TlSpanKind *kind = kinds && kinds->len ? &g_array_index(kinds, TlSpanKind, 0) : NULL;
  TlScript *script = tl_script_new(run, kind ? kind->object : 0, cancellable);
  if (!script)
    return NULL;
  TlWhatIf what_if = {script, tl_simulation_run(script, NULL, cancellable),
                      kind ? kind->median : -1, kind ? kind->p99 : -1};
  return g_atomic_rc_box_dup(sizeof what_if, &what_if);
}

TlWhatIf *tl_what_if_ref(TlWhatIf *what_if) {
  return g_atomic_rc_box_acquire(what_if);
}

static void what_if_clear(void *what_if) {
  tl_script_free(((TlWhatIf *)what_if)->script);
}

void tl_what_if_unref(TlWhatIf *what_if) {
  g_atomic_rc_box_release_full(what_if, what_if_clear);
}

static char *describe_limit(const TlRun *run, const TlSimulated *outcome) {
  if (outcome->limit == TL_LIMIT_LOCK)
    return tl_run_object_name(run, outcome->limit_id);
  if (outcome->limit == TL_LIMIT_THREAD) {
    g_autofree char *name = tl_run_thread_name(run, outcome->limit_id);
    return g_strdup_printf(_("the work of %s"), name);
  }
  return g_strdup(outcome->limit == TL_LIMIT_PROCESSORS ? _("the number of processors")
                                                        : _("work that waits for other work"));
}

/* Short holds that met nobody are known only from samples, and are not all played. They still take
 * their time one after another. */
static void bound_by_holds(const TlScript *script, const GArray *changes, TlSimulated *outcome) {
  for (TlObjectId id = 1; id < script->run->objects->len; id++) {
    if (script->held[id] <= outcome->elapsed || !tl_run_object(script->run, id)->waits)
      continue;
    bool changed = false;
    for (guint i = 0; changes && i < changes->len; i++) {
      const TlChange *change = &g_array_index(changes, TlChange, i);
      changed |= change->id == id || change->kind == TL_CHANGE_FASTER ||
                 change->kind == TL_CHANGE_FASTER_THREAD;
    }
    if (!changed && tl_run_object(script->run, id)->waits >= 1000) {
      outcome->elapsed = MIN(script->held[id], script->run->wall);
      outcome->limit = TL_LIMIT_LOCK;
      outcome->limit_id = id;
    }
  }
}

static const char *find_caveat(const TlRun *run, const TlSimulated *outcome, double misfit) {
  for (guint i = 0; i < run->findings->len; i++)
    if (g_strcmp0(g_array_index(run->findings, TlFinding, i).kind, "polling") == 0)
      return _("The program polls. Replay repeats each recorded sleep, where the program would "
               "notice a change sooner or later than that.");
  if (outcome->forced)
    return _("In the new order some waits had no end, so the program would share out its work in "
             "another way than was recorded.");
  if (outcome->limit == TL_LIMIT_CHAIN && run->cpus < outcome->cpus)
    return _(
        "Replay keeps the order in which work was handed on. With more processors the program may "
        "find a better one.");
  if (misfit > 0.1)
    return _("A replay with no change misses the recorded time by over a tenth. The machine may "
             "have been busy, or the run depends on timing that was not seen.");
  return NULL;
}

static TlTime rescale(TlTime measured, TlTime changed, TlTime unchanged) {
  return measured < 0 ? -1
                      : llround((double)measured * (double)changed / (double)MAX(unchanged, 1));
}

double tl_what_if_misfit(const TlWhatIf *what_if) {
  return fabs((double)what_if->unchanged.elapsed / (double)MAX(what_if->script->run->wall, 1) - 1);
}

TlPrediction tl_what_if_predict(const TlWhatIf *what_if, const GArray *changes,
                                GCancellable *cancellable) {
  const TlRun *run = what_if->script->run;
  const TlSimulated *before = &what_if->unchanged;
  TlSimulated after = tl_simulation_run(what_if->script, changes, cancellable);
  after.elapsed = rescale(run->wall, after.elapsed, before->elapsed);
  bound_by_holds(what_if->script, changes, &after);

  double misfit = tl_what_if_misfit(what_if);
  const char *caveat = find_caveat(run, &after, misfit);
  double doubt = MIN((caveat ? TIMING_DOUBT : USUAL_DOUBT) + misfit, 1);
  return (TlPrediction){run->wall,
                        after.elapsed,
                        (TlTime)((double)after.elapsed * (1 - doubt)),
                        (TlTime)((double)after.elapsed * (1 + doubt)),
                        rescale(what_if->span_median, after.span_median, before->span_median),
                        what_if->span_p99 < 0     ? -1
                        : changes && changes->len ? after.span_p99
                                                  : what_if->span_p99,
                        describe_limit(run, &after),
                        caveat};
}

void tl_prediction_clear(TlPrediction *prediction) {
  g_clear_pointer(&prediction->limit, g_free);
}

void tl_what_if_curve(const TlWhatIf *what_if, const GArray *changes,
                      TlPrediction points[TL_CURVE_POINTS], GCancellable *cancellable) {
  g_autoptr(GArray) all = tl_changes_new();
  if (changes)
    g_array_append_vals(all, changes->data, changes->len);
  g_array_set_size(all, all->len + 1);
  for (unsigned i = 0; i < TL_CURVE_POINTS; i++) {
    /* Processors beyond one for each thread change nothing. */
    if (i > 0 && 1U << (i - 1) >= TL_LAST_ID(what_if->script->run->threads)) {
      points[i] = points[i - 1];
      points[i].limit = g_strdup(points[i - 1].limit);
      continue;
    }
    g_array_index(all, TlChange, all->len - 1) = (TlChange){TL_CHANGE_CPUS, .amount = 1U << i};
    points[i] = tl_what_if_predict(what_if, all, cancellable);
  }
}
