/* Finds the signal that ended each wait.
 *
 * The collector only says that a signal was given and that a wait ended. Times are read just before
 * the real calls, so a signal can also seem to come slightly before the wait that it ends.
 */
#include "core/import/importer.h"

/* A call that found its object free after all returns within this. */
#define NEVER_BLOCKED (5 * TL_MICROSECOND)
/* How far before a wait its signal may be, if the signaller was preempted on its way to the call.
 */
#define SIGNAL_LEAD (20 * TL_MILLISECOND)
#define LONGEST_RETRY (50 * TL_MICROSECOND)

static TlOpenWait *wait_of(GList *link) {
  return &((TlLiveThread *)link->data)->wait;
}

static void open_wait(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event,
                      TlTime start) {
  TlOpenWait *wait = &thread->wait;
  wait->start = MAX(start, 1);
  wait->raw = *event;
  wait->stack = tl_import_thread_stack(importer, thread, event->stack);
  wait->mutex = g_steal_pointer(&thread->implied);
  wait->placed = 0;
  wait->joined = NULL;
  wait->signal = (TlSignal){0};
  wait->earlier = wait->stirred = 0;
  wait->link.data = thread;
  if (G_UNLIKELY(!wait->stack && event->extra))
    wait->stack = tl_import_site(importer, thread->image, event->extra - 1);
  if (event->kind >= TL_RAW_COLLECTIVE || event->kind == TL_RAW_SLEEP)
    wait->placed = tl_import_call_object(importer, thread, event, wait->stack);
  if (event->kind == TL_RAW_THREAD)
    wait->joined = g_hash_table_lookup(thread->image->handles, GSIZE_TO_POINTER(event->object));
  wait->object = tl_live_object_ref(tl_import_object(importer, thread->image, event, wait->stack));
  if (!wait->object)
    return;

  g_queue_push_tail_link(&tl_live_object_sync(wait->object)->waiters, &wait->link);
  if (thread->retry.object == wait->object && start - thread->retry.end < LONGEST_RETRY)
    wait->earlier = MAX(start - thread->retry.first_start, 0);
  if (event->kind == TL_RAW_BARRIER)
    tl_import_write_mark(importer, thread,
                         &(TlMark){.kind = TL_MARK_ARRIVE,
                                   .object = tl_import_object_id(importer, wait->object),
                                   .value = (int64_t)(uint32_t)event->value});
}

static void close_wait(TlLiveThread *thread) {
  TlOpenWait *wait = &thread->wait;
  if (wait->object)
    g_queue_unlink(&wait->object->sync->waiters, &wait->link);
  g_clear_pointer(&wait->object, tl_live_object_unref);
  g_clear_pointer(&wait->mutex, tl_live_object_unref);
  wait->start = 0;
}

static TlObjectId ending_object(TlImporter *importer, TlObjectId *id, TlObjectType type,
                                const TlLiveThread *ender) {
  const TlThread *row = tl_run_thread(importer->run, ender->id);
  if (!*id) {
    TlThreadId first = type == TL_OBJECT_PROCESS ? ender->process->main->id : ender->id;
    *id = tl_run_add_object(
        importer->run,
        &(TlObject){.type = type,
                    .process = row->process,
                    .thread = first,
                    .origin = TL_ORIGIN_INIT,
                    .created_stack = tl_run_thread(importer->run, first)->created_stack});
  }
  return *id;
}

/* Writes the open wait, or a part of it, with its object and its waker. */
static void write_part(TlImporter *importer, TlLiveThread *thread, TlWait *wait,
                       TlLiveObject *object, TlSignal signal) {
  const TlOpenWait *open = &thread->wait;
  bool is_ending = open->raw.kind == TL_RAW_THREAD || open->raw.kind == TL_RAW_PROCESS;
  if (!is_ending && tl_import_level(importer, open->stack) == TL_LEVEL_MODULES) {
    *wait = (TlWait){.start = wait->start, .end = wait->end, .state = TL_STATE_UNKNOWN};
  } else {
    if (open->joined)
      wait->object = ending_object(importer, &open->joined->object, TL_OBJECT_THREAD, open->joined);
    else if (object)
      wait->object = tl_import_object_id(importer, object);
    else if (open->placed)
      wait->object = open->placed;
    wait->stack = open->stack;
    bool spins = open->raw.kind == TL_RAW_SPINLOCK ||
                 (open->raw.kind >= TL_RAW_COLLECTIVE && open->raw.kind < TL_RAW_START_OR_END);
    wait->state = spins ? TL_STATE_SPINNING : TL_STATE_BLOCKED;
    if (signal.time && signal.thread != thread->id) {
      wait->signal = signal.time;
      wait->waker = signal.thread;
      wait->waker_stack = signal.stack;
    }
  }
  tl_import_write_wait(importer, thread, wait);
}

void tl_import_abandon_wait(TlImporter *importer, TlLiveThread *thread, TlOutcome outcome) {
  TlOpenWait *open = &thread->wait;
  if (!open->start)
    return;
  TlWait wait = {.start = open->start,
                 .end = open->stirred ? open->stirred : importer->now,
                 .earlier = open->earlier,
                 .outcome = (uint8_t)(open->stirred ? TL_OUTCOME_INTERRUPTED : outcome)};
  write_part(importer, thread, &wait, open->object, (TlSignal){0});
  close_wait(thread);
}

void tl_import_begin_wait(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  if (G_UNLIKELY(thread->wait.start)) {
    thread->suspended = thread->wait.raw;
    tl_import_abandon_wait(importer, thread, TL_OUTCOME_INTERRUPTED);
  }
  open_wait(importer, thread, event, event->flags & TL_RAW_LATE ? thread->written : importer->now);
}

/* A signal that was not matched while it was current, if it can have ended this wait. */
static TlSignal use_last(TlSync *sync, const TlSignal *last, TlTime start, TlTime now) {
  bool fits = last->time > start || (!sync->last_was_used && now - start >= NEVER_BLOCKED &&
                                     start - last->time < SIGNAL_LEAD);
  sync->last_was_used = true;
  return fits ? *last : (TlSignal){0};
}

/* Forgets the signals that came before every present waiter, which none of them can have had. */
static void drop_stale_signals(TlSync *sync) {
  TlTime earliest = sync->waiters.head ? wait_of(sync->waiters.head)->start : TL_TIME_MAX;
  unsigned stale = 0;
  while (stale < sync->pending->len &&
         g_array_index(sync->pending, TlSignal, stale).time < earliest)
    stale++;
  if (stale)
    g_array_remove_range(sync->pending, 0, stale);
}

/* The earliest signal for one waiter since the wait began, or else the one for all. */
static TlSignal take_signal(const TlOpenWait *wait, TlTime now) {
  TlSync *sync = wait->object->sync;
  for (unsigned i = 0; sync->pending && i < sync->pending->len; i++) {
    TlSignal signal = g_array_index(sync->pending, TlSignal, i);
    if (wait->signal.time && signal.time > wait->signal.time)
      break;
    if (signal.time > wait->start) {
      g_array_remove_index(sync->pending, i);
      sync->last_was_used |= signal.time == sync->last.time;
      return signal;
    }
  }
  return wait->signal.time ? wait->signal : use_last(sync, &sync->last, wait->start, now);
}

void tl_import_signal(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlSignal signal = {importer->now, thread->id,
                     tl_import_thread_stack(importer, thread, event->stack)};
  TlLiveObject *object = tl_import_object(importer, thread->image, event, signal.stack);
  if (!object)
    return;
  TlSync *sync = tl_live_object_sync(object);
  sync->last = (TlSignal){importer->now, thread->id, signal.stack};
  sync->last_was_used = false;

  bool to_all = event->flags & TL_RAW_BROADCAST;
  if (to_all) {
    /* Those that already have theirs are all before the rest. */
    for (GList *link = sync->waiters.tail; link && !wait_of(link)->signal.time; link = link->prev) {
      wait_of(link)->signal = signal;
      sync->last_was_used = true;
    }
  } else if (sync->waiters.length) {
    if (!sync->pending)
      sync->pending = g_array_new(false, false, sizeof signal);
    drop_stale_signals(sync);
    if (sync->pending->len < sync->waiters.length)
      g_array_append_vals(sync->pending, &sync->last, 1);
  }

  if (event->kind != TL_RAW_ONCE && !tl_object_type_is_lock(object->type) &&
      tl_import_level(importer, signal.stack) != TL_LEVEL_MODULES)
    tl_import_write_mark(importer, thread,
                         &(TlMark){.kind = to_all                            ? TL_MARK_BROADCAST
                                           : event->kind == TL_RAW_SEMAPHORE ? TL_MARK_POST
                                                                             : TL_MARK_NOTIFY,
                                   .object = tl_import_object_id(importer, object),
                                   .stack = signal.stack});
}

static void mark_take(TlImporter *importer, TlLiveThread *thread, TlLiveObject *semaphore) {
  tl_import_write_mark(
      importer, thread,
      &(TlMark){.kind = TL_MARK_TAKE, .object = tl_import_object_id(importer, semaphore)});
}

/* A thread that takes a semaphore without waiting uses up a post that was meant for a waiter. */
void tl_import_take(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlLiveObject *semaphore = tl_import_object(importer, thread->image, event, 0);
  if (!semaphore)
    return;
  TlSync *sync = tl_live_object_sync(semaphore);
  sync->last_was_used = true;
  if (sync->pending && sync->pending->len)
    g_array_remove_index(sync->pending, 0);
  mark_take(importer, thread, semaphore);
}

/* The first to leave a barrier shows that its round is complete: the latest arrival ended it. */
static TlSignal complete_round(TlLiveThread *thread) {
  TlOpenWait *own = &thread->wait;
  TlLiveThread *last = thread;
  GQueue *waiters = &own->object->sync->waiters;
  for (int pass = 0; pass < 2 && !own->signal.time; pass++) {
    uint64_t others = own->raw.value ? own->raw.value - 1 : 0;
    TlSignal signal = {last->wait.start, last->id, last->wait.stack};
    for (GList *link = waiters->head; link && others > 0; link = link->next) {
      if (link->data == thread || wait_of(link)->signal.time)
        continue;
      others--;
      if (pass == 1)
        wait_of(link)->signal = signal;
      else if (wait_of(link)->start > last->wait.start)
        last = link->data;
    }
    if (pass == 1)
      own->signal = signal;
  }
  return own->signal;
}

/* If the mutex was released after the notify or the deadline, the rest was a wait for it. */
static void end_condition_wait(TlImporter *importer, TlLiveThread *thread, TlWait *wait,
                               TlTime overdue) {
  TlOpenWait *open = &thread->wait;
  TlSignal notify = {0};
  if (wait->outcome == TL_OUTCOME_SIGNALLED)
    notify = take_signal(open, importer->now);

  TlSync *mutex = open->mutex ? open->mutex->sync : NULL;
  TlTime woken = MAX(notify.time ? notify.time : wait->end - overdue, wait->start) + 1;
  TlTime blocked = wait->end;
  if (mutex && mutex->last.thread != thread->id && mutex->last.time >= woken) {
    blocked = mutex->before_last.time >= woken ? woken : MAX(woken, mutex->last_taken);
    blocked = MIN(blocked, mutex->last.time);
    mutex->last_was_used = true;
  }

  TlTime end = wait->end;
  wait->end = blocked;
  write_part(importer, thread, wait, open->object, notify);
  if (blocked < end)
    write_part(importer, thread, &(TlWait){.start = blocked, .end = end}, open->mutex, mutex->last);
}

/* A wait for a thread or process. If that had already ended, the call did not block. */
static void end_join(TlImporter *importer, TlLiveThread *thread, TlWait *wait,
                     TlLiveThread *ender) {
  const TlThread *row = tl_run_thread(importer->run, ender->id);
  if (row->end > wait->start)
    write_part(
        importer, thread, wait, NULL,
        (TlSignal){row->end, ender->id, ender->exit_stack ? ender->exit_stack : row->entry_stack});
  else
    tl_import_write_mark(
        importer, thread,
        &(TlMark){.kind = TL_MARK_JOIN, .value = ender->id, .stack = thread->wait.stack});
}

static void end_process_wait(TlImporter *importer, TlLiveThread *thread, TlWait *wait,
                             int32_t pid) {
  TlLiveProcess *child = tl_import_find_process(importer, thread->process->pid_namespace, pid);
  if (!child) {
    child = thread->process->last_ended_child;
    if (child && tl_run_process(importer->run, child->id)->end <= wait->start)
      child = NULL;
  }
  if (!child || !child->ended) {
    write_part(importer, thread, wait, NULL, (TlSignal){0});
    return;
  }
  tl_run_thread(importer->run, child->main->id)->closed_stack = thread->wait.stack;
  if (tl_run_process(importer->run, child->id)->end > wait->start)
    wait->object = ending_object(importer, &child->object, TL_OBJECT_PROCESS, child->ender);
  wait->outcome = TL_OUTCOME_SIGNALLED;
  end_join(importer, thread, wait, child->ender);
}

static void end_signalled_wait(TlImporter *importer, TlLiveThread *thread, TlWait *wait) {
  TlOpenWait *open = &thread->wait;
  TlSync *sync = open->object->sync;
  TlSignal signal;
  switch (open->raw.kind) {
  case TL_RAW_BARRIER:
    signal = complete_round(thread);
    if (signal.thread == thread->id)
      return;
    break;
  case TL_RAW_ONCE:
    signal = open->signal;
    if (!signal.time)
      return;
    break;
  case TL_RAW_SEMAPHORE:
    signal = take_signal(open, importer->now);
    mark_take(importer, thread, open->object);
    break;
  case TL_RAW_FUTEX:
    signal = take_signal(open, importer->now);
    break;
  default:
    signal = use_last(sync, open->raw.flags & TL_RAW_READER ? &sync->last_exclusive : &sync->last,
                      wait->start, importer->now);
  }
  if (signal.time || wait->end - wait->start >= NEVER_BLOCKED)
    write_part(importer, thread, wait, open->object, signal);
}

void tl_import_end_wait(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  static const TlOutcome outcomes[] = {[TL_RAW_DONE] = TL_OUTCOME_SIGNALLED,
                                       [TL_RAW_TIMED_OUT] = TL_OUTCOME_TIMED_OUT,
                                       [TL_RAW_INTERRUPTED] = TL_OUTCOME_INTERRUPTED};
  TlOpenWait *open = &thread->wait;
  if (G_UNLIKELY(!open->start)) {
    if (thread->suspended.type != TL_RAW_WAIT)
      return;
    open_wait(importer, thread, &thread->suspended, thread->written);
    thread->suspended = (TlRawEvent){0};
  }
  if (G_UNLIKELY(event->object && event->object != open->raw.object))
    return;
  if (event->kind >= G_N_ELEMENTS(outcomes)) {
    close_wait(thread);
    return;
  }

  TlWait wait = {.start = open->start,
                 .end = importer->now,
                 .earlier = open->earlier,
                 .outcome = (uint8_t)outcomes[event->kind]};
  /* A coarray's sleeps are one wait for another image, as analysis will find. */
  if (open->raw.kind == TL_RAW_SLEEP && open->placed)
    wait.outcome = TL_OUTCOME_SIGNALLED;
  bool done = event->kind == TL_RAW_DONE;
  if (done && open->joined)
    tl_run_thread(importer->run, open->joined->id)->closed_stack = open->stack;

  if (open->raw.kind == TL_RAW_CONDITION && open->object)
    end_condition_wait(importer, thread, &wait, (TlTime)MIN(event->value, (uint64_t)wait.end));
  else if (open->raw.kind == TL_RAW_PROCESS)
    end_process_wait(importer, thread, &wait, (int32_t)event->value);
  else if (done && open->joined && open->joined->ended)
    end_join(importer, thread, &wait, open->joined);
  else if (done && open->object)
    end_signalled_wait(importer, thread, &wait);
  else
    write_part(importer, thread, &wait, open->object, (TlSignal){0});

  /* Only these two can be waited on again at once after a wake; the rest were then acquired. */
  bool may_retry = open->raw.kind == TL_RAW_CONDITION || open->raw.kind == TL_RAW_FUTEX;
  thread->retry.object = !done || may_retry ? open->object : NULL;
  thread->retry.first_start = wait.start - wait.earlier;
  thread->retry.end = importer->now; /* a condition wait itself ends before its mutex is back */
  close_wait(thread);
}
