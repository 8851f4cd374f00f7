/* What the wrappers of every kind of lock share: try first, and wait only if that fails. */
#pragma once

#include "collector/holds.h"

#include <errno.h>

/* Bits of a glibc mutex's kind, which are part of its ABI through the static initialisers. */
enum {
  TL_MUTEX_ROBUST = 16,
  TL_MUTEX_SHARED = 128,
};

static inline TlObject tl_locks_mutex(const void *mutex) {
  int kind = ((const pthread_mutex_t *)mutex)->__data.__kind;
  return (TlObject){mutex, TL_RAW_MUTEX, kind & TL_MUTEX_SHARED ? TL_RAW_SHARED : 0};
}

/* The error number behind one of C11's results. */
static inline int tl_locks_c11_error(int result) {
  return result == thrd_success    ? 0
         : result == thrd_busy     ? EBUSY
         : result == thrd_timedout ? ETIMEDOUT
                                   : EINVAL;
}

static inline bool tl_locks_is_taken(int error) {
  return error == 0 || error == EOWNERDEAD;
}

TL_INLINE void tl_locks_taken(TlObject lock) {
  uintptr_t site = (uintptr_t)__builtin_return_address(0);
  if (TL_UNLIKELY(!tl_log_is_recording() || lock.flags & TL_RAW_SHARED ||
                  !tl_holds_take_quickly(lock, site)))
    tl_holds_take(lock, site, 0);
}

#pragma GCC visibility push(hidden)
/* Whether the thread records, once it has caught up with the gate. */
bool tl_locks_catch_up(void);
/* Ends a wait for a lock, by a call that gave this error number. */
void tl_locks_end_wait(TlWait *wait, int error);
#pragma GCC visibility pop

TL_INLINE bool tl_locks_recording(void) {
  return TL_LIKELY(tl_log_is_recording()) ||
         (tl_process_mode() != TL_RAW_PAUSED && tl_locks_catch_up());
}

#define TL_SAME_ERROR(result) (result)

/* The body of a wrapper that takes lock by call, unless attempt, which gives an error number, takes
 * it first. to_error turns the call's result into an error number, and success is 0 for both.
 * During a pause there is no attempt, and only a call that outlasts the pause counts as a wait. */
#define TL_LOCKS_TAKE(lock, attempt, call, to_error)                                               \
  do {                                                                                             \
    if (TL_UNLIKELY(!tl_locks_recording())) {                                                      \
      int unseen = (call);                                                                         \
      if (TL_UNLIKELY(tl_process_mode() == TL_RAW_RECORDING && tl_self.ledger))                    \
        tl_locks_end_wait(&(TlWait){.caller = TL_CALLER, .object = (lock)}, to_error(unseen));     \
      return unseen;                                                                               \
    }                                                                                              \
    __builtin_prefetch(                                                                            \
        (const void *)tl_waiters_entry((lock).address)); /* along with the lock's line */          \
    int attempted = (attempt);                                                                     \
    if (TL_LIKELY(tl_locks_is_taken(attempted))) {                                                 \
      tl_locks_taken(lock);                                                                        \
      return attempted;                                                                            \
    }                                                                                              \
    TlWait wait = {.caller = TL_CALLER, .object = (lock)};                                         \
    tl_wait_begin(&wait);                                                                          \
    int result = (call);                                                                           \
    tl_locks_end_wait(&wait, to_error(result));                                                    \
    return result;                                                                                 \
  } while (0)

/* The body of a wrapper of a try form. */
#define TL_LOCKS_TRY(lock, call, to_error)                                                         \
  do {                                                                                             \
    int result = (call);                                                                           \
    if (tl_locks_is_taken(to_error(result)) && tl_locks_recording())                               \
      tl_locks_taken(lock);                                                                        \
    return result;                                                                                 \
  } while (0)

/* The body of a wrapper that releases lock by call. */
#define TL_LOCKS_RELEASE(lock, call)                                                               \
  do {                                                                                             \
    if (TL_UNLIKELY(!tl_locks_recording()))                                                        \
      return (call);                                                                               \
    TlObject released = (lock);                                                                    \
    if (TL_UNLIKELY(released.flags || !tl_holds_release_quickly(released.address))) {              \
      TlRelease release = {TL_CALLER, released};                                                   \
      tl_holds_before_release(&release);                                                           \
      int result = (call);                                                                         \
      tl_holds_after_release(&release);                                                            \
      return result;                                                                               \
    }                                                                                              \
    int result = (call);                                                                           \
    if (TL_UNLIKELY(tl_waiters_on(released.address)))                                              \
      tl_holds_released(TL_CALLER, released);                                                      \
    return result;                                                                                 \
  } while (0)

/* The bodies of wrappers that begin and end the life of an object of any kind. */
#define TL_OBJECT_INIT(object, call)                                                               \
  do {                                                                                             \
    int result = (call);                                                                           \
    if (result == 0)                                                                               \
      tl_wait_note(TL_CALLER, TL_RAW_INIT, object);                                                \
    return result;                                                                                 \
  } while (0)

#define TL_OBJECT_DESTROY(object, call)                                                            \
  do {                                                                                             \
    TlObject destroyed = (object);                                                                 \
    int result = (call);                                                                           \
    if (result == 0)                                                                               \
      tl_wait_note(TL_CALLER, TL_RAW_DESTROY, destroyed);                                          \
    return result;                                                                                 \
  } while (0)
