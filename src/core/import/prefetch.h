/* With thousands of threads, all that an event touches has long left the processor's cache. Each
 * link of a chain of pointers is asked for a few events after the link before. GCC drops a call
 * that only prefetches, so these must be inline. */
#pragma once

#include "core/import/importer.h"

#define TL_PREFETCH_STEP 8
/* How many events must follow the one given. */
#define TL_PREFETCH_AHEAD (5 * TL_PREFETCH_STEP)

static inline const TlLiveThread *tl_prefetch_thread_of(const TlSpoolEvent *event) {
  return event->stream_data ? *event->stream_data : NULL;
}

G_ALWAYS_INLINE static inline void tl_prefetch_streams(const TlRun *run, const TlSpoolEvent *event,
                                                       bool their_room) {
  const TlLiveThread *thread = tl_prefetch_thread_of(event);
  if (!thread || event->raw.type != TL_RAW_WAIT_END)
    return;
  static const TlStreamKind kinds[] = {TL_STREAM_WAITS, TL_STREAM_MARKS};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    const GPtrArray *streams = run->streams[kinds[i]];
    const TlStreamRoom *room = thread->id < streams->len ? streams->pdata[thread->id] : NULL;
    if (room && their_room) {
      __builtin_prefetch(room->start, 1);
      __builtin_prefetch((void *)((uintptr_t)room->start + sizeof(TlWait)), 1);
    } else {
      __builtin_prefetch(room, 1);
    }
  }
  __builtin_prefetch(tl_run_thread(run, thread->id));
}

G_ALWAYS_INLINE static inline void tl_prefetch_object(TlImporter *importer,
                                                      const TlSpoolEvent *event, int links) {
  if (!event->raw.object)
    return;
  const TlLiveObject *object = *tl_import_recent_object(importer, event->raw.object);
  const TlSync *sync = object && links > 1 ? object->sync : NULL;
  const GArray *pending = sync && links > 2 ? sync->pending : NULL;
  if (pending) {
    __builtin_prefetch(links > 3 ? (const void *)pending->data : pending);
  } else if (sync) {
    __builtin_prefetch(sync);
    __builtin_prefetch(&sync->wakes);
  } else {
    __builtin_prefetch(object);
  }
}

G_ALWAYS_INLINE static inline void tl_prefetch_for(TlImporter *importer,
                                                   const TlSpoolEvent *event) {
  enum {
    STEP = TL_PREFETCH_STEP
  };
  __builtin_prefetch(event[5 * STEP].stream_data);
  __builtin_prefetch(tl_import_recent_object(importer, event[5 * STEP].raw.object));
  const char *thread = (const char *)tl_prefetch_thread_of(&event[4 * STEP]);
  if (event[4 * STEP].stream_data != event[4 * STEP - 1].stream_data)
    for (size_t at = 0; thread && at < offsetof(TlLiveThread, sampled) + 64; at += 64)
      __builtin_prefetch(thread + at);
  tl_prefetch_streams(importer->run, &event[2 * STEP], false);
  tl_prefetch_streams(importer->run, &event[STEP], true);
  tl_prefetch_object(importer, &event[4 * STEP], 1);
  tl_prefetch_object(importer, &event[3 * STEP], 2);
  tl_prefetch_object(importer, &event[2 * STEP], 3);
  tl_prefetch_object(importer, &event[STEP], 4);
}
