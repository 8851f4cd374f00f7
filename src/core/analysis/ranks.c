/* One sweep over all ranks, in order of time. A wait is ended by the latest signal within it that
 * could be meant for it: an arrival at the same collective call, or a message to its rank. */
#include "core/analysis/ranks.h"

#include "core/model/time-heap.h"

#define NEVER_BLOCKED (5 * TL_MICROSECOND)
/* A coarray lock or event is polled between sleeps, with at most this long from one to the next. */
#define LONGEST_POLL (300 * TL_MICROSECOND)
#define CLOCK_ERROR TL_MILLISECOND
#define ANY_RANK (-1)

typedef struct {
  TlTime time;
  TlThreadId thread;
  TlStackId stack;
} Signal;

typedef struct Member Member;
typedef struct {
  Member *member;
  TlCursor cursor;
  const void *next;
} Source;

struct Member {
  TlThreadId id;
  int32_t rank;
  TlStream *old;
  Source waits, marks;
  GHashTable *rounds; /* by group: how many of its collective calls this one has made */
  TlMark call;        /* the last that it began */
  guint round;
  bool overdue; /* its next wait has ended, and is given a little longer for its signal to show */
  TlMark overdue_call;
  guint overdue_round;
  TlWait polling; /* not yet written, as it may go on; its end is 0 if there is none */
};

typedef struct {
  TlRun *run;
  GHashTable *groups;   /* to a GArray of each round's last arrival */
  GHashTable *messages; /* by sender and addressee, either of which may be any */
} Sweep;

static Signal *message(Sweep *sweep, int64_t from, int64_t to) {
  void *key = GSIZE_TO_POINTER((uint64_t)(uint32_t)from * 0x9e3779b1U ^ (uint64_t)to << 32);
  Signal *signal = g_hash_table_lookup(sweep->messages, key);
  if (!signal)
    g_hash_table_insert(sweep->messages, key, signal = g_new0(Signal, 1));
  return signal;
}

static Signal *arrival(Sweep *sweep, const TlMark *call, guint round) {
  void *group = GSIZE_TO_POINTER(call->value);
  GArray *rounds = g_hash_table_lookup(sweep->groups, group);
  if (!rounds)
    g_hash_table_insert(sweep->groups, group, rounds = g_array_new(false, true, sizeof(Signal)));
  if (round >= rounds->len)
    g_array_set_size(rounds, round + 1);
  return &g_array_index(rounds, Signal, round);
}

static void pass_mark(Sweep *sweep, Member *member, const TlMark *mark) {
  Signal signal = {mark->time, member->id, mark->stack};
  if (mark->kind == TL_MARK_MEET) {
    void *group = GSIZE_TO_POINTER(mark->value);
    member->call = *mark;
    member->round = GPOINTER_TO_UINT(g_hash_table_lookup(member->rounds, group));
    g_hash_table_insert(member->rounds, group, GUINT_TO_POINTER(member->round + 1));
    *arrival(sweep, mark, member->round) = signal;
  } else if (mark->kind == TL_MARK_MESSAGE) {
    member->call = *mark;
    *message(sweep, member->rank, mark->value) = signal;
    *message(sweep, ANY_RANK, mark->value) = signal;
  }
}

static bool is_polled(TlObjectType type) {
  return type == TL_OBJECT_COARRAY_LOCK || type == TL_OBJECT_COARRAY_EVENT;
}

static Signal find_signal(Sweep *sweep, const Member *member, const TlWait *wait, bool polled) {
  const TlMark *call = member->overdue ? &member->overdue_call : &member->call;
  if (!polled && call->kind == TL_MARK_MEET)
    return call->value
               ? *arrival(sweep, call, member->overdue ? member->overdue_round : member->round)
               : (Signal){0};
  int64_t peer = polled ? ANY_RANK : call->value;
  Signal addressed = *message(sweep, peer, member->rank);
  return addressed.time > wait->start ? addressed : *message(sweep, peer, ANY_RANK);
}

static bool fits(const Member *member, const TlWait *wait, Signal signal) {
  return signal.time > wait->start && signal.time < wait->end + member->overdue * CLOCK_ERROR &&
         signal.thread != member->id;
}

/* Clocks that were aligned are still a little off, so a signal can seem to follow its wake. */
static bool is_overdue(Sweep *sweep, Member *member, const TlWait *wait) {
  TlObjectType type = tl_run_object(sweep->run, wait->object)->type;
  if (member->overdue || !tl_object_type_is_between_ranks(type) || is_polled(type) ||
      wait->end - wait->start < 2 * CLOCK_ERROR ||
      fits(member, wait, find_signal(sweep, member, wait, false)))
    return false;
  member->overdue_call = member->call;
  member->overdue_round = member->round;
  return member->overdue = true;
}

static void write_wait(Sweep *sweep, const Member *member, TlWait *wait) {
  if (wait->end)
    tl_stream_append(tl_run_open_stream(sweep->run, TL_STREAM_WAITS, member->id), wait);
  wait->end = 0;
}

static void pass_wait(Sweep *sweep, Member *member, TlWait wait) {
  TlObjectType type = tl_run_object(sweep->run, wait.object)->type;
  TlWait *polling = &member->polling;
  if (polling->end && polling->object == wait.object && wait.start - polling->end < LONGEST_POLL) {
    wait.start = polling->start;
    polling->end = 0;
  }
  write_wait(sweep, member, polling);

  if (tl_object_type_is_between_ranks(type) && wait.outcome == TL_OUTCOME_SIGNALLED) {
    Signal signal = find_signal(sweep, member, &wait, is_polled(type));
    bool found = fits(member, &wait, signal);
    wait.signal = found ? MIN(signal.time, wait.end - 1) : wait.end;
    wait.waker = found ? signal.thread : 0;
    wait.waker_stack = found ? signal.stack : 0;
    if (!found && is_polled(type))
      *polling = wait;
    if (!found && (is_polled(type) || wait.end - wait.start < NEVER_BLOCKED))
      return;
  }
  write_wait(sweep, member, &wait);
}

static bool is_waits(const Source *source) {
  return source == &source->member->waits;
}

static bool advance(Source *source, TlTime *due) {
  if ((source->next = tl_cursor_next(&source->cursor)))
    *due = is_waits(source) ? ((const TlWait *)source->next)->end
                            : ((const TlMark *)source->next)->time;
  return source->next;
}

static void start(Source *source, Member *member, const TlStream *stream, TlTimeHeap *heap) {
  TlTime due;
  *source = (Source){member, tl_cursor_at(stream, -1)};
  if (advance(source, &due))
    tl_time_heap_add(heap, due, source);
}

static bool has_ranks(const TlRun *run) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    if (tl_object_type_is_between_ranks(tl_run_object(run, id)->type))
      return true;
  return false;
}

void tl_ranks_link(TlRun *run) {
  if (!has_ranks(run))
    return;
  g_autoptr(GHashTable) groups =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  g_autoptr(GHashTable) messages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(TlTimeHeap) heap = tl_time_heap_new();
  g_autofree Member *members = g_new0(Member, run->threads->len);
  Sweep sweep = {run, groups, messages};
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlProcess *process = tl_run_process(run, tl_run_thread(run, id)->process);
    Member *member = &members[id];
    if (process->launcher)
      continue;
    *member = (Member){id, MAX(process->rank, 0), tl_run_take_stream(run, TL_STREAM_WAITS, id),
                       .rounds = g_hash_table_new(NULL, NULL)};
    start(&member->waits, member, member->old, heap);
    start(&member->marks, member, tl_run_stream(run, TL_STREAM_MARKS, id), heap);
  }

  while (heap->len > 0) {
    Source *source = tl_time_heap_first(heap)->item;
    if (!is_waits(source)) {
      pass_mark(&sweep, source->member, source->next);
    } else if (is_overdue(&sweep, source->member, source->next)) {
      tl_time_heap_postpone(heap, tl_time_heap_first(heap)->time + CLOCK_ERROR);
      continue;
    } else {
      pass_wait(&sweep, source->member, *(const TlWait *)source->next);
      source->member->overdue = false;
    }
    TlTime due;
    if (advance(source, &due))
      tl_time_heap_postpone(heap, due);
    else
      tl_time_heap_remove_first(heap);
  }

  for (Member *member = members; member < members + run->threads->len; member++) {
    write_wait(&sweep, member, &member->polling);
    tl_cursor_clear(&member->waits.cursor);
    tl_cursor_clear(&member->marks.cursor);
    g_clear_pointer(&member->old, tl_stream_unref);
    g_clear_pointer(&member->rounds, g_hash_table_unref);
  }
  tl_run_seal(run);
}
