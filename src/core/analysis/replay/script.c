#include "core/analysis/replay/script.h"

#include "core/analysis/critical-path.h"
#include "core/analysis/replay/act-order.h"
#include "core/analysis/replay/pools.h"
#include "core/analysis/tasks.h"
#include "core/model/time-heap.h"

/* A longer time to wake up was spent waiting for a processor, which replay works out itself. */
#define LONGEST_WAKE_IN_A_CROWD (100 * TL_MICROSECOND)
#define DEFAULT_WAKE (5 * TL_MICROSECOND)

typedef struct {
  TlThreadId by;
  TlTime time;
  TlWait wait; /* the joined thread's longest that has no waker, which is the pause at act */
  guint act;
} Join;

typedef struct {
  TlScript *script;
  const TlRun *run;
  uint8_t *has_own_rules; /* by object */
  TlTime longest_wake, all_wakes;
  uint64_t n_wakes;
  Join *joins; /* by the thread joined */
  GCancellable *cancellable;
} Author;

G_ALWAYS_INLINE static inline void add(Author *author, TlThreadId thread, TlAct act) {
  *tl_act_order_add(author->script->acts[thread]) = act;
}

static void depend(Author *author, TlThreadId thread, TlAct await, TlThreadId on, TlAct signal) {
  if (!on || on == thread || on > TL_LAST_ID(author->run->threads))
    return;
  await.kind = TL_ACT_AWAIT;
  signal.kind = TL_ACT_SIGNAL;
  await.number = signal.number = author->script->n_events++;
  signal.time = MIN(signal.time, await.time);
  add(author, thread, await);
  add(author, on, signal);
}

static void note_join(Author *author, TlThreadId joined, TlThreadId by, TlTime time) {
  if (joined <= TL_LAST_ID(author->run->threads)) {
    author->joins[joined].by = by;
    author->joins[joined].time = time;
  }
}

static void read_holds(Author *author, TlThreadId thread) {
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(author->run, TL_STREAM_HOLDS, thread), -1);
  for (const TlHold *hold; (hold = tl_cursor_next(&cursor));) {
    bool ordered = hold->flags & TL_HOLD_ORDERED, shared = hold->flags & TL_HOLD_SHARED;
    author->has_own_rules[hold->object] = true;
    if (!shared)
      author->script->held[hold->object] +=
          MAX(hold->end - hold->start - hold->gaps, 0) *
          (hold->flags & TL_HOLD_CONTENDED || ordered ? 1 : CLAMP(hold->weight, 1, 4096));
    if (ordered)
      depend(author, thread, (TlAct){hold->start, .object = hold->object}, hold->previous,
             (TlAct){hold->previous_end, .object = hold->object});
    TlAct act = {hold->start, .delay = -1, .object = hold->object, .number = shared,
                 .kind = ordered ? TL_ACT_OWN : TL_ACT_ACQUIRE};
    add(author, thread, act);
    act.time = hold->end;
    act.stack = hold->stack;
    act.delay =
        hold->flags & TL_HOLD_CONTENDED
            ? (float)hold->count * (float)tl_run_object(author->run, hold->object)->wake_time
            : 0;
    act.kind = ordered ? TL_ACT_DISOWN : TL_ACT_RELEASE;
    add(author, thread, act);
  }
}

static void read_marks(Author *author, TlThreadId thread) {
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(author->run, TL_STREAM_MARKS, thread), -1);
  for (const TlMark *mark; (mark = tl_cursor_next(&cursor));) {
    TlAct act = {mark->time, .delay = -1, .object = mark->object, .number = (uint32_t)mark->value};
    if (mark->kind == TL_MARK_JOIN) {
      depend(author, thread, act, act.number, (TlAct){tl_run_thread(author->run, act.number)->end});
      note_join(author, act.number, thread, mark->time);
    }
    act.kind = mark->kind == TL_MARK_POST     ? TL_ACT_POST
               : mark->kind == TL_MARK_TAKE   ? TL_ACT_TAKE
               : mark->kind == TL_MARK_ARRIVE ? TL_ACT_MEET
                                              : TL_ACT_NOTHING;
    if (act.kind == TL_ACT_NOTHING)
      continue;
    author->has_own_rules[mark->object] = true;
    add(author, thread, act);
  }
}

static void read_extents(Author *author, TlThreadId thread) {
  g_auto(TlCursor) visits = tl_cursor_at(tl_run_stream(author->run, TL_STREAM_VISITS, thread), -1);
  for (const TlExtent *visit; (visit = tl_cursor_next(&visits));)
    add(author, thread, (TlAct){visit->start, .object = visit->object, .kind = TL_ACT_ENTER});
  g_auto(TlCursor) spans = tl_cursor_at(tl_run_stream(author->run, TL_STREAM_SPANS, thread), -1);
  for (const TlExtent *span; author->script->span && (span = tl_cursor_next(&spans));) {
    if (span->object != author->script->span)
      continue;
    add(author, thread, (TlAct){span->start + 1, .kind = TL_ACT_BEGIN_SPAN});
    add(author, thread, (TlAct){span->end, .kind = TL_ACT_END_SPAN});
  }
}

static void read_waits(Author *author, TlThreadId thread) {
  const TlRun *run = author->run;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  for (const TlWait *wait; (wait = tl_cursor_next(&cursor));) {
    TlObjectType type = tl_run_object(run, wait->object)->type;
    TlTime wake = MIN(wait->end - wait->signal, author->longest_wake);
    TlAct act = {wait->end, 0, (float)wake, wait->object, .stack = wait->stack};
    author->all_wakes += MIN(wake, LONGEST_WAKE_IN_A_CROWD);
    author->n_wakes += wait->waker != 0;
    if (wait->state == TL_STATE_READY || type == TL_OBJECT_OPENMP_BARRIER ||
        (author->has_own_rules[wait->object] && wait->outcome == TL_OUTCOME_SIGNALLED))
      continue;
    if (wait->waker) {
      /* It is awaited from its signal on, so that a span holds the time to wake up. */
      act.time = wait->signal;
      if (type == TL_OBJECT_THREAD)
        note_join(author, wait->waker, thread, wait->start);
      depend(author, thread, act, wait->waker, (TlAct){wait->signal, .stack = wait->waker_stack});
      continue;
    }
    bool for_work =
        author->script->span && wait->object == author->script->span && tl_object_type_is_io(type);
    act.kind = for_work ? TL_ACT_IDLE : TL_ACT_PAUSE;
    act.delay = (float)(wait->end - wait->start);
    /* Before the hold that follows a timed-out condition wait, which begins within it. */
    act.time = for_work ? wait->end : wait->start + 1;
    Join *join = &author->joins[thread];
    if (wait->end - wait->start > join->wait.end - join->wait.start) {
      join->wait = *wait;
      join->act = author->script->acts[thread]->len;
    }
    add(author, thread, act);
  }
}

/* A helper that waits until it is dismissed waits for its joiner, and not for a length of time. */
static void read_dismissal(Author *author, TlThreadId thread) {
  const Join *join = &author->joins[thread];
  if (!join->by || !tl_critical_path_is_dismissal(author->run, &join->wait, join->time))
    return;
  g_array_index(author->script->acts[thread], TlAct, join->act).kind = TL_ACT_NOTHING;
  depend(author, thread, (TlAct){join->wait.end}, join->by, (TlAct){join->time - 1});
}

/* Walks along a thread's waits, and adds up the time outside them. */
typedef struct {
  TlCursor waits;
  const TlWait *wait;
  TlTime at;
  TlTime wake; /* of the wait last passed, until an act has taken it */
} Ruler;

static TlTime measure(Ruler *ruler, TlTime until) {
  TlTime busy = 0;
  while (ruler->at < until) {
    if (!ruler->wait || ruler->wait->end <= ruler->at) {
      ruler->wait = tl_cursor_next(&ruler->waits);
      if (ruler->wait && ruler->wait->state == TL_STATE_READY) {
        ruler->wait = NULL;
        continue;
      }
    }
    const TlWait *wait = ruler->wait;
    busy += MAX(MIN(wait ? wait->start : until, until) - ruler->at, 0);
    ruler->at = wait ? CLAMP(wait->end, ruler->at, until) : until;
    if (wait && wait->start <= until)
      ruler->wake = wait->waker ? wait->end - wait->signal : -1;
  }
  return busy;
}

static Ruler ruler_of(const TlRun *run, TlThreadId thread) {
  return (Ruler){tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1),
                 .at = tl_run_thread(run, thread)->start, .wake = -1};
}

/* The share of its busy time that a thread spent on a processor, from one reading to the next. */
typedef struct {
  Ruler ruler;
  TlCursor marks;
  TlTime until, cpu_time;
  double share;
} Meter;

static void read_meter(Meter *meter, const TlThread *thread) {
  const TlMark *mark;
  do
    mark = tl_cursor_next(&meter->marks);
  while (mark && mark->kind != TL_MARK_CPU_TIME);
  TlTime cpu_time = mark ? mark->value : thread->cpu_time;
  TlTime busy = measure(&meter->ruler, mark ? mark->time : thread->end);
  if (cpu_time > meter->cpu_time && busy > 0)
    meter->share = MIN((double)(cpu_time - meter->cpu_time) / (double)busy, 1);
  meter->until = mark ? mark->time : TL_TIME_MAX;
  meter->cpu_time = cpu_time;
}

static void fill_in_work(Author *author, TlThreadId thread) {
  const TlThread *row = tl_run_thread(author->run, thread);
  GArray *acts = author->script->acts[thread];
  Ruler ruler = ruler_of(author->run, thread);
  Meter meter = {ruler_of(author->run, thread),
                 tl_cursor_at(tl_run_stream(author->run, TL_STREAM_MARKS, thread), -1), .share = 1};
  for (TlAct *act = (TlAct *)acts->data, *end = act + acts->len; act < end; act++) {
    double work = 0;
    for (; meter.until < act->time; read_meter(&meter, row))
      work += (double)measure(&ruler, meter.until) * meter.share;
    act->work = (float)(work + (double)measure(&ruler, act->time) * meter.share);
    if (act->delay < 0) {
      bool waited = ruler.wake >= 0 && act->work < TL_MICROSECOND;
      act->delay =
          waited ? (float)MIN(ruler.wake, author->longest_wake) : author->script->wake_time;
    }
  }
  tl_cursor_clear(&ruler.waits);
  tl_cursor_clear(&meter.ruler.waits);
  tl_cursor_clear(&meter.marks);
}

static const TlAct *next_on_a_semaphore(const TlAct *act) {
  while (act->kind != TL_ACT_POST && act->kind != TL_ACT_TAKE && !act->is_last)
    act++;
  return act;
}

/* The least that lets every take come when it did. */
static void find_units(TlScript *script) {
  g_autofree int64_t *lacking = g_new0(int64_t, script->run->objects->len);
  g_autoptr(TlTimeHeap) heap = tl_time_heap_new();
  for (TlThreadId id = 1; id < script->run->threads->len; id++) {
    const TlAct *act = next_on_a_semaphore((const TlAct *)script->acts[id]->data);
    tl_time_heap_add(heap, act->time, (void *)act);
  }
  while (heap->len) {
    const TlAct *act = tl_time_heap_first(heap)->item;
    lacking[act->object] += (act->kind == TL_ACT_TAKE) - (act->kind == TL_ACT_POST);
    script->units[act->object] = MAX(script->units[act->object], lacking[act->object]);
    if (act->is_last) {
      tl_time_heap_remove_first(heap);
    } else {
      tl_time_heap_first(heap)->item = (void *)(act = next_on_a_semaphore(act + 1));
      tl_time_heap_postpone(heap, act->time);
    }
  }
}

static void read_life(Author *author, TlThreadId thread) {
  const TlThread *row = tl_run_thread(author->run, thread);
  TlAct start = {row->created,
                 .delay = (float)MIN(row->start - row->created, author->longest_wake)};
  if (row->creator)
    depend(author, thread, start, row->creator, (TlAct){row->created, .stack = row->created_stack});
  else
    add(author, thread, (TlAct){row->created, .delay = (float)row->start, .kind = TL_ACT_PAUSE});
}

static void finish_thread(size_t index, void *data) {
  Author *author = data;
  TlThreadId id = (TlThreadId)index + 1;
  GArray *acts = author->script->acts[id];
  if (g_cancellable_is_cancelled(author->cancellable))
    return;
  add(author, id, (TlAct){tl_run_thread(author->run, id)->end});
  tl_act_order_sort(acts);
  g_array_index(acts, TlAct, acts->len - 1).is_last = true;
  fill_in_work(author, id);
}

uint64_t tl_script_size(const TlRun *run) {
  return sizeof(TlAct) * (tl_run_count(run, TL_STREAM_WAITS) + tl_run_count(run, TL_STREAM_MARKS) +
                          2 * tl_run_count(run, TL_STREAM_HOLDS));
}

TlScript *tl_script_new(TlRun *run, TlObjectId span, GCancellable *cancellable) {
  guint n_threads = run->threads->len, n_objects = run->objects->len;
  g_autoptr(TlScript) script = g_new(TlScript, 1);
  *script = (TlScript){tl_run_ref(run),
                       g_new(GArray *, n_threads),
                       0,
                       g_new0(int64_t, n_objects),
                       g_new0(TlTime, n_objects),
                       .span = span,
                       .pools = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                       .pool_of = g_new0(uint32_t, n_threads)};
  for (TlThreadId id = 0; id < n_threads; id++)
    script->acts[id] = g_array_new(false, false, sizeof(TlAct));
  g_autofree uint8_t *has_own_rules = g_new0(uint8_t, n_objects);
  g_autofree Join *joins = g_new0(Join, n_threads);
  Author author = {
      script,         run,
      has_own_rules,  TL_LAST_ID(run->threads) > run->cpus ? LONGEST_WAKE_IN_A_CROWD : TL_TIME_MAX,
      .joins = joins, .cancellable = cancellable};

  /* Acts of one instant stay in the order in which these add them. */
  static void (*const readers[])(Author *, TlThreadId) = {read_life,  read_holds,     read_marks,
                                                          read_waits, read_dismissal, read_extents};
  for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
    for (TlThreadId id = 1; id < n_threads && !g_cancellable_is_cancelled(cancellable); id++)
      readers[i](&author, id);
    has_own_rules[0] = false;
  }
  script->wake_time =
      (float)(author.n_wakes ? author.all_wakes / (TlTime)author.n_wakes : DEFAULT_WAKE);
  tl_tasks_run(n_threads - 1, finish_thread, &author);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  find_units(script);
  /* A span is one thread's, and may hold several jobs. */
  if (!span)
    tl_pools_find(script);
  return g_steal_pointer(&script);
}

void tl_script_free(TlScript *script) {
  for (TlThreadId id = 0; id < script->run->threads->len; id++)
    g_array_unref(script->acts[id]);
  g_free(script->acts);
  g_free(script->units);
  g_free(script->held);
  g_free(script->pool_of);
  g_ptr_array_unref(script->pools);
  tl_run_unref(script->run);
  g_free(script);
}
