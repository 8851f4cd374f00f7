/* Whether anyone waits on an address. Objects may share an entry, which only costs a few events. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define TL_WAITERS_BITS 14
/* Stays set for a lock whose every hold is recorded. The other bits count waiters. */
#define TL_WAITERS_ORDERED (UINT32_C(1) << 31)

extern __attribute__((visibility("hidden"))) _Atomic uint32_t tl_waiters[1 << TL_WAITERS_BITS];

static inline _Atomic uint32_t *tl_waiters_entry(const volatile void *object) {
  return &tl_waiters[(uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TL_WAITERS_BITS)];
}

static inline uint32_t tl_waiters_on(const volatile void *object) {
  return atomic_load_explicit(tl_waiters_entry(object), memory_order_relaxed);
}

static inline void tl_waiters_keep_order(const volatile void *lock) {
  if (!(tl_waiters_on(lock) & TL_WAITERS_ORDERED))
    atomic_fetch_or(tl_waiters_entry(lock), TL_WAITERS_ORDERED);
}
