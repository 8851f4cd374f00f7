/* Gathers the facts in one pass over each stream, applies the rules, and ranks what they find. */
#include "core/analysis/findings/findings.h"

#include "core/analysis/critical-path.h"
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
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    for (TlStreamKind kind = TL_STREAM_WAITS; kind <= TL_STREAM_MARKS; kind++)
      events += tl_stream_length(tl_run_stream(run, kind, id));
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

static void read_segment(TlFinder *finder, const TlSegment *segment, const TlStep *step,
                         TlRange piece) {
  const TlRun *run = finder->run;
  TlTime time = piece.end - piece.start;
  TlObjectFacts *object = &finder->objects[segment->object];
  bool for_lock = tl_object_type_is_lock(tl_run_object(run, segment->object)->type);
  if (tl_run_process(run, tl_run_thread(run, segment->thread)->process)->launcher)
    return;
  finder->crowded += step->threads >= 3 * step->cpus ? time : 0;
  if (segment->state == TL_STATE_RUNNING && !for_lock) {
    finder->threads[segment->thread].running += time;
    finder->threads[segment->thread].serial += step->threads == 1 && step->cpus > 1 ? time : 0;
  }
  /* A thread that is waking up is counted among the busy ones, but uses no processor yet. */
  bool waking = segment->category == TL_CATEGORY_OVERHEAD;
  if (segment->category != TL_CATEGORY_BLOCKING && step->threads < step->cpus + waking &&
      (waking || segment->state != TL_STATE_READY))
    object->idling += time;
  if (waking) {
    object->overhead += time;
    finder->starting +=
        segment->object && tl_run_object(run, segment->object)->type != TL_OBJECT_THREAD ? 0 : time;
  } else if (segment->category == TL_CATEGORY_BLOCKING) {
    TlSiteFacts *site = &finder->sites[tl_run_stack(run, segment->stack)->user_frame];
    *site = (TlSiteFacts){
        site->blocking + time, site->while_others_run + (step->threads ? time : 0),
        site->count + (piece.start == segment->start), segment->stack, segment->object};
  } else if (segment->category == TL_CATEGORY_IMPACT) {
    object->states[segment->state] += time;
    if (segment->blocked_stack)
      object->blocked_stack = segment->blocked_stack;
  }
  if (segment->category == TL_CATEGORY_IMPACT && time > object->longest) {
    object->longest = time;
    object->signal_stack = segment->stack;
    object->wait_stack = segment->other_stack;
  }
}

static void read_thread(TlFinder *finder, TlThreadId thread) {
  const TlRun *run = finder->run;
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
    TlObjectFacts *object = &finder->objects[wait->object];
    TlObjectType type = tl_run_object(run, wait->object)->type;
    object->retries += wait->earlier && wait->waker;
    object->waiters += object->last_waiter != thread;
    object->last_waiter = thread;
    if (wait->end - wait->start > object->longest_wait) {
      object->longest_wait = wait->end - wait->start;
      object->longest_wait_stack = wait->stack;
    }
    if (wait->waker && !tl_object_type_is_lock(type) && tl_object_type_takes_impact(type) &&
        type != TL_OBJECT_BARRIER && type < TL_OBJECT_CRITICAL) {
      TlThreadFacts *waker = &finder->threads[wait->waker];
      waker->awaited += wait->signal - wait->start;
      waker->signals++;
      waker->signalled = wait->object;
    }
  }
  g_auto(TlCursor) holds = tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, thread), -1);
  for (const TlHold *hold; (hold = tl_cursor_next(&holds));) {
    finder->objects[hold->object].holds += hold->count;
    finder->objects[hold->object].held += hold->end - hold->start - hold->gaps;
  }
}

static int compare_gains(const void *first, const void *second) {
  return tl_time_compare(&((const TlFinding *)second)->gain, &((const TlFinding *)first)->gain);
}

void tl_findings_make(TlRun *run) {
  g_autofree TlObjectFacts *objects = g_new0(TlObjectFacts, run->objects->len);
  g_autofree TlThreadFacts *threads = g_new0(TlThreadFacts, run->threads->len);
  g_autofree TlSiteFacts *sites = g_new0(TlSiteFacts, run->frames->len);
  g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
  TlFinder finder = {run, NULL, objects, threads, sites, .scraps = scraps};
  GArray *findings = g_array_set_size(run->findings, 0);

  tl_find_hangs(&finder);
  guint hangs = findings->len;
  TlTime unknown = 0;
  if (!hangs && tl_spans_judge_run(run))
    tl_find_slow_spans(&finder);
  if (!hangs) {
    g_auto(TlPathCursor) path =
        tl_path_cursor_over(run, tl_run_stream(run, TL_STREAM_PATH, 0), TL_RANGE_ALL);
    for (TlRange piece; tl_path_cursor_next(&path, &piece);) {
      read_segment(&finder, path.segment, path.step, piece);
      unknown += path.segment->state == TL_STATE_UNKNOWN ? piece.end - piece.start : 0;
    }
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
      read_thread(&finder, id);
    tl_find_contention(&finder);
    tl_find_structure(&finder);
  }
  if (!hangs)
    g_array_sort(findings, compare_gains);

  if (!findings->len && unknown > run->wall / 2)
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
