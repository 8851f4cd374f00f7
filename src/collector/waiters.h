/* Whether anyone waits on an address. Objects may share an entry, which only costs a few events. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define TL_WAITERS_BITS 14
/* Stays set for a lock whose every hold is recorded. The other bits are for waiters: one has the
 * lowest byte to itself, and any more are counted above that. */
#define TL_WAITERS_ORDERED (UINT32_C(1) << 31)

extern __attribute__((visibility("hidden"))) _Atomic uint32_t tl_waiters[1 << TL_WAITERS_BITS];

static inline _Atomic uint32_t *tl_waiters_entry(const volatile void *object) {
  return &tl_waiters[(uint32_t)(uintptr_t)object * 0x9e3779b1U >> (32 - TL_WAITERS_BITS)];
}

static inline uint32_t tl_waiters_on(const volatile void *object) {
  return atomic_load_explicit(tl_waiters_entry(object), memory_order_relaxed);
}

/* What a waiter added to its entry. */
typedef enum {
  TL_WAITER_NONE = 0,
  TL_WAITER_FIRST = 1,
  TL_WAITER_MORE = 1 << 8
} TlWaiter;

static inline TlWaiter tl_waiters_join(const volatile void *object) {
  if (!(atomic_fetch_or(tl_waiters_entry(object), TL_WAITER_FIRST) & TL_WAITER_FIRST))
    return TL_WAITER_FIRST;
  atomic_fetch_add(tl_waiters_entry(object), TL_WAITER_MORE);
  return TL_WAITER_MORE;
}

/* The waiter may now hold a busy lock. A plain store lets it go on while the entry is still on its
 * way from another processor. */
static inline void tl_waiters_leave(const volatile void *object, TlWaiter waiter) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lowest byte comes first");
  if (waiter == TL_WAITER_FIRST)
    __atomic_store_n((uint8_t *)tl_waiters_entry(object), 0, __ATOMIC_RELEASE);
  else if (waiter == TL_WAITER_MORE)
    atomic_fetch_sub(tl_waiters_entry(object), TL_WAITER_MORE);
}

static inline void tl_waiters_keep_order(const volatile void *lock) {
  if (!(tl_waiters_on(lock) & TL_WAITERS_ORDERED))
    atomic_fetch_or(tl_waiters_entry(lock), TL_WAITERS_ORDERED);
}
