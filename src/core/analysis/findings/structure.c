/* Faults in how the work is shared out, as against who holds what. */
#include "core/analysis/findings/finder.h"
#include "core/analysis/spans.h"
#include "core/model/names.h"

#define MANY_POLLS 20
#define LONGEST_POLL (50 * TL_MILLISECOND)
#define MANY_THREADS 100
#define MANY_CALLS 1000
#define TINY_REGION (20 * TL_MICROSECOND)
#define MOST_BALANCED 4

static void find_imbalance(TlFinder *finder, TlObjectId id, TlTime bound, unsigned *tries) {
  if (!tl_finder_is_worth(finder, bound) || ++*tries > MOST_BALANCED)
    return;
  TlTime gain = tl_finder_gain(finder, (TlChange){TL_CHANGE_BALANCE, id}, bound);
  const TlObject *object = tl_run_object(finder->run, id);
  TlStackId stack = object->type == TL_OBJECT_REGION
                        ? object->created_stack
                        : finder->facts->objects[id].longest_wait_stack;
  if (tl_finder_is_worth(finder, gain))
    tl_finder_add(finder, (TlFinding){0, "imbalance", id, stack, gain},
                  object->type == TL_OBJECT_REGION
                      ? _("The threads of the region at %s finish at different times; even shares "
                          "%s. Try schedule(dynamic), or smaller chunks.")
                      : _("Threads reach the barrier at %s at different times; even shares %s. "
                          "Hand out the work in smaller pieces, as threads become free."),
                  tl_finder_place(finder, stack), tl_finder_outcome(finder, gain));
}

static void find_team_faults(TlFinder *finder) {
  const TlRun *run = finder->run;
  unsigned tries = 0;
  for (uint32_t id = 1; id <= TL_LAST_ID(run->regions); id++) {
    const TlRegion *region = tl_run_region(run, id);
    TlTime threads = MAX(region->threads, 1),
           each = region->elapsed / (TlTime)MAX(region->calls, 1);
    TlTime lost = region->times[TL_TEAM_IMBALANCE] + region->times[TL_TEAM_BARRIERS];
    TlTime overhead = (region->times[TL_TEAM_OVERHEAD] + lost) / threads;
    if (region->calls >= MANY_CALLS && each < TINY_REGION && tl_finder_is_worth(finder, overhead))
      tl_finder_add(finder, (TlFinding){0, "tiny regions", region->object, region->stack, overhead},
                    _("The region at %s runs %llu times for %s each, and starting and ending it "
                      "takes %s in all. Move the directive to an outer loop, or add an if clause."),
                    tl_finder_place(finder, region->stack), (unsigned long long)region->calls,
                    tl_finder_time(finder, each), tl_finder_time(finder, overhead));
    else if (region->times[TL_TEAM_LOCKS] < lost / 2)
      find_imbalance(finder, region->object, lost / threads, &tries);
  }
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    const TlObject *object = tl_run_object(run, id);
    if (object->type == TL_OBJECT_BARRIER)
      find_imbalance(finder, id,
                     object->wait_time / (TlTime)MAX(finder->facts->objects[id].waiters, 2),
                     &tries);
    /* A rank that is always last keeps the path to itself, so what it delays has no impact. */
    const TlObjectFacts *facts = &finder->facts->objects[id];
    TlTime each = object->wait_time / (TlTime)MAX(facts->waiters, 1);
    if (tl_object_type_is_between_ranks(object->type) && tl_finder_is_worth(finder, each))
      tl_finder_add(finder, (TlFinding){0, "late rank", id, facts->longest_wait_stack, -1},
                    _("Ranks wait at %s for a late one, for %s each. Even out the work before that "
                      "line."),
                    tl_finder_place(finder, facts->longest_wait_stack),
                    tl_finder_time(finder, each));
  }
}

/* The stack at which a thread was most often sampled running, or else its entry. */
static TlStackId busiest_stack(const TlRun *run, TlThreadId thread) {
  g_autofree uint32_t *counts = g_new0(uint32_t, run->frames->len);
  TlStackId best = tl_run_thread(run, thread)->entry_stack;
  uint32_t most = 0;
  g_auto(TlCursor) marks = tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, thread), -1);
  for (const TlMark *mark; (mark = tl_cursor_next(&marks));) {
    if (mark->kind == TL_MARK_SAMPLE &&
        ++counts[tl_run_stack(run, mark->stack)->user_frame] > most) {
      most++;
      best = mark->stack;
    }
  }
  return best;
}

/* Python's threads take turns, so no one of them is to blame. */
static bool find_interpreter_lock(TlFinder *finder, TlTime serial) {
  const TlRun *run = finder->run;
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    const TlObject *object = tl_run_object(run, id);
    if (g_strcmp0(object->variable, TL_PYTHON_GIL) != 0 || object->impact < serial / 4)
      continue;
    TlTime gain = MIN(serial - serial / MAX(run->cpus, 2), object->wait_time / 2);
    tl_finder_add(
        finder,
        (TlFinding){0, "interpreter lock", id, finder->facts->objects[id].longest_wait_stack, gain},
        _("Python runs one thread at a time, and the others wait %s for the GIL. Using "
          "processes, or native code that releases it, would save up to %s."),
        tl_finder_time(finder, object->wait_time), tl_finder_time(finder, gain));
    return true;
  }
  return false;
}

static void find_lone_work(TlFinder *finder) {
  const TlRun *run = finder->run;
  TlThreadId worst = 0;
  TlTime serial = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    serial += finder->facts->threads[id].serial;
    worst = finder->facts->threads[id].serial > finder->facts->threads[worst].serial ? id : worst;
  }
  const TlThreadFacts *facts = &finder->facts->threads[worst];
  if (serial < run->wall / 5 || !tl_finder_is_worth(finder, serial / 2) ||
      find_interpreter_lock(finder, serial))
    return;
  const char *name = tl_finder_keep(finder, tl_run_thread_name(run, worst));
  TlStackId stack = busiest_stack(run, worst);
  if (facts->signals >= 10 && facts->awaited > run->wall / 5 && facts->running > run->wall / 2) {
    TlTime gain = tl_finder_gain(finder, (TlChange){TL_CHANGE_FASTER_THREAD, worst, .amount = 2},
                                 facts->running / 2);
    tl_finder_add(finder, (TlFinding){0, "slow stage", facts->signalled, stack, gain},
                  _("%s is the slow stage: the others wait %s for it, on %s. Making it twice as "
                    "fast %s. Speed up its work around %s, or run it on more threads."),
                  name, tl_finder_time(finder, facts->awaited),
                  tl_finder_object(finder, facts->signalled), tl_finder_outcome(finder, gain),
                  tl_finder_place(finder, stack));
    return;
  }
  for (guint i = 0; i < run->findings->len; i++)
    if (g_str_equal(g_array_index(run->findings, TlFinding, i).kind, "imbalance"))
      serial -= 2 * g_array_index(run->findings, TlFinding, i).gain;
  TlTime gain = serial - serial / MAX(run->cpus, 2);
  if (serial >= run->wall / 5)
    tl_finder_add(finder, (TlFinding){0, "serial", 0, stack, gain},
                  _("One thread works alone for %s, mostly %s around %s. Spreading that over all "
                    "processors would save up to %s."),
                  tl_finder_time(finder, serial), name, tl_finder_place(finder, stack),
                  tl_finder_time(finder, gain));
}

static void find_blocking(TlFinder *finder) {
  const TlRun *run = finder->run;
  bool by_spans = tl_spans_judge_run(run);
  for (TlFrameId frame = 1; frame <= TL_LAST_ID(run->frames); frame++) {
    const TlSiteFacts *site = &finder->facts->sites[frame];
    if (site->blocking < run->wall / 5 || !tl_finder_is_worth(finder, site->blocking))
      continue;
    TlTime each = site->blocking / (TlTime)MAX(site->count, 1);
    bool is_io = tl_object_type_is_io(tl_run_object(run, site->object)->type);
    if (!is_io && site->count >= MANY_POLLS && each < LONGEST_POLL &&
        site->while_others_run > site->blocking / 2)
      tl_finder_add(finder, (TlFinding){0, "polling", site->object, site->stack, -1},
                    _("A thread polls: it sleeps %llu times at %s while others work, which also "
                      "hides their work from the critical path. Wait on a condition variable."),
                    (unsigned long long)site->count, tl_finder_place(finder, site->stack));
    else if (!by_spans && !run->stopped)
      tl_finder_add(
          finder,
          (TlFinding){0, "blocking", site->object, site->stack,
                      site->blocking - site->while_others_run},
          _("The run sleeps or waits for I/O for %s at %s. Shorten that, or do other work "
            "meanwhile."),
          tl_finder_time(finder, site->blocking), tl_finder_place(finder, site->stack));
  }
}

void tl_find_structure(TlFinder *finder) {
  const TlRun *run = finder->run;
  find_blocking(finder);
  find_team_faults(finder);
  if (tl_spans_judge_run(run))
    return;
  guint started = TL_LAST_ID(run->threads) - TL_LAST_ID(run->processes);
  if (started >= MANY_THREADS && finder->facts->starting > run->wall / 10) {
    TlStackId stack = tl_run_thread(run, TL_LAST_ID(run->threads))->created_stack;
    tl_finder_add(finder, (TlFinding){0, "thread churn", 0, stack, finder->facts->starting},
                  _("%u threads are started, such as at %s, and starting and joining them holds up "
                    "the run for %s. Keep a pool."),
                  started, tl_finder_place(finder, stack),
                  tl_finder_time(finder, finder->facts->starting));
  } else {
    find_lone_work(finder);
  }
  if (finder->facts->crowded > run->wall / 2 && tl_finder_is_worth(finder, finder->facts->crowded))
    tl_finder_add(finder, (TlFinding){0, "over-subscription", .gain = -1},
                  _("For %s there are at least three busy threads for each of the %u processors, "
                    "which costs switches and cache. Use about one for each."),
                  tl_finder_time(finder, finder->facts->crowded), run->cpus);
}
