/* Condition variables. A wait on one also releases its mutex and, unseen, waits to get it back: so
 * it counts as a waiter on the mutex throughout. */
#include "collector/locks.h"

static TlObject condition(const void *address) {
  bool shared = ((const pthread_cond_t *)address)->__data.__wrefs & 1;
  return (TlObject){address, TL_RAW_CONDITION, shared ? TL_RAW_SHARED : 0};
}

static TlObject to_all(TlObject object) {
  object.flags |= TL_RAW_BROADCAST;
  return object;
}

static TlWaiter begin(TlWait *wait, const void *mutex) {
  tl_waiters_keep_order(mutex);
  TlWaiter for_mutex = tl_waiters_join(mutex);
  wait->stack = tl_holds_release_for_wait(wait->caller, tl_locks_mutex(mutex));
  tl_wait_begin(wait);
  return for_mutex;
}

/* A wait that has timed out may have spent long since then on getting its mutex back. */
static uint64_t overdue(clockid_t clock, const struct timespec *deadline) {
  struct timespec now = {0};
  if (tl_log_is_recording() && !tl_process.confined)
    clock_gettime(clock, &now);
  if (now.tv_sec < deadline->tv_sec || deadline->tv_sec < 0)
    return 0;
  int64_t late = (now.tv_sec - deadline->tv_sec) * 1000000000 + now.tv_nsec - deadline->tv_nsec;
  return late > 0 ? (uint64_t)late : 0;
}

static clockid_t clock_of(const void *cond) {
  return ((const pthread_cond_t *)cond)->__data.__wrefs & 2 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

static void end(TlWait *wait, const void *mutex, int error, clockid_t clock,
                const struct timespec *deadline) {
  uint64_t now = tl_wait_end(wait, tl_wait_outcome(error),
                             error == ETIMEDOUT && deadline ? overdue(clock, deadline) : 0);
  if (error != EPERM && error != ENOTRECOVERABLE)
    tl_holds_take(tl_locks_mutex(mutex), wait->caller->pc, now);
}

#define WAIT(name, waited_on, clock, deadline, call, to_error)                                     \
  do {                                                                                             \
    TlWait wait = {.caller = TL_CALLER_OF(name), .object = (waited_on)};                           \
    clockid_t deadline_clock = (clock);                                                            \
    TlWaiter for_mutex = begin(&wait, mutex);                                                      \
    int result = (call);                                                                           \
    tl_waiters_leave(mutex, for_mutex);                                                            \
    end(&wait, mutex, to_error(result), deadline_clock, deadline);                                 \
    return result;                                                                                 \
  } while (0)

/* The wrappers of one version: each is called prefix + its name, and forwards to that in tl_real.
 */
#define WRAPPERS(prefix, describe, find_clock)                                                     \
  TL_WRAPPER int prefix##pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) {         \
    WAIT("pthread_cond_wait", describe(cond), 0, NULL,                                             \
         TL_REAL(prefix##pthread_cond_wait)(cond, mutex), TL_SAME_ERROR);                          \
  }                                                                                                \
  TL_WRAPPER int prefix##pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,      \
                                                const struct timespec *deadline) {                 \
    WAIT("pthread_cond_timedwait", describe(cond), find_clock, deadline,                           \
         TL_REAL(prefix##pthread_cond_timedwait)(cond, mutex, deadline), TL_SAME_ERROR);           \
  }                                                                                                \
  TL_WRAPPER int prefix##pthread_cond_signal(pthread_cond_t *cond) {                               \
    tl_wait_signal(TL_CALLER_OF("pthread_cond_signal"), describe(cond));                           \
    return TL_REAL(prefix##pthread_cond_signal)(cond);                                             \
  }                                                                                                \
  TL_WRAPPER int prefix##pthread_cond_broadcast(pthread_cond_t *cond) {                            \
    tl_wait_signal(TL_CALLER_OF("pthread_cond_broadcast"), to_all(describe(cond)));                \
    return TL_REAL(prefix##pthread_cond_broadcast)(cond);                                          \
  }                                                                                                \
  TL_WRAPPER int prefix##pthread_cond_init(pthread_cond_t *cond,                                   \
                                           const pthread_condattr_t *attributes) {                 \
    TL_OBJECT_INIT(describe(cond), TL_REAL(prefix##pthread_cond_init)(cond, attributes));          \
  }                                                                                                \
  TL_WRAPPER int prefix##pthread_cond_destroy(pthread_cond_t *cond) {                              \
    TL_OBJECT_DESTROY(describe(cond), TL_REAL(prefix##pthread_cond_destroy)(cond));                \
  }

WRAPPERS(, condition, clock_of(cond))

#ifdef __x86_64__
static TlObject old_condition(const void *address) {
  return (TlObject){address, TL_RAW_CONDITION, 0};
}

#define DECLARE_OLD(name)                                                                          \
  __typeof__(name) old_##name;                                                                     \
  __asm__(".symver old_" #name ", " #name "@GLIBC_2.2.5");
TL_CONDITION_FUNCTIONS(DECLARE_OLD)
WRAPPERS(old_, old_condition, CLOCK_REALTIME)
#endif

TL_WRAPPER int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex, clockid_t clock,
                                      const struct timespec *deadline) {
  WAIT(__func__, condition(cond), clock, deadline,
       TL_REAL(pthread_cond_clockwait)(cond, mutex, clock, deadline), TL_SAME_ERROR);
}

TL_WRAPPER int cnd_wait(cnd_t *cond, mtx_t *mutex) {
  WAIT(__func__, condition(cond), 0, NULL, TL_REAL(cnd_wait)(cond, mutex), tl_locks_c11_error);
}

TL_WRAPPER int cnd_timedwait(cnd_t *cond, mtx_t *mutex, const struct timespec *deadline) {
  WAIT(__func__, condition(cond), CLOCK_REALTIME, deadline,
       TL_REAL(cnd_timedwait)(cond, mutex, deadline), tl_locks_c11_error);
}

TL_WRAPPER int cnd_signal(cnd_t *cond) {
  tl_wait_signal(TL_CALLER, condition(cond));
  return TL_REAL(cnd_signal)(cond);
}

TL_WRAPPER int cnd_broadcast(cnd_t *cond) {
  tl_wait_signal(TL_CALLER, to_all(condition(cond)));
  return TL_REAL(cnd_broadcast)(cond);
}

TL_WRAPPER int cnd_init(cnd_t *cond) {
  TL_OBJECT_INIT(condition(cond), TL_REAL(cnd_init)(cond));
}

TL_WRAPPER void cnd_destroy(cnd_t *cond) {
  tl_wait_note(TL_CALLER, TL_RAW_DESTROY, condition(cond));
  TL_REAL(cnd_destroy)(cond);
}
