/* A binary heap of items by time, for merging many threads' events in order.
 *
 * Inline, because a merge settles the heap once for every event of the run.
 */
#pragma once

#include "core/model/units.h"

typedef struct {
  TlTime time;
  void *item;
} TlTimeHeapEntry;

/* A GArray of TlTimeHeapEntry, with the earliest first. */
static inline GArray *tl_time_heap_new(void) {
  return g_array_new(false, false, sizeof(TlTimeHeapEntry));
}

static inline TlTimeHeapEntry *tl_time_heap_first(GArray *heap) {
  return (TlTimeHeapEntry *)heap->data;
}

static inline void tl_time_heap_add(GArray *heap, TlTime time, void *item) {
  size_t place = heap->len;
  TlTimeHeapEntry *entries = tl_time_heap_first(g_array_set_size(heap, heap->len + 1));
  for (; place > 0 && entries[(place - 1) / 2].time > time; place = (place - 1) / 2)
    entries[place] = entries[(place - 1) / 2];
  entries[place] = (TlTimeHeapEntry){time, item};
}

/* Gives the first item a new time. */
static inline void tl_time_heap_postpone(GArray *heap, TlTime time) {
  TlTimeHeapEntry *entries = tl_time_heap_first(heap);
  void *item = entries[0].item;
  size_t place = 0;
  for (size_t child; (child = 2 * place + 1) < heap->len; place = child) {
    child += child + 1 < heap->len && entries[child + 1].time < entries[child].time;
    if (entries[child].time >= time)
      break;
    entries[place] = (TlTimeHeapEntry){entries[child].time, entries[child].item};
  }
  entries[place] = (TlTimeHeapEntry){time, item};
}

static inline void tl_time_heap_remove_first(GArray *heap) {
  *tl_time_heap_first(heap) = tl_time_heap_first(heap)[--heap->len];
  if (heap->len > 0)
    tl_time_heap_postpone(heap, tl_time_heap_first(heap)->time);
}
