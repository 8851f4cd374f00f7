/* The lives of threads: creation, start, names and end. */
#include "core/import/importer.h"

TlLiveThread *tl_import_new_thread(TlImporter *importer, TlLiveProcess *process) {
  TlLiveThread *thread = g_new0(TlLiveThread, 1);
  thread->process = process;
  thread->image = process->image;
  thread->link.data = thread;
  thread->unseen_since = -1;
  thread->entry_tries = TL_ENTRY_TRIES;
  thread->row = (TlThread){.process = process->id, .created = importer->now, .cpu_time = -1};
  g_ptr_array_add(importer->threads, thread);
  return thread;
}

void tl_import_add_thread(TlImporter *importer, TlLiveThread *thread) {
  thread->row.start = thread->written = thread->last_event = thread->row.created;
  thread->id = tl_run_add_thread(importer->run, &thread->row);
  g_queue_push_tail_link(&thread->process->threads, &thread->link);
  thread->process->ender = NULL;
}

void tl_import_thread_free(void *data) {
  TlLiveThread *thread = data;
  g_clear_pointer(&thread->wait.object, tl_live_object_unref);
  g_clear_pointer(&thread->wait.mutex, tl_live_object_unref);
  g_clear_pointer(&thread->implied, tl_live_object_unref);
  g_clear_pointer(&thread->affinity, g_bytes_unref);
  g_clear_pointer(&thread->spans, g_array_unref);
  g_free(thread);
}

static bool has_user_entry(const TlRun *run, TlThreadId id) {
  return tl_run_module(run, tl_run_frame(run, tl_run_entry_frame(run, id))->module)->of_interest;
}

void tl_import_consider_entry(TlImporter *importer, TlLiveThread *thread, TlStackId stack) {
  TlRun *run = importer->run;
  if (G_UNLIKELY(thread->entry_tries && stack)) {
    TlThread *row = tl_run_thread(run, thread->id);
    TlStackId before = row->entry_stack;
    bool had_entry = tl_run_entry_frame(run, thread->id);
    row->entry_stack = stack;
    thread->entry_tries = has_user_entry(run, thread->id) ? 0 : thread->entry_tries - 1;
    if (!has_user_entry(run, thread->id) && (had_entry || !tl_run_entry_frame(run, thread->id)))
      row->entry_stack = before;
  }
}

static TlLiveThread *numbered(TlImporter *importer, uint64_t number) {
  return g_hash_table_lookup(importer->thread_numbers, GSIZE_TO_POINTER(number));
}

TlLiveThread *tl_import_start_thread(TlImporter *importer, TlLiveThread *before,
                                     const TlSpoolEvent *event) {
  TlRun *run = importer->run;
  TlRawThread start;
  tl_spool_event_read(event, &start, sizeof start);
  TlImage *image = tl_import_image(importer, (uint32_t)event->raw.extra, &start);
  TlLiveProcess *process = image->process;
  TlLiveThread *thread = numbered(importer, event->raw.value);

  /* A stream passes on only at a thread's end or an exec. Otherwise that end was lost. */
  if (before && before != thread && !before->ended && before->unseen_since < 0)
    tl_import_lose_sight(before, before->last_event);
  if (process->ended || image != process->image ||
      (thread && (thread->ended || thread->process != process)))
    return NULL;

  void *tid = tl_import_tid_key(start.pid, start.tid);
  TlLiveThread *sampled = g_hash_table_lookup(importer->tids, tid);
  if (!thread && sampled && !sampled->ended && !sampled->started && sampled != process->main &&
      sampled->process == process)
    thread = sampled;
  if (!thread)
    thread = process->main->ended || process->main->image == image
                 ? tl_import_new_thread(importer, process)
                 : process->main;
  if (!thread->id)
    tl_import_add_thread(importer, thread);
  thread->image = image;
  tl_import_end_sampled_wait(importer, thread);
  g_hash_table_insert(importer->tids, tid, thread);
  g_hash_table_insert(importer->thread_numbers, GSIZE_TO_POINTER(event->raw.value), thread);
  g_hash_table_insert(image->handles, GSIZE_TO_POINTER(event->raw.object), thread);

  TlThread *row = tl_run_thread(run, thread->id);
  row->tid = start.tid;
  /* The launched process runs from time 0, and one that is seen late has run since its creation. */
  if (!thread->started && thread->id != 1 && thread->written == row->created &&
      (thread != sampled || thread == process->main))
    row->start = thread->written = thread->last_event = importer->now;
  if (!thread->started && start.routine) {
    row->entry_stack = tl_import_site(importer, image, start.routine);
    thread->entry_tries = has_user_entry(run, thread->id) ? 0 : TL_ENTRY_TRIES;
  }
  thread->started = true;

  /* It was only starting a program, and that has now turned out to be recorded, or failed. */
  if (process->unrecorded && !thread->unseen_for_pause)
    thread->unseen_since = -1;
  process->unrecorded = NULL;
  return thread;
}

void tl_import_end_thread(TlImporter *importer, TlLiveThread *thread) {
  if (thread->ended)
    return;
  TlThread *row = tl_run_thread(importer->run, thread->id);
  row->end = importer->now;
  tl_import_end_sampled_wait(importer, thread);
  tl_import_leave_teams(importer, thread);
  if (!thread->started && !thread->process->unrecorded && !row->tid)
    row->start = thread->written = row->end;
  if (thread->wait.start && thread->wait.stirred)
    tl_import_lose_sight(thread, thread->wait.stirred);
  tl_import_abandon_wait(importer, thread, TL_OUTCOME_UNFINISHED);
  tl_import_close_lane(importer, thread);
  tl_import_set_affinity(importer, thread, NULL);
  g_queue_unlink(&thread->process->threads, &thread->link);
  thread->ended = true;
}

static TlLiveThread *find_by_tid(TlImporter *importer, TlLiveThread *caller, int32_t tid) {
  for (GList *link = caller->process->threads.head; link; link = link->next)
    if (tl_run_thread(importer->run, ((TlLiveThread *)link->data)->id)->tid == tid)
      return link->data;
  TlLiveProcess *other = tl_import_find_process(importer, caller->process->pid_namespace, tid);
  return other ? other->main : NULL;
}

static void create(TlImporter *importer, TlLiveThread *creator, const TlRawEvent *event) {
  TlLiveThread *thread = tl_import_new_thread(importer, creator->process);
  thread->row.creator = creator->id;
  thread->row.created_stack = tl_import_thread_stack(importer, creator, event->stack);
  g_hash_table_insert(importer->thread_numbers, GSIZE_TO_POINTER(event->value), thread);
}

void tl_import_thread_event(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  const TlRawEvent *raw = &event->raw;
  TlLiveThread *other = g_hash_table_lookup(thread->image->handles, GSIZE_TO_POINTER(raw->object));
  TlStackId stack;
  switch (raw->type) {
  case TL_RAW_CREATE:
    create(importer, thread, raw);
    break;
  case TL_RAW_CREATED:
    other = numbered(importer, raw->value);
    if (other && !other->id && other->process == thread->process) {
      tl_import_add_thread(importer, other);
      g_hash_table_insert(thread->image->handles, GSIZE_TO_POINTER(raw->object), other);
    }
    break;
  case TL_RAW_CLOSE:
    stack = tl_import_thread_stack(importer, thread, raw->stack);
    if (other == thread)
      thread->exit_stack = stack;
    if (other && !tl_run_thread(importer->run, other->id)->closed_stack)
      tl_run_thread(importer->run, other->id)->closed_stack = stack;
    break;
  case TL_RAW_NAME:
    if (other && *tl_spool_event_string(event, 0))
      tl_run_thread(importer->run, other->id)->name =
          tl_run_intern(importer->run, tl_spool_event_string(event, 0));
    break;
  case TL_RAW_AFFINITY:
    other = raw->object ? other : find_by_tid(importer, thread, (int32_t)raw->value);
    if (other && !other->ended)
      tl_import_set_affinity(importer, other, g_bytes_new(event->payload, event->payload_size));
    break;
  default: /* its end, or the exit of its process */
    tl_run_thread(importer->run, thread->id)->cpu_time =
        raw->value && raw->value < TL_TIME_MAX ? (TlTime)raw->value : -1;
    tl_import_read_cpu_time(importer, thread, raw);
    tl_import_abandon_wait(importer, thread, TL_OUTCOME_INTERRUPTED);
    tl_import_end_thread(importer, thread);
    if (raw->type == TL_RAW_EXIT || thread->process->threads.length == 0)
      thread->process->ender = thread;
    if (raw->type == TL_RAW_EXIT)
      tl_import_end_process(importer, thread->process);
  }
}
