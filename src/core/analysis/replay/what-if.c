#include "config.h"

#include "core/analysis/replay/what-if.h"

#include "core/analysis/spans.h"
#include "core/analysis/tasks.h"
#include "core/model/names.h"

#include <glib/gi18n.h>
#include <math.h>
#include <unistd.h>

/* Shares of a prediction: the usual error, and that where the order of events is in doubt. */
#define USUAL_DOUBT 0.03
#define TIMING_DOUBT 0.15

bool tl_what_if_check_size(const TlRun *run, GError **error) {
  uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  uint64_t size = tl_script_size(run);
  if (size <= memory)
    return true;
  g_autofree char *needed = g_format_size(size), *present = g_format_size(memory);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
              _("Replaying this run takes about %s of memory, and this machine has %s. Record a "
                "shorter part of the run, or use a larger machine."),
              needed, present);
  return false;
}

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

typedef struct {
  const TlWhatIf *what_if;
  const GArray *changes;
  TlPrediction *points;
  GCancellable *cancellable;
} Curve;

static void predict_point(size_t index, void *data) {
  const Curve *curve = data;
  g_autoptr(GArray) all = tl_changes_new();
  if (curve->changes)
    g_array_append_vals(all, curve->changes->data, curve->changes->len);
  g_array_append_vals(all, &(TlChange){TL_CHANGE_CPUS, .amount = 1U << index}, 1);
  curve->points[index] = tl_what_if_predict(curve->what_if, all, curve->cancellable);
}

void tl_what_if_curve(const TlWhatIf *what_if, const GArray *changes,
                      TlPrediction points[TL_CURVE_POINTS], GCancellable *cancellable) {
  /* Processors beyond one for each thread change nothing. */
  size_t count = 1;
  while (count < TL_CURVE_POINTS && 1U << (count - 1) < TL_LAST_ID(what_if->script->run->threads))
    count++;
  tl_tasks_run(count, predict_point, &(Curve){what_if, changes, points, cancellable});
  for (size_t i = count; i < TL_CURVE_POINTS; i++) {
    points[i] = points[i - 1];
    points[i].limit = g_strdup(points[i - 1].limit);
  }
}
