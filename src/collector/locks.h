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

#pragma GCC visibility push(hidden)
/* Whether the thread records, once it has caught up with the gate. */
bool tl_locks_catch_up(void);
/* Ends a wait for a lock, by a call that gave this error number. */
void tl_locks_end_wait(TlWait *wait, int error);
#pragma GCC visibility pop

#define TL_SITE ((uintptr_t)__builtin_return_address(0))

TL_INLINE bool tl_locks_recording(void) {
  return TL_LIKELY(tl_log_is_recording()) ||
         (tl_process_mode() != TL_RAW_PAUSED && tl_locks_catch_up());
}

#define TL_SAME_ERROR(result) (result)

/* Defines a wrapper that goes on with name_recorded(), or else with name_unseen(). */
#define TL_LOCKS_WRAPPER(name, parameters, arguments)                                              \
  TL_TAIL int name##_catching_up(TL_LIST parameters) {                                             \
    (void)TL_REAL(name);                                                                           \
    return tl_locks_catch_up() ? name##_recorded(TL_LIST arguments)                                \
                               : name##_unseen(TL_LIST arguments);                                 \
  }                                                                                                \
  TL_WRAPPER int name(TL_LIST parameters) {                                                        \
    uint32_t gate = tl_process_gate();                                                             \
    if (TL_LIKELY(gate == tl_self.gate))                                                           \
      return name##_recorded(TL_LIST arguments);                                                   \
    if (TL_LIKELY((gate & TL_RAW_MODE_MASK) == TL_RAW_PAUSED))                                     \
      return name##_unseen(TL_LIST arguments);                                                     \
    return name##_catching_up(TL_LIST arguments);                                                  \
  }

/* Defines a wrapper that takes lock by the real call, unless attempt, which gives an error number,
 * takes it first. to_error turns the call's result into an error number, and success is 0 for both.
 * During a pause there is no attempt, and only a call that outlasts the pause counts as a wait. */
#define TL_LOCKS_TAKER(name, parameters, arguments, lock, attempt, to_error)                       \
  TL_TAIL int name##_resumed(TL_LIST parameters, int result) {                                     \
    if (tl_self.ledger)                                                                            \
      tl_locks_end_wait(&(TlWait){.caller = TL_CALLER_OF(#name), .object = (lock)},                \
                        to_error(result));                                                         \
    return result;                                                                                 \
  }                                                                                                \
  TL_TAIL int name##_noted(TL_LIST parameters, int result) {                                       \
    tl_holds_take(lock, TL_SITE, 0);                                                               \
    return result;                                                                                 \
  }                                                                                                \
  TL_TAIL int name##_waiting(TL_LIST parameters) {                                                 \
    TlWait wait = {.caller = TL_CALLER_OF(#name), .object = (lock)};                               \
    tl_wait_begin(&wait);                                                                          \
    int result = tl_real.name(TL_LIST arguments);                                                  \
    tl_locks_end_wait(&wait, to_error(result));                                                    \
    return result;                                                                                 \
  }                                                                                                \
  TL_TAIL int name##_unseen(TL_LIST parameters) {                                                  \
    int result = tl_real.name(TL_LIST arguments);                                                  \
    if (TL_UNLIKELY(tl_process_mode() == TL_RAW_RECORDING))                                        \
      return name##_resumed(TL_LIST arguments, result);                                            \
    return result;                                                                                 \
  }                                                                                                \
  TL_TAIL int name##_recorded(TL_LIST parameters) {                                                \
    /* It comes along with the lock's line. */                                                     \
    __builtin_prefetch((const void *)tl_waiters_entry((lock).address));                            \
    int error = (attempt);                                                                         \
    if (TL_UNLIKELY(error))                                                                        \
      return tl_locks_is_taken(error) ? name##_noted(TL_LIST arguments, error)                     \
                                      : name##_waiting(TL_LIST arguments);                         \
    return TL_LIKELY(tl_holds_take_quickly(lock, TL_SITE)) ? 0                                     \
                                                           : name##_noted(TL_LIST arguments, 0);   \
  }                                                                                                \
  TL_LOCKS_WRAPPER(name, parameters, arguments)

/* The body of a wrapper of a try form. */
#define TL_LOCKS_TRY(lock, call, to_error)                                                         \
  do {                                                                                             \
    int result = (call);                                                                           \
    if (tl_locks_is_taken(to_error(result)) && tl_locks_recording() &&                             \
        !tl_holds_take_quickly(lock, TL_SITE))                                                     \
      tl_holds_take(lock, TL_SITE, 0);                                                             \
    return result;                                                                                 \
  } while (0)

/* Defines a wrapper that releases the lock that is its one parameter, object. */
#define TL_LOCKS_RELEASER(name, parameter, described)                                              \
  TL_TAIL int name##_noted(parameter) {                                                            \
    TlRelease release;                                                                             \
    release.caller = TL_CALLER_OF(#name);                                                          \
    release.lock = (described);                                                                    \
    tl_holds_before_release(&release);                                                             \
    int result = tl_real.name(object);                                                             \
    tl_holds_after_release(&release);                                                              \
    return result;                                                                                 \
  }                                                                                                \
  TL_TAIL int name##_overtaken(TlObject released, int result) {                                    \
    tl_holds_released(TL_CALLER_OF(#name), released);                                              \
    return result;                                                                                 \
  }                                                                                                \
  TL_INLINE int name##_unseen(parameter) {                                                         \
    return tl_real.name(object);                                                                   \
  }                                                                                                \
  TL_TAIL int name##_recorded(parameter) {                                                         \
    TlObject released = (described);                                                               \
    if (TL_UNLIKELY(released.flags || !tl_holds_release_quickly(object)))                          \
      return name##_noted(object);                                                                 \
    int result = tl_real.name(object);                                                             \
    if (TL_UNLIKELY(tl_waiters_on(object)))                                                        \
      return name##_overtaken((TlObject){object, released.kind}, result);                          \
    return result;                                                                                 \
  }                                                                                                \
  TL_LOCKS_WRAPPER(name, (parameter), (object))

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
