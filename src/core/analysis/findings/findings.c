/* Applies the rules to a run's facts, and ranks what they find. */
#include "core/analysis/findings/findings.h"

#include "core/analysis/findings/finder.h"
#include "core/analysis/spans.h"
#include "core/model/names.h"

/* Past this, the replays would keep the user waiting for the result. */
#define MOST_EVENTS_TO_REPLAY 250000
#define WORST_MISFIT 0.3
/* Nothing in a shorter run can be told from starting a process. */
#define LEAST_GAIN (2 * TL_MILLISECOND)

const char *tl_finder_keep(TlFinder *finder, char *text) {
  g_ptr_array_add(finder->scraps, text);
  return text;
}

const char *tl_finder_time(TlFinder *finder, TlTime time) {
  return tl_finder_keep(finder, tl_time_format(time));
}

const char *tl_finder_object(TlFinder *finder, TlObjectId object) {
  return tl_finder_keep(finder, tl_run_object_name(finder->run, object));
}

const char *tl_finder_place(TlFinder *finder, TlStackId stack) {
  TlFrameId frame = tl_run_stack(finder->run, stack)->user_frame;
  return frame ? tl_finder_keep(finder, tl_run_location_name(finder->run, frame))
               : _("an unknown place");
}

static bool is_small(const TlRun *run) {
  uint64_t events = 0;
  for (TlStreamKind kind = TL_STREAM_WAITS; kind <= TL_STREAM_MARKS; kind++)
    events += tl_run_count(run, kind);
  return events <= MOST_EVENTS_TO_REPLAY;
}

TlTime tl_finder_gain(TlFinder *finder, TlChange change, TlTime bound) {
  if (!tl_finder_is_worth(finder, bound) || (!finder->what_if && !is_small(finder->run)))
    return bound;
  if (!finder->what_if)
    finder->what_if = tl_what_if_new(finder->run, NULL);
  finder->replayed = tl_what_if_misfit(finder->what_if) < WORST_MISFIT;
  if (!finder->replayed)
    return bound;
  g_autoptr(GArray) changes = g_array_append_val(tl_changes_new(), change);
  g_auto(TlPrediction) prediction = tl_what_if_predict(finder->what_if, changes, NULL);
  return MAX(prediction.measured - prediction.predicted, 0);
}

bool tl_finder_is_worth(const TlFinder *finder, TlTime gain) {
  return gain >= LEAST_GAIN && (double)gain >= TL_WORTH_FIXING * (double)finder->run->wall;
}

const char *tl_finder_outcome(TlFinder *finder, TlTime gain) {
  return tl_finder_keep(finder,
                        g_strdup_printf(finder->replayed ? _("would save about %s (%.0f%%)")
                                                         : _("would save up to %s (%.0f%%)"),
                                        tl_finder_time(finder, gain),
                                        100 * (double)gain / (double)MAX(finder->run->wall, 1)));
}

void tl_finder_add(TlFinder *finder, TlFinding finding, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  finding.text = tl_run_intern(finder->run, text);
  g_array_append_val(finder->run->findings, finding);
}

static int compare_gains(const void *first, const void *second) {
  return tl_time_compare(&((const TlFinding *)second)->gain, &((const TlFinding *)first)->gain);
}

void tl_findings_make(TlRun *run, const TlFacts *facts) {
  g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
  TlFinder finder = {run, .facts = facts, .scraps = scraps};
  GArray *findings = g_array_set_size(run->findings, 0);

  tl_find_hangs(&finder);
  guint hangs = findings->len;
  if (!hangs && tl_spans_judge_run(run))
    tl_find_slow_spans(&finder);
  if (!hangs) {
    tl_find_contention(&finder);
    tl_find_structure(&finder);
    g_array_sort(findings, compare_gains);
  }

  if (!findings->len && facts->unknown > run->wall / 2)
    tl_finder_add(&finder, (TlFinding){.kind = "unknown", .gain = -1},
                  _("Too little of the run was observed to tell what to fix."));
  else if (!findings->len)
    tl_finder_add(&finder, (TlFinding){.kind = "nothing"},
                  _("There is nothing to fix in how this run’s threads work together."));
  if (!hangs && !tl_spans_judge_run(run))
    tl_find_idle_waiting(&finder);
  for (guint i = 0; i < findings->len; i++)
    g_array_index(findings, TlFinding, i).position = i + 1;
  g_clear_pointer(&finder.what_if, tl_what_if_unref);
}
