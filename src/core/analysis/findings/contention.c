/* Locks that delay the run, and those that only seem to. */
#include "core/analysis/findings/finder.h"

#define MOST_LOCKS 5
#define SHORT_HOLD (20 * TL_MICROSECOND)
#define MANY_WAITS 100

static bool waits_to_write(const TlRun *run, TlStackId stack) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  const char *called = depth ? tl_run_frame(run, frames[0])->function : NULL;
  return called && strstr(called, "wrlock");
}

/* Sets the kind, and gives the evidence and the remedy. */
static char *diagnose(TlFinder *finder, TlFinding *finding) {
  const TlObject *lock = tl_run_object(finder->run, finding->object);
  const TlObjectFacts *facts = &finder->facts->objects[finding->object];
  TlTime hold = facts->holds ? facts->held / (TlTime)facts->holds
                             : lock->impact / (TlTime)MAX(lock->waits, 1);
  if (lock->type == TL_OBJECT_RWLOCK && facts->longest_wait > 20 * hold &&
      facts->longest_wait > lock->wait_time / 20) {
    finding->kind = "starvation";
    finding->stack = facts->longest_wait_stack;
    return g_strdup_printf(
        waits_to_write(finder->run, finding->stack)
            ? _("Readers keep a writer out for as long as %s, at %s. Make the lock prefer writers, "
                "or let readers work on a copy.")
            : _("Writers keep a reader out for as long as %s, at %s. Write in batches with gaps "
                "between them, or let readers work on a copy."),
        tl_finder_time(finder, facts->longest_wait), tl_finder_place(finder, finding->stack));
  }
  if (facts->states[TL_STATE_BLOCKED] > lock->impact / 2 && lock->impact > facts->overhead) {
    finding->kind = "blocking under lock";
    return g_strdup_printf(_("Its holder sleeps or waits for I/O at %s, and releases it at %s. Do "
                             "that outside the lock."),
                           tl_finder_place(finder, facts->blocked_stack),
                           tl_finder_place(finder, facts->signal_stack));
  }
  if (facts->states[TL_STATE_READY] > lock->impact / 2 && lock->impact > facts->overhead) {
    finding->kind = "preempted holder";
    return g_strdup(
        _("Its holder is kept off the processors for most of that, so the machine is to "
          "blame more than the lock. Record again on an idle one, or use fewer threads."));
  }
  if (facts->overhead > lock->impact && facts->waiters > 2 && lock->waits >= MANY_WAITS) {
    finding->kind = "convoy";
    return g_strdup_printf(_("%u threads queue for it at %s, and waking each takes longer than its "
                             "turn. Give each thread its own data, or take it once for a batch."),
                           facts->waiters, tl_finder_place(finder, facts->longest_wait_stack));
  }
  if (hold < SHORT_HOLD) {
    finding->kind = "lock taken often";
    return g_strdup_printf(
        _("It is held for only %s at a time, but is taken very often at %s. Take "
          "it once for a batch, or use atomics or data for each thread."),
        tl_finder_time(finder, hold), tl_finder_place(finder, facts->longest_wait_stack));
  }
  finding->kind = "lock held long";
  return g_strdup_printf(
      _("It is held for %s at a time, until %s. Move work out of it, or split it."),
      tl_finder_time(finder, hold), tl_finder_place(finder, facts->signal_stack));
}

static TlTime blame(const TlFinder *finder, TlObjectId id) {
  const TlObject *object = tl_run_object(finder->run, id);
  return tl_object_type_is_lock(object->type) ? object->impact + finder->facts->objects[id].overhead
                                              : 0;
}

static bool is_found(const TlFinder *finder, TlObjectId id) {
  for (guint i = 0; i < finder->run->findings->len; i++)
    if (g_array_index(finder->run->findings, TlFinding, i).object == id)
      return true;
  return false;
}

static void find_herds(TlFinder *finder) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(finder->run->objects); id++) {
    const TlObject *object = tl_run_object(finder->run, id);
    const TlObjectFacts *facts = &finder->facts->objects[id];
    if (object->type == TL_OBJECT_CONDITION && facts->retries >= MANY_WAITS && facts->waiters > 2 &&
        facts->retries > object->waits / 2 && g_strcmp0(object->variable, TL_PYTHON_GIL) != 0)
      tl_finder_add(finder, (TlFinding){0, "broadcast", id, facts->longest_wait_stack, -1},
                    _("%.0f%% of the threads that %s wakes go straight back to waiting, at %s. "
                      "Signal one thread, or give each kind of waiter its own condition variable."),
                    100 * (double)facts->retries / (double)object->waits,
                    tl_finder_object(finder, id),
                    tl_finder_place(finder, facts->longest_wait_stack));
  }
}

void tl_find_contention(TlFinder *finder) {
  TlTime below = TL_TIME_MAX;
  for (int turn = 0; turn < MOST_LOCKS; turn++) {
    TlObjectId worst = 0;
    for (TlObjectId id = 1; id <= TL_LAST_ID(finder->run->objects); id++)
      if (blame(finder, id) < below && blame(finder, id) > blame(finder, worst))
        worst = id;
    below = blame(finder, worst);
    TlFinding finding = {.object = worst,
                         .stack = finder->facts->objects[worst].signal_stack,
                         .gain =
                             tl_finder_gain(finder, (TlChange){TL_CHANGE_REMOVE, worst}, below)};
    if (!finder->replayed)
      finding.gain = MIN(finding.gain, finder->facts->objects[worst].idling);
    if (!worst || !tl_finder_is_worth(finder, finding.gain))
      continue;
    g_autofree char *diagnosis = diagnose(finder, &finding);
    tl_finder_add(finder, finding, _("%s holds up the run for %s; removing it %s. %s"),
                  tl_finder_object(finder, worst), tl_finder_time(finder, below),
                  tl_finder_outcome(finder, finding.gain), diagnosis);
  }
  find_herds(finder);
}

void tl_find_idle_waiting(TlFinder *finder) {
  const TlRun *run = finder->run;
  TlObjectId most = 0;
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    if (tl_object_type_is_lock(tl_run_object(run, id)->type) &&
        tl_run_object(run, id)->wait_time >
            MAX(run->wall / 5, tl_run_object(run, most)->wait_time) &&
        !is_found(finder, id))
      most = id;
  if (most && !tl_finder_is_worth(finder, tl_finder_gain(finder, (TlChange){TL_CHANGE_REMOVE, most},
                                                         blame(finder, most))))
    tl_finder_add(
        finder,
        (TlFinding){0, "not worth fixing", most, finder->facts->objects[most].longest_wait_stack},
        _("%s is not worth fixing: threads wait %s for it at %s, but the run would be no "
          "shorter without it."),
        tl_finder_object(finder, most), tl_finder_time(finder, tl_run_object(run, most)->wait_time),
        tl_finder_place(finder, finder->facts->objects[most].longest_wait_stack));
}
