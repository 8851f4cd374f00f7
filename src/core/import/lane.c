/* Writes one thread's records, and keeps them in order whatever the events said. */
#include "core/import/importer.h"

/* Less is within what interrupts, page faults and a hypervisor take. */
#define LEAST_READY (50 * TL_MICROSECOND)
#define LEAST_UNKNOWN (2 * TL_MILLISECOND)

/* Records are copied a field at a time, as they were just written: see core/meson.build. */

void tl_import_write_wait(TlImporter *importer, TlLiveThread *thread, const TlWait *wait) {
  TlTime start = MAX(wait->start, thread->written), end = wait->end;
  if (start >= end)
    return;
  TlTime signal = wait->waker ? CLAMP(wait->signal, start, end - 1) : end;
  thread->written = end;
  thread->reading.waited += end - start;
  thread->silence = (TlRange){0};
  tl_import_flush_hold(importer, thread);
  TL_STREAM_APPEND(tl_run_open_stream(importer->run, TL_STREAM_WAITS, thread->id), TlWait) =
      (TlWait){start,        end,           signal,       wait->earlier,
               wait->object, wait->stack,   wait->waker,  wait->waker_stack,
               wait->state,  wait->outcome, wait->sampled};
}

void tl_import_read_cpu_time(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  if (!event->value || event->value >= TL_TIME_MAX)
    return;
  TlTime since = MAX(thread->reading.time, tl_run_thread(importer->run, thread->id)->start);
  TlTime missing = importer->now - since - thread->reading.waited -
                   ((TlTime)event->value - thread->reading.cpu_time);
  bool preempted = event->object != thread->reading.preemptions;
  bool is_running = !thread->wait.start && thread->unseen_since < 0 && !thread->idle_since &&
                    !tl_import_waits_in_team(thread);
  /* It can only have been off a processor between two of its events. */
  TlTime end = MIN(MAX(thread->silence.end, thread->written + missing), importer->now);
  preempted |= thread->ready_owed > 0;
  /* What finds no room before this event is shown as soon after it as there is some. */
  thread->ready_owed = is_running && preempted ? MAX(0, thread->written + missing - end) : 0;
  if (is_running && missing >= (preempted ? LEAST_READY : LEAST_UNKNOWN))
    tl_import_write_wait(
        importer, thread,
        &(TlWait){end - missing, end, .state = preempted ? TL_STATE_READY : TL_STATE_UNKNOWN});
  thread->reading.time = importer->now;
  thread->reading.cpu_time = (TlTime)event->value;
  thread->reading.preemptions = event->object;
  thread->reading.waited = -thread->ready_owed;
}

void tl_import_flush_hold(TlImporter *importer, TlLiveThread *thread) {
  if (thread->hold.count)
    TL_STREAM_APPEND(tl_run_open_stream(importer->run, TL_STREAM_HOLDS, thread->id), TlHold) =
        thread->hold;
  thread->hold.count = 0;
}

void tl_import_write_mark(TlImporter *importer, TlLiveThread *thread, const TlMark *mark) {
  TL_STREAM_APPEND(tl_run_open_stream(importer->run, TL_STREAM_MARKS, thread->id), TlMark) =
      (TlMark){importer->now, mark->value, mark->object, mark->stack, mark->kind};
}

void tl_import_lose_sight(TlLiveThread *thread, TlTime time) {
  if (thread->unseen_since < 0)
    thread->unseen_since = time;
  thread->unseen_for_pause = false;
}

void tl_import_regain_sight(TlImporter *importer, TlLiveThread *thread, TlTime time) {
  if (thread->unseen_since >= 0)
    tl_import_write_wait(
        importer, thread,
        &(TlWait){.start = thread->unseen_since, .end = time, .state = TL_STATE_UNKNOWN});
  thread->unseen_since = -1;
  thread->unseen_for_pause = false;
}

void tl_import_close_lane(TlImporter *importer, TlLiveThread *thread) {
  tl_import_regain_sight(importer, thread, importer->now);
  tl_import_flush_hold(importer, thread);
  /* Where a thread does little but take locks, costs that are a little high would leave it no time
   * of its own, and make the slowdown boundless. */
  TlThread *row = tl_run_thread(importer->run, thread->id);
  TlTime spare = row->end - row->start - thread->releases * importer->costs.unrecorded_lock;
  row->recording = CLAMP(spare, 0, thread->cost);
  static const TlStreamKind kinds[] = {TL_STREAM_WAITS, TL_STREAM_HOLDS, TL_STREAM_MARKS,
                                       TL_STREAM_VISITS, TL_STREAM_SPANS};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (tl_run_stream(importer->run, kinds[i], thread->id))
      tl_stream_seal(tl_run_open_stream(importer->run, kinds[i], thread->id));
}
