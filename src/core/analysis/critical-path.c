/* The walk goes back in time on one thread at a time. It carries the waits that it has crossed and
 * that had already begun at the present instant, since those say whom the thread holds up. */
#include "core/analysis/critical-path.h"

#include "core/analysis/path-merge.h"
#include "core/analysis/profile/place.h"

#define MOST_COLLISIONS 8

/* A wait that the walk has crossed. */
typedef struct {
  TlTime start;
  TlThreadId thread;
  TlObjectId object;
  TlStackId stack;
  TlStackId signal_stack; /* of the release or signal that the walk passed last */
} Crossed;

/* Where the present thread took over the lock that it is keeping someone from. */
typedef struct {
  TlTime time; /* negative if there is none */
  TlThreadId from;
  TlObjectId lock;
} Handover;

typedef struct {
  const TlRun *run;
  TlStream *path;
  TlCursor *waits, *holds; /* by thread */
  TlThreadId thread;
  TlTime now;
  Crossed next; /* the next thread's wait, if it has an object that takes impact */
  /* If that was to get a mutex back: its condition wait, and who notified it. */
  Crossed notified;
  TlThreadId notifier;
  GArray *locks; /* Crossed, on locks: nearest last, and each starts later than the one before */
  Handover handover;
  Crossed join; /* the last one, which was for the thread joined */
  TlThreadId joined;
  TlThreadId last_rank;                /* the first thread of the MPI rank that ends last, or 0 */
  TlPlace collisions[MOST_COLLISIONS]; /* a ring of the waits on locks that were crossed last */
  size_t n_collisions;
  TlSegment *earliest; /* in the path; it may still grow */
  TlPathMerge *merge;  /* or NULL */
  uint32_t hops;       /* crossings since time last moved */
} Walk;

/* Lays a segment from start to now, and moves there. */
G_ALWAYS_INLINE static inline void lay(Walk *walk, TlTime start, TlSegment segment) {
  start = MAX(start, 0);
  if (start >= walk->now)
    return;
  segment.thread = walk->thread;
  if (!walk->earliest || !tl_segments_are_alike(walk->earliest, &segment)) {
    walk->earliest = &TL_STREAM_PREPEND(walk->path, TlSegment);
    /* A field at a time, as they were just written: see core/meson.build. */
    *walk->earliest = (TlSegment){
        start,         walk->now,           segment.thread,        segment.object,   segment.stack,
        segment.other, segment.other_stack, segment.blocked_stack, segment.category, segment.state};
  }
  walk->earliest->start = walk->now = start;
  if (G_UNLIKELY(walk->merge))
    tl_path_merge_note(walk->merge, start, walk->earliest);
  walk->hops = 0;
}

/* The nearest wait on a lock that had begun before time. Forgets those that had not. */
static Crossed *nearest_lock(Walk *walk, TlTime time) {
  unsigned count = walk->locks->len;
  Crossed *locks = (Crossed *)walk->locks->data;
  while (count > 0 && locks[count - 1].start >= time)
    count--;
  if (count < walk->locks->len)
    g_array_set_size(walk->locks, count);
  return count ? &locks[count - 1] : NULL;
}

/* Lays the thread's own time back to start: running, or in a wait that the path does not leave. */
static void stay(Walk *walk, TlTime start, TlState state, const TlWait *wait) {
  start = MAX(start, 0);
  while (walk->now > start) {
    TlSegment segment = {.state = (uint8_t)state, .blocked_stack = wait ? wait->stack : 0};
    if (walk->next.start >= walk->now && walk->notifier == walk->thread) {
      walk->next = walk->notified;
      walk->notifier = 0;
    }
    const Crossed *held_up = walk->next.object && walk->next.start < walk->now
                                 ? &walk->next
                                 : nearest_lock(walk, walk->now);
    if (held_up) {
      segment.category = TL_CATEGORY_IMPACT;
      segment.object = held_up->object;
      segment.stack = held_up->signal_stack;
      segment.other = held_up->thread;
      segment.other_stack = held_up->stack;
    } else if (wait && !tl_wait_is_gap(wait)) {
      segment.category = TL_CATEGORY_BLOCKING;
      segment.object = wait->object;
      segment.stack = wait->stack;
    }
    lay(walk, held_up ? MAX(start, held_up->start) : start, segment);
  }
}

const TlHold *tl_critical_path_find_hold(TlCursor *cursor, TlObjectId lock, TlTime released) {
  enum {
    MOST_NESTED = 16
  };
  tl_cursor_seek(cursor, released - 1);
  const TlHold *hold;
  for (int i = 0; i < MOST_NESTED && (hold = tl_cursor_next(cursor)); i++)
    if (hold->object == lock)
      return hold->start <= released ? hold : NULL;
  return NULL;
}

/* Moves to the thread that released lock, and looks up from whom that one had it. */
static void move_to_holder(Walk *walk, TlThreadId thread, TlObjectId lock, TlTime released) {
  walk->thread = thread;
  walk->handover.time = -1;
  const TlHold *hold = tl_critical_path_find_hold(&walk->holds[thread], lock, released);
  if (!hold)
    return;
  if (hold->previous && hold->previous_end < released)
    walk->handover = (Handover){hold->previous_end, hold->previous, lock};

  Crossed *nearest = nearest_lock(walk, MIN(released, walk->now));
  if (nearest && nearest->object == lock)
    nearest->signal_stack = hold->stack;
  if (walk->next.object == lock)
    walk->next.signal_stack = hold->stack;
}

/* Follows the lock to its previous holder, if a later thread was waiting for it even then. */
static void hand_over(Walk *walk) {
  Handover handover = walk->handover;
  walk->handover.time = -1;
  const Crossed *nearest = nearest_lock(walk, walk->now);
  if (nearest && nearest->object == handover.lock)
    move_to_holder(walk, handover.from, handover.lock, handover.time);
}

static Crossed crossed(const Walk *walk, const TlWait *wait) {
  TlTime start = wait->start - CLAMP(wait->earlier, 0, wait->start);
  return (Crossed){start, walk->thread, wait->object, wait->stack, wait->waker_stack};
}

/* Looks for a condition wait that ends just where the next thread's wait begins. */
static void find_notifier(Walk *walk, TlTime start) {
  const TlWait *before = tl_cursor_previous(&walk->waits[walk->thread]);
  if (before && before->start == start)
    before = tl_cursor_previous(&walk->waits[walk->thread]);
  if (before && before->end == start && before->waker &&
      tl_run_object(walk->run, before->object)->type == TL_OBJECT_CONDITION) {
    walk->notified = crossed(walk, before);
    walk->notifier = before->waker;
  }
}

static void cross_to_waker(Walk *walk, TlWait crossing) {
  const TlWait *wait = &crossing;
  lay(walk, wait->signal,
      (TlSegment){.category = TL_CATEGORY_OVERHEAD,
                  .state = TL_STATE_READY,
                  .object = wait->object,
                  .stack = wait->stack,
                  .other = wait->waker,
                  .other_stack = wait->waker_stack});

  TlObjectType type = tl_run_object(walk->run, wait->object)->type;
  walk->next = crossed(walk, wait);
  walk->notifier = 0;
  if (!tl_object_type_takes_impact(type))
    walk->next.object = 0;
  if (type == TL_OBJECT_THREAD) {
    walk->join = walk->next;
    walk->joined = wait->waker;
  }

  if (tl_object_type_is_lock(type)) {
    walk->collisions[walk->n_collisions++ % MOST_COLLISIONS] =
        (TlPlace){walk->thread, {wait->start, wait->end}};
    find_notifier(walk, wait->start);
    nearest_lock(walk, walk->next.start);
    g_array_append_val(walk->locks, walk->next);
    move_to_holder(walk, wait->waker, wait->object, wait->signal);
  } else {
    walk->thread = wait->waker;
    walk->handover.time = -1;
  }
}

/* At a thread's start. What came before a thread with no known creator is unknown. */
static void cross_to_creator(Walk *walk, bool stuck) {
  const TlThread *thread = tl_run_thread(walk->run, walk->thread);
  lay(walk, thread->created,
      (TlSegment){.category = TL_CATEGORY_OVERHEAD,
                  .state = TL_STATE_READY,
                  .stack = thread->entry_stack,
                  .other = thread->creator,
                  .other_stack = thread->created_stack});
  walk->next.object = walk->notifier = 0;
  walk->handover.time = -1;

  /* A thread that the runtime made unseen still comes from its process's first thread. */
  TlThreadId before = thread->creator;
  for (TlThreadId id = 1; !before && id < walk->thread; id++)
    if (tl_run_thread(walk->run, id)->process == thread->process)
      before = id;
  if (!before && walk->thread != 1)
    before = 1;

  if (before && !stuck)
    walk->thread = before;
  else
    stay(walk, 0, TL_STATE_UNKNOWN, NULL);
}

/* A thread's last wait that began before time. */
static const TlWait *latest_wait(Walk *walk, TlThreadId thread, TlTime time) {
  TlCursor *cursor = &walk->waits[thread];
  tl_cursor_seek(cursor, time - 1);
  const TlWait *wait = tl_cursor_next(cursor);
  if (wait && wait->start < time)
    return wait;
  if (wait)
    tl_cursor_previous(cursor);
  return tl_cursor_previous(cursor);
}

bool tl_critical_path_is_dismissal(const TlRun *run, const TlWait *wait, TlTime joined) {
  bool for_signal = tl_run_object(run, wait->object)->type == TL_OBJECT_SIGNAL &&
                    wait->outcome == TL_OUTCOME_SIGNALLED;
  return !wait->waker && (for_signal || wait->outcome == TL_OUTCOME_INTERRUPTED) &&
         ABS(wait->end - joined) < (wait->end - wait->start) / 4;
}

static void return_to_joiner(Walk *walk, const TlWait *wait) {
  stay(walk, walk->join.start, wait->state, wait);
  walk->thread = walk->join.thread;
  walk->joined = 0;
  walk->handover.time = -1;
}

static bool has_been_busy(Walk *walk, TlThreadId thread, TlRange range) {
  const TlWait *wait = latest_wait(walk, thread, range.end);
  return tl_run_thread(walk->run, thread)->start <= range.start &&
         (!wait || wait->end <= range.start || wait->state == TL_STATE_READY);
}

/* A thread that wakes from a long sleep and at once gets in a busy one's way, for a moment, does
 * not make the run wait for that sleep. So the path goes back to the busy one. */
static bool return_from_sleeper(Walk *walk, const TlWait *wait) {
  TlTime moment = (wait->end - wait->start) / 10;
  bool sleeps = !tl_wait_is_gap(wait) && (!wait->object || wait->outcome == TL_OUTCOME_TIMED_OUT);
  for (size_t i = 1; sleeps && i <= MOST_COLLISIONS; i++) {
    TlPlace *other = &walk->collisions[(walk->n_collisions - i) % MOST_COLLISIONS];
    if (!other->thread || other->thread == walk->thread || other->range.end - wait->end > moment ||
        wait->end - other->range.start > moment)
      continue;
    TlTime back = MIN(other->range.start, walk->now);
    if (!has_been_busy(walk, other->thread, (TlRange){back - moment, back}))
      continue;
    stay(walk, other->range.start, wait->state, wait);
    walk->thread = other->thread;
    walk->handover.time = -1;
    other->thread = walk->notifier = 0;
    return true;
  }
  return false;
}

static TlThreadId find_last_rank(const TlRun *run) {
  TlThreadId last = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlThread *thread = tl_run_thread(run, id);
    const TlProcess *process = tl_run_process(run, thread->process);
    if (process->rank >= 0 && !process->launcher && thread->tid == process->pid &&
        (!last || thread->end > tl_run_thread(run, last)->end))
      last = id;
  }
  return last;
}

/* An MPI launcher hears from its ranks over sockets that show no waker. */
static bool leave_launcher(Walk *walk, const TlWait *wait) {
  const TlRun *run = walk->run;
  const TlThread *rank = tl_run_thread(run, walk->last_rank);
  if (!walk->last_rank || rank->start >= walk->now || rank->end <= wait->start ||
      !tl_run_in_launcher(run, walk->thread))
    return false;
  stay(walk, rank->end, wait->state, wait);
  walk->thread = walk->last_rank;
  walk->next.object = walk->notifier = 0;
  walk->handover.time = -1;
  return true;
}

static void step(Walk *walk) {
  /* Only a damaged run has threads that wake each other in a ring at one instant. */
  bool stuck = ++walk->hops > 4 * walk->run->threads->len + TL_CHUNK_RECORDS;
  if (walk->handover.time >= walk->now) {
    walk->hops--;
    hand_over(walk);
    return;
  }

  const TlThread *thread = tl_run_thread(walk->run, walk->thread);
  const TlWait *wait = latest_wait(walk, walk->thread, walk->now);
  TlTime running_since = wait ? wait->end : thread->start;
  if (thread->end < walk->now)
    stay(walk, MAX(thread->end, walk->handover.time), TL_STATE_UNKNOWN, NULL);
  else if (running_since < walk->now)
    stay(walk, MAX(running_since, walk->handover.time), TL_STATE_RUNNING, NULL);
  else if (!wait || wait->start >= walk->now)
    cross_to_creator(walk, stuck);
  else if (wait->waker && !stuck)
    cross_to_waker(walk, *wait);
  else if (walk->thread == walk->joined &&
           tl_critical_path_is_dismissal(walk->run, wait, walk->join.start))
    return_to_joiner(walk, wait);
  else if ((stuck || !leave_launcher(walk, wait)) &&
           (nearest_lock(walk, wait->start + 1) || !return_from_sleeper(walk, wait)))
    stay(walk, MAX(wait->start, walk->handover.time), wait->state, wait);
}

static bool walk_back(const TlRun *run, TlThreadId thread, TlTime time, TlStream *path,
                      TlPathMerge *merge, GCancellable *cancellable) {
  size_t n_threads = run->threads->len;
  g_autofree TlCursor *cursors = g_new(TlCursor, 2 * n_threads);
  g_autoptr(GArray) locks = g_array_new(false, false, sizeof(Crossed));
  Walk walk = {.run = run,
               .path = path,
               .waits = cursors,
               .holds = cursors + n_threads,
               .thread = thread < n_threads ? thread : 0,
               .now = MIN(time, run->wall),
               .locks = locks,
               .merge = merge,
               .last_rank = find_last_rank(run),
               .handover.time = -1};
  for (TlThreadId id = 0; id < n_threads; id++) {
    walk.waits[id] = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    walk.holds[id] = tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, id), -1);
  }

  for (uint16_t steps = 0; walk.now > 0; steps++) {
    if (steps == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    step(&walk);
    if (merge && tl_path_merge_try(merge, path, walk.earliest))
      walk.now = 0;
  }

  tl_stream_seal(path);
  for (size_t i = 0; i < 2 * n_threads; i++)
    tl_cursor_clear(&cursors[i]);
  return walk.now <= 0;
}

void tl_critical_path_walk(const TlRun *run, TlThreadId thread, TlTime time, TlStream *path) {
  walk_back(run, thread, time, path, NULL, NULL);
}

TlStream *tl_critical_path_to(const TlRun *run, TlThreadId thread, TlTime time,
                              GCancellable *cancellable) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlStream) path = tl_stream_new(TL_STREAM_PATH, shelf);
  g_auto(TlPathMerge) merge = tl_path_merge_new(run, MIN(time, run->wall));
  return walk_back(run, thread, time, path, &merge, cancellable) ? g_steal_pointer(&path) : NULL;
}
