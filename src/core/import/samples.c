/* What the recorder saw of threads through /proc, where they told nothing themselves. */
#include "core/import/importer.h"

#include <sys/syscall.h>

/* Shorter than this, a sampled wait is not worth a diagnostic. */
#define NOTABLE (20 * TL_MILLISECOND)

void tl_import_end_sampled_wait(TlImporter *importer, TlLiveThread *thread) {
  if (!thread->sampled.start)
    return;
  thread->sampled.end = importer->now;
  importer->saw_sampled_waits |= !thread->process->unrecorded &&
                                 importer->now - thread->sampled.start > NOTABLE &&
                                 thread->process->application;
  tl_import_write_wait(importer, thread, &thread->sampled);
  thread->sampled.start = 0;
}

static TlStackId unwind(TlImporter *importer, const TlImage *image, const TlSpoolEvent *event) {
  TlRawRegisters registers;
  tl_spool_event_read(event, &registers, sizeof registers);
  size_t size = event->payload_size - MIN(event->payload_size, sizeof registers);
  TlStackCopy copy = {registers.pc + (event->raw.type == TL_RAW_SEEN_RUNNING),
                      registers.sp,
                      registers.fp,
                      registers.sp,
                      event->payload + sizeof registers,
                      size};
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(TlFrameId));
  for (bool more = true; more && frames->len < TL_RAW_MOST_FRAMES;) {
    uint64_t address = copy.pc - 1;
    TlModuleId module = tl_import_locate(image, 0, &address);
    if (!module && frames->len)
      break;
    tl_symbols_add_frames(importer->symbols, module, address, frames);
    more = tl_symbols_unwind(importer->symbols, module, address, &copy);
  }
  return tl_import_intern_stack(importer, frames);
}

static TlRawKind kind_of_call(int64_t number) {
  switch (number) {
  case SYS_futex:
    return TL_RAW_FUTEX;
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
  case SYS_wait4:
  case SYS_waitid:
    return TL_RAW_SLEEP;
#ifdef SYS_poll
  case SYS_poll:
  case SYS_select:
  case SYS_epoll_wait:
#endif
  case SYS_ppoll:
  case SYS_pselect6:
  case SYS_epoll_pwait:
    return TL_RAW_POLL;
  default:
    return TL_RAW_DEVICE;
  }
}

static void begin_wait(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  TlImage *image = thread->process->seen;
  TlStackId stack = unwind(importer, image, event);
  TlRawEvent call = {.kind = (uint8_t)kind_of_call((int64_t)event->raw.extra),
                     .object = event->raw.object};
  TlObjectId object =
      call.kind == TL_RAW_FUTEX
          ? tl_import_object_id(importer, tl_import_object(importer, image, &call, stack))
          : tl_import_call_object(importer, thread, &call, stack);
  thread->sampled = (TlWait){.start = importer->now,
                             .object = object,
                             .stack = stack,
                             .state = TL_STATE_BLOCKED,
                             .outcome = object ? TL_OUTCOME_SIGNALLED : TL_OUTCOME_TIMED_OUT,
                             .sampled = true};
  if (tl_import_level(importer, stack) == TL_LEVEL_MODULES)
    thread->sampled = (TlWait){.start = importer->now, .state = TL_STATE_UNKNOWN};
  tl_import_consider_entry(importer, thread, stack);
}

static void write_gaps(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlTime now = importer->now;
  TlTime ready = (TlTime)MIN(event->object, (uint64_t)now);
  TlTime unknown = (TlTime)MIN(event->extra, (uint64_t)(now - ready));
  TlTime paid = MAX(0, MIN(thread->ready_owed, now - ready - unknown - thread->written));
  thread->ready_owed -= paid;
  ready += paid;
  tl_import_write_wait(importer, thread,
                       &(TlWait){now - ready - unknown, now - ready, .state = TL_STATE_UNKNOWN});
  tl_import_write_wait(importer, thread, &(TlWait){now - ready, now, .state = TL_STATE_READY});
}

static void meet_thread(TlImporter *importer, TlLiveProcess *process, TlLiveThread *thread,
                        int32_t tid, const char *name) {
  if (!thread) {
    thread = tl_import_new_thread(importer, process);
    thread->row.tid = tid;
    tl_import_add_thread(importer, thread);
    g_hash_table_insert(importer->tids,
                        tl_import_tid_key(tl_run_process(importer->run, process->id)->pid, tid),
                        thread);
  }
  if (thread != process->main && !thread->started && *name)
    tl_run_thread(importer->run, thread->id)->name = tl_run_intern(importer->run, name);
  if (process->unrecorded)
    tl_import_regain_sight(importer, thread, importer->now);
}

void tl_import_sample(TlImporter *importer, const TlSpoolEvent *event) {
  const TlRawEvent *raw = &event->raw;
  uint64_t own_namespace = importer->facts->begin.pid_namespace;
  int32_t pid = (int32_t)raw->value, tid = (int32_t)(raw->value >> 32);
  TlLiveProcess *process = tl_import_find_process(importer, own_namespace, pid);
  if (!process || process->ended || process->pid_namespace != own_namespace)
    return;
  if (!process->seen)
    process->seen = tl_import_new_image(process, NULL);
  TlLiveThread *thread = g_hash_table_lookup(importer->tids, tl_import_tid_key(pid, tid));
  if (thread && thread->process != process)
    thread = NULL; /* of an earlier process with this number */
  if (raw->type == TL_RAW_SEEN_MODULE) {
    TlProcess *row = tl_run_process(importer->run, process->id);
    if (process->unrecorded && raw->extra)
      row->program =
          tl_run_intern(importer->run, tl_spool_event_string(event, sizeof(TlRawModule)));
    tl_import_module(importer, process->seen, event);
  } else if (raw->type == TL_RAW_SEEN_THREAD && !(thread && thread->ended)) {
    meet_thread(importer, process, thread, tid, tl_spool_event_string(event, 0));
  }
  if (!thread || thread->ended || raw->type < TL_RAW_SEEN_GONE)
    return;

  if (raw->type == TL_RAW_SEEN_RUNNING) {
    TlStackId stack = unwind(importer, process->seen, event);
    tl_import_consider_entry(importer, thread, stack);
    thread->cost += importer->costs.sample;
    if (!importer->paused)
      tl_import_write_mark(importer, thread,
                           &(TlMark){.kind = TL_MARK_SAMPLE,
                                     .value = (TlTime)MIN(raw->extra, TL_SECOND),
                                     .stack = stack});
    return;
  }
  tl_import_end_sampled_wait(importer, thread);
  if (raw->type == TL_RAW_SEEN_GONE && !thread->started && thread != process->main) {
    tl_run_thread(importer->run, thread->id)->cpu_time = (TlTime)MIN(raw->extra, TL_TIME_MAX);
    tl_import_end_thread(importer, thread);
  }
  if (thread->wait.start || thread->unseen_since >= 0 || tl_import_waits_in_team(thread))
    return;
  if (raw->type == TL_RAW_SEEN_BLOCKED)
    begin_wait(importer, thread, event);
  else if (raw->type == TL_RAW_SEEN_IDLE)
    write_gaps(importer, thread, raw);
}
