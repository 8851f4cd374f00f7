/* Writes one thread's records, and keeps them in order whatever the events said. */
#include "core/import/importer.h"

void tl_import_write_wait(TlImporter *importer, TlLiveThread *thread, TlWait wait) {
  wait.start = MAX(wait.start, thread->written);
  if (wait.start >= wait.end)
    return;
  wait.signal = wait.waker ? CLAMP(wait.signal, wait.start, wait.end - 1) : wait.end;
  thread->written = wait.end;
  tl_import_flush_hold(importer, thread);
  tl_stream_append(tl_run_open_stream(importer->run, TL_STREAM_WAITS, thread->id), &wait);
}

void tl_import_flush_hold(TlImporter *importer, TlLiveThread *thread) {
  if (thread->hold.count)
    tl_stream_append(tl_run_open_stream(importer->run, TL_STREAM_HOLDS, thread->id), &thread->hold);
  thread->hold.count = 0;
}

void tl_import_write_mark(TlImporter *importer, TlLiveThread *thread, TlMark mark) {
  mark.time = importer->now;
  tl_stream_append(tl_run_open_stream(importer->run, TL_STREAM_MARKS, thread->id), &mark);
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
        (TlWait){.start = thread->unseen_since, .end = time, .state = TL_STATE_UNKNOWN});
  thread->unseen_since = -1;
  thread->unseen_for_pause = false;
}

void tl_import_close_lane(TlImporter *importer, TlLiveThread *thread) {
  tl_import_regain_sight(importer, thread, importer->now);
  tl_import_flush_hold(importer, thread);
  static const TlStreamKind kinds[] = {TL_STREAM_WAITS, TL_STREAM_HOLDS, TL_STREAM_MARKS,
                                       TL_STREAM_VISITS, TL_STREAM_SPANS};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (tl_run_stream(importer->run, kinds[i], thread->id))
      tl_stream_seal(tl_run_open_stream(importer->run, kinds[i], thread->id));
}
