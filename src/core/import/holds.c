/* Turns the releases of locks into holds, and keeps each lock's last releases for its waiters. */
#include "core/import/importer.h"

/* Holds further apart than this are not back to back. */
#define LONGEST_GAP (20 * TL_MICROSECOND)

/* A longer release was preempted by the thread that it woke. */
#define LONGEST_WAKE (50 * TL_MICROSECOND)
#define WAKES_IN_A_MEAN 64

static inline bool extend(TlLiveThread *thread, const TlHold *hold, const TlSync *sync) {
  TlHold *last = &thread->hold;
  if (!last->count || last->object != hold->object || last->stack != hold->stack || last->weight ||
      hold->weight || sync->last.time != last->end || hold->start - last->end > LONGEST_GAP ||
      (last->flags ^ hold->flags) & ~TL_HOLD_OPEN_START || last->count == UINT32_MAX)
    return false;
  last->gaps += MAX(hold->start - last->end, 0);
  last->end = hold->end;
  last->count++;
  return true;
}

G_ALWAYS_INLINE static inline void write_hold(TlImporter *importer, TlLiveThread *thread,
                                              const TlRawEvent *event, TlHold hold,
                                              const TlSync *sync, bool exact) {
  const TlLiveThread *waiter = sync->waiters.head ? sync->waiters.head->data : NULL;
  bool reader = event->flags & TL_RAW_READER;
  const TlSignal *previous = reader && !waiter ? &sync->last_exclusive : &sync->last;
  hold.flags = (waiter ? TL_HOLD_CONTENDED : 0) | (reader ? TL_HOLD_SHARED : 0) |
               (event->flags & TL_RAW_ORDERED && event->kind == TL_RAW_MUTEX ? TL_HOLD_ORDERED : 0);
  if (!event->value) {
    hold.flags |= TL_HOLD_OPEN_START;
    hold.start = waiter ? MAX(waiter->wait.start, previous->time) : hold.end;
  }
  hold.start = CLAMP(hold.start, tl_run_thread(importer->run, thread->id)->start, hold.end);
  hold.previous_end = hold.start;
  if (waiter ? previous->time > waiter->wait.start
             : previous->time && event->flags & (TL_RAW_ORDERED | TL_RAW_SHARED)) {
    hold.previous = previous->thread;
    hold.previous_end = previous->time;
  }
  if (exact || !extend(thread, &hold, sync)) {
    tl_import_flush_hold(importer, thread);
    /* A field at a time, as they were just written: see core/meson.build. */
    thread->hold = (TlHold){hold.start, hold.end,      0,          hold.previous_end, hold.object,
                            hold.stack, hold.previous, hold.count, hold.weight,       hold.flags};
  }
}

void tl_import_release(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlStackId stack = tl_import_thread_stack(importer, thread, event->stack);
  TlLiveObject *lock = tl_import_object(importer, thread->image, event, stack);
  if (!lock)
    return;
  TlSync *sync = tl_live_object_sync(lock);
  thread->releases++;
  TlTime now = importer->now;
  TlTime taken = event->value ? tl_spool_reader_time(importer->reader, event->value) : 0;

  TlLevel level = tl_import_level(importer, stack);
  if (level == TL_LEVEL_ALL ||
      (level == TL_LEVEL_API &&
       (sync->waiters.length || event->extra || (taken && taken <= thread->written) ||
        event->flags & (TL_RAW_ORDERED | TL_RAW_SHARED))))
    write_hold(importer, thread, event,
               (TlHold){.start = taken,
                        .end = now,
                        .object = tl_import_object_id(importer, lock),
                        .stack = stack,
                        .count = 1,
                        .weight = (uint32_t)event->extra},
               sync, level == TL_LEVEL_ALL);

  sync->before_last = sync->last;
  sync->last = (TlSignal){now, thread->id, stack};
  sync->last_taken = taken;
  sync->last_was_used = false;
  if (!(event->flags & TL_RAW_READER))
    sync->last_exclusive = (TlSignal){now, thread->id, stack};
  if (event->flags & TL_RAW_IMPLIED) {
    g_clear_pointer(&thread->implied, tl_live_object_unref);
    thread->implied = tl_live_object_ref(lock);
  }
}

void tl_import_woke(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlLiveObject *lock = tl_import_object(importer, thread->image, event, 0);
  TlTime time = importer->now - tl_spool_reader_time(importer->reader, event->value);
  if (!lock || !lock->id || time < 0 || time > LONGEST_WAKE)
    return;
  TlTime *mean = &tl_run_object(importer->run, lock->id)->wake_time;
  uint32_t *count = &tl_live_object_sync(lock)->wakes;
  *count = MIN(*count + 1, WAKES_IN_A_MEAN);
  *mean += (time - *mean) / *count;
}

void tl_import_holding(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlStackId site = tl_import_site(importer, thread->image, event->value - 1);
  TlLiveObject *lock = tl_import_object(importer, thread->image, event, 0);
  if (lock && tl_import_level(importer, site) != TL_LEVEL_MODULES)
    tl_import_write_mark(importer, thread,
                         &(TlMark){.kind = TL_MARK_HOLDING,
                                   .object = tl_import_object_id(importer, lock),
                                   .stack = site});
}
