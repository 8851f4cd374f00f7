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

/* Not a GArray, which divides each time that it grows by one. */
typedef struct {
  TlTimeHeapEntry *entries; /* the earliest first */
  uint32_t len, room;
} TlTimeHeap;

static inline TlTimeHeap *tl_time_heap_new(void) {
  return g_new0(TlTimeHeap, 1);
}

static inline void tl_time_heap_free(TlTimeHeap *heap) {
  g_free(heap->entries);
  g_free(heap);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTimeHeap, tl_time_heap_free)

static inline TlTimeHeapEntry *tl_time_heap_first(TlTimeHeap *heap) {
  return heap->entries;
}

static inline void tl_time_heap_add(TlTimeHeap *heap, TlTime time, void *item) {
  if (G_UNLIKELY(heap->len == heap->room)) {
    heap->room = MAX(2 * heap->room, 4);
    heap->entries = g_renew(TlTimeHeapEntry, heap->entries, heap->room);
  }
  size_t place = heap->len++;
  TlTimeHeapEntry *entries = heap->entries;
  for (; place > 0 && entries[(place - 1) / 2].time > time; place = (place - 1) / 2)
    entries[place] = entries[(place - 1) / 2];
  entries[place] = (TlTimeHeapEntry){time, item};
}

/* In a heap too long for its items to stay in the processor's cache, asks for those that come soon,
 * and returns the one that probably comes second. Else NULL. */
static inline const void *tl_time_heap_look_ahead(const TlTimeHeap *heap) {
  if (G_LIKELY(heap->len < 256))
    return NULL;
  const TlTimeHeapEntry *entries = heap->entries;
  size_t second = 1 + (entries[2].time < entries[1].time);
  __builtin_prefetch(entries[2 * second + 1].item);
  __builtin_prefetch(entries[2 * second + 2].item);
  return entries[second].item;
}

/* Gives the first item a new time. */
static inline void tl_time_heap_postpone(TlTimeHeap *heap, TlTime time) {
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

static inline void tl_time_heap_remove_first(TlTimeHeap *heap) {
  *tl_time_heap_first(heap) = tl_time_heap_first(heap)[--heap->len];
  if (heap->len > 0)
    tl_time_heap_postpone(heap, tl_time_heap_first(heap)->time);
}
