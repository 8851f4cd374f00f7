/* Waits on what has no address: descriptors, and other ranks. */
#include "core/import/importer.h"

static const TlObjectType types[TL_RAW_N_KINDS] = {
    [TL_RAW_COLLECTIVE] = TL_OBJECT_COLLECTIVE,
    [TL_RAW_EXCHANGE] = TL_OBJECT_MESSAGE,
    [TL_RAW_START_OR_END] = TL_OBJECT_START_UP,
    [TL_RAW_FILE] = TL_OBJECT_FILE,
    [TL_RAW_PIPE] = TL_OBJECT_PIPE,
    [TL_RAW_EVENT_FD] = TL_OBJECT_EVENT_FD,
    [TL_RAW_SOCKET] = TL_OBJECT_SOCKET,
    [TL_RAW_POLL] = TL_OBJECT_POLL,
    [TL_RAW_QUEUE] = TL_OBJECT_QUEUE,
    [TL_RAW_SIGNALS] = TL_OBJECT_SIGNAL,
    [TL_RAW_DEVICE] = TL_OBJECT_IO,
};

static TlObjectId file_object(TlImporter *importer, const TlLiveThread *thread,
                              const TlRawEvent *event, TlStackId stack) {
  void *key = GSIZE_TO_POINTER(event->object);
  TlObjectId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->file_objects, key));
  if (!id) {
    id = tl_run_add_object(importer->run,
                           &(TlObject){.type = types[event->kind],
                                       .process = thread->process->id,
                                       .variable = g_hash_table_lookup(importer->labels, key),
                                       .created_stack = stack});
    g_hash_table_insert(importer->file_objects, key, GUINT_TO_POINTER(id));
  }
  return id;
}

TlObjectId tl_import_call_object(TlImporter *importer, TlLiveThread *thread,
                                 const TlRawEvent *event, TlStackId stack) {
  TlObjectType type = event->kind < TL_RAW_N_KINDS ? types[event->kind] : TL_OBJECT_UNKNOWN;
  bool is_mpi = tl_object_type_is_between_ranks(type);
  thread->process->uses_mpi |= is_mpi;
  if (is_mpi || (!type && thread->process->uses_mpi)) {
    TlObjectType told = tl_import_type_of_stack(importer, stack, type);
    type = tl_object_type_is_between_ranks(told) ? told : type;
  }
  if (!type)
    return 0;
  if (event->kind >= TL_RAW_FILE && event->kind <= TL_RAW_EVENT_FD)
    return file_object(importer, thread, event, stack);

  bool is_runtimes = type == TL_OBJECT_START_UP || type == TL_OBJECT_FINALISATION;
  TlObjectId id = tl_import_site_object(importer, thread, type, is_runtimes ? 0 : stack);
  if (is_mpi)
    tl_import_write_mark(
        importer, thread,
        &(TlMark){.kind = event->kind == TL_RAW_EXCHANGE ? TL_MARK_MESSAGE : TL_MARK_MEET,
                  .value = (int64_t)event->value,
                  .object = id,
                  .stack = stack});
  return id;
}

void tl_import_message(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlStackId stack = tl_import_thread_stack(importer, thread, event->stack);
  /* An image that polls a lock lets nobody go on. */
  TlObjectType told = tl_import_type_of_stack(importer, stack, TL_OBJECT_MESSAGE);
  if (told != TL_OBJECT_COARRAY_LOCK && told != TL_OBJECT_COARRAY_EVENT)
    tl_import_write_mark(
        importer, thread,
        &(TlMark){.kind = TL_MARK_MESSAGE, .value = (int64_t)event->value, .stack = stack});
}

static TlSignal read_mail(TlImporter *importer, const TlSpoolEvent *event) {
  TlRawMail mail;
  tl_spool_event_read(event, &mail, sizeof mail);
  TlLiveThread *sender =
      g_hash_table_lookup(importer->thread_numbers, GUINT_TO_POINTER(mail.thread));
  if (!mail.time || !sender || !sender->id || !sender->image)
    return (TlSignal){0};
  const TlThread *row = tl_run_thread(importer->run, sender->id);
  TlTime time = tl_spool_reader_time(importer->reader, mail.time);
  return (TlSignal){CLAMP(time, row->start, sender->ended ? row->end : importer->now), sender->id,
                    tl_import_stack(importer, sender->image, mail.stack)};
}

/* An event loop hears of a child's end through a signal, whose sender cannot be seen. */
static TlSignal childs_end(const TlImporter *importer, const TlLiveProcess *process) {
  const TlLiveProcess *child = process->last_ended_child;
  if (!child)
    return (TlSignal){0};
  const TlThread *row = tl_run_thread(importer->run, child->ender->id);
  return (TlSignal){row->end, child->ender->id, row->entry_stack};
}

void tl_import_blocked(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  const TlRawEvent *raw = &event->raw;
  TlStackId stack = tl_import_thread_stack(importer, thread, raw->stack);
  TlWait wait = {.start = MAX(tl_spool_reader_time(importer->reader, raw->value), thread->written),
                 .end = importer->now,
                 .state = TL_STATE_UNKNOWN};
  if (tl_import_level(importer, stack) != TL_LEVEL_MODULES) {
    wait.object = tl_import_call_object(importer, thread, raw, stack);
    wait.stack = stack;
    wait.state = TL_STATE_BLOCKED;
    wait.outcome = raw->extra == TL_RAW_DONE        ? TL_OUTCOME_SIGNALLED
                   : raw->extra == TL_RAW_TIMED_OUT ? TL_OUTCOME_TIMED_OUT
                                                    : TL_OUTCOME_INTERRUPTED;
    TlSignal signal = read_mail(importer, event);
    if (signal.time <= wait.start && raw->extra != TL_RAW_TIMED_OUT &&
        (raw->kind == TL_RAW_POLL || raw->kind == TL_RAW_SIGNALS || raw->kind == TL_RAW_PIPE))
      signal = childs_end(importer, thread->process);
    if (signal.time > wait.start && signal.thread != thread->id) {
      wait.outcome = TL_OUTCOME_SIGNALLED;
      wait.signal = signal.time;
      wait.waker = signal.thread;
      wait.waker_stack = signal.stack;
    }
  }
  tl_import_write_wait(importer, thread, &wait);
}
