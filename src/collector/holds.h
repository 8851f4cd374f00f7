/* The locks that a thread holds. Taking and releasing a lock that nobody waits for only moves an
 * entry on and off a list and counts down to the call site's next sample: no clock, no event. */
#pragma once

#include "collector/waiters.h"
#include "collector/waits.h"

#pragma GCC visibility push(hidden)
/* Notes that a lock was taken at site, at a time that is read if it is needed and not given. */
void tl_holds_take(TlObject lock, uintptr_t site, uint64_t time);
typedef struct {
  const TlCaller *caller;
  TlObject lock;
  enum {
    TL_RELEASE_UNSEEN,
    TL_RELEASE_WRITTEN,
    TL_RELEASE_PUT_OFF
  } state;
  bool awaited;
  TlRawEvent event;
} TlRelease;

/* Call these two around a release, with the caller and the lock filled in. */
void tl_holds_before_release(TlRelease *release);
void tl_holds_after_release(TlRelease *release);
/* Writes a release for a waiter that came during it. The lock itself may be gone by now. */
void tl_holds_released(const TlCaller *caller, TlObject lock);
/* Writes the release that a condition wait makes, and returns the caller's stack. */
uint32_t tl_holds_release_for_wait(const TlCaller *caller, TlObject lock);
/* Writes the locks now held. Call within the log. */
void tl_holds_write_held(uint64_t time);
#pragma GCC visibility pop

static inline size_t tl_holds_site(uintptr_t site) {
  return (site ^ site >> 8) % TL_RAW_SITES;
}

/* The two quick paths are for a thread that is recording. If one returns false, it did nothing. */

TL_INLINE bool tl_holds_take_quickly(TlObject lock, uintptr_t site) {
  TlRawLedger *ledger = tl_self.ledger;
  uint32_t n_held = ledger->n_held;
  int16_t *until_sample = &ledger->sites[tl_holds_site(site)].until_sample;
  if (TL_UNLIKELY(lock.flags & TL_RAW_SHARED || *until_sample <= 0 || n_held >= TL_RAW_MOST_HELD ||
                  tl_waiters_on(lock.address)))
    return false;
  --*until_sample;
  TlRawHeld *held = ledger->held + n_held;
  __asm__("" : "+r"(held)); /* or GCC works the address out for each field */
  *held = (TlRawHeld){
      .lock = (uintptr_t)lock.address, .site = site, .kind = lock.kind, .flags = lock.flags};
  ledger->n_held = n_held + 1;
  return true;
}

TL_INLINE bool tl_holds_release_quickly(const volatile void *lock) {
  TlRawLedger *ledger = tl_self.ledger;
  uint32_t last = ledger->n_held - 1;
  if (TL_UNLIKELY(last >= TL_RAW_MOST_HELD || ledger->held[last].lock != (uintptr_t)lock ||
                  ledger->held[last].since || tl_waiters_on(lock)))
    return false;
  ledger->n_held = last;
  return true;
}
