#include "core/import/read-ahead.h"

#define N_BATCHES 8

struct TlReadAhead {
  TlSpoolReader *reader;
  TlSpoolBatch *batches, *present;
  GAsyncQueue *empty, *full; /* in place of an empty batch, the struct itself says to stop */
  GThread *thread;
};

static void *read_all(void *data) {
  TlReadAhead *ahead = data;
  for (bool ends = false; !ends;) {
    void *batch = g_async_queue_pop(ahead->empty);
    if (batch == ahead)
      break;
    tl_spool_reader_fill(ahead->reader, batch);
    ends = ((TlSpoolBatch *)batch)->is_last;
    g_async_queue_push(ahead->full, batch);
  }
  return NULL;
}

TlReadAhead *tl_read_ahead_new(TlSpoolReader *reader) {
  TlReadAhead *ahead = g_new(TlReadAhead, 1);
  *ahead = (TlReadAhead){reader, g_new(TlSpoolBatch, N_BATCHES), NULL, g_async_queue_new(),
                         g_async_queue_new()};
  for (size_t i = 0; i < N_BATCHES; i++)
    g_async_queue_push(ahead->empty, &ahead->batches[i]);
  ahead->thread = g_thread_new("read ahead", read_all, ahead);
  return ahead;
}

void tl_read_ahead_free(TlReadAhead *ahead) {
  g_async_queue_push_front(ahead->empty, ahead);
  g_thread_join(ahead->thread);
  g_async_queue_unref(ahead->empty);
  g_async_queue_unref(ahead->full);
  g_free(ahead->batches);
  g_free(ahead);
}

const TlSpoolBatch *tl_read_ahead_next(TlReadAhead *ahead) {
  if (ahead->present && ahead->present->is_last)
    return NULL;
  if (ahead->present)
    g_async_queue_push(ahead->empty, ahead->present);
  return ahead->present = g_async_queue_pop(ahead->full);
}
