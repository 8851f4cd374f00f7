/* Waits, and the signals that end them, on objects of any kind. */
#pragma once

#include "collector/mappings.h"
#include "collector/stack.h"
#include "collector/waiters.h"

typedef struct {
  const volatile void *address;
  uint8_t kind;  /* TlRawKind */
  uint8_t flags; /* with TL_RAW_SHARED if it was made for use between processes */
} TlObject;

/* Lives in the wrapper's frame. If the call never returns, as when the thread is cancelled, import
 * ends the wait at the thread's next event. */
typedef struct {
  const TlCaller *caller;
  TlObject object;
  uint64_t value;
  uint32_t stack; /* found by tl_wait_begin(), unless it is given */
  TlWaiter waiter;
  bool written, muted;
} TlWait;

#pragma GCC visibility push(hidden)
/* Call just before the call that may block, with caller, object and value set. */
void tl_wait_begin(TlWait *wait);
/* Call just after it. Returns the time, or 0 if nothing was written. */
uint64_t tl_wait_end(TlWait *wait, TlRawOutcome outcome, uint64_t value);
/* Call just before the call that wakes, since the woken may end the process. */
void tl_wait_signal(const TlCaller *caller, TlObject object);
/* Writes an event about an object, such as TL_RAW_INIT, with the caller's stack if there is one. */
void tl_wait_note(const TlCaller *caller, TlRawType type, TlObject object);
/* Writes the thread's processor time, at most once a millisecond. Call within the log. */
void tl_wait_write_cpu_time(uint64_t now);
/* The outcome of a call that gave this error number. */
TlRawOutcome tl_wait_outcome(int error);
#pragma GCC visibility pop

/* An event about an object, yet without time and stack. Call within the log. */
TL_INLINE TlRawEvent tl_wait_event(TlRawType type, TlObject object) {
  if (TL_UNLIKELY(object.flags & TL_RAW_SHARED) && !tl_mappings_announce((uintptr_t)object.address))
    object.flags &= (uint8_t)~TL_RAW_SHARED;
  return (TlRawEvent){.type = (uint8_t)type,
                      .kind = object.kind,
                      .flags = object.flags,
                      .object = (uintptr_t)object.address};
}

/* Only with such a deadline does a call on a free object do the same as its try form. */
static inline bool tl_wait_accepts(clockid_t clock, const struct timespec *deadline) {
  return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && deadline &&
         deadline->tv_nsec >= 0 && deadline->tv_nsec < 1000000000;
}
