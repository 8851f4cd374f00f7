/* Mutexes, read-write locks and spinlocks. */
#include "collector/locks.h"

bool tl_locks_catch_up(void) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return false;
  tl_log_leave();
  return true;
}

void tl_locks_end_wait(TlWait *wait, int error) {
  TlObject lock = wait->object;
  uint64_t now = tl_wait_end(wait, tl_wait_outcome(error), 0);
  if (tl_locks_is_taken(error))
    tl_holds_take(lock, wait->caller->pc, now);
}

/* trylock leaves an unrecoverable robust mutex locked; a lock that has already timed out does not.
 */
TL_INLINE int attempt_mutex(pthread_mutex_t *mutex) {
  static const struct timespec long_ago;
  if (TL_UNLIKELY(mutex->__data.__kind & TL_MUTEX_ROBUST))
    return tl_real.pthread_mutex_timedlock(mutex, &long_ago);
  return tl_real.pthread_mutex_trylock(mutex);
}

TL_LOCKS_TAKER(pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex), tl_locks_mutex(mutex),
               attempt_mutex(mutex), TL_SAME_ERROR)

TL_LOCKS_TAKER(pthread_mutex_timedlock, (pthread_mutex_t * mutex, const struct timespec *deadline),
               (mutex, deadline), tl_locks_mutex(mutex), attempt_mutex(mutex), TL_SAME_ERROR)

TL_LOCKS_TAKER(pthread_mutex_clocklock,
               (pthread_mutex_t * mutex, clockid_t clock, const struct timespec *deadline),
               (mutex, clock, deadline), tl_locks_mutex(mutex),
               tl_wait_accepts(clock, deadline) ? attempt_mutex(mutex) : EINVAL, TL_SAME_ERROR)

TL_WRAPPER int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  TL_LOCKS_TRY(tl_locks_mutex(mutex), TL_REAL(pthread_mutex_trylock)(mutex), TL_SAME_ERROR);
}

TL_LOCKS_RELEASER(pthread_mutex_unlock, pthread_mutex_t *object, tl_locks_mutex(object))

TL_WRAPPER int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  TL_OBJECT_INIT(tl_locks_mutex(mutex), TL_REAL(pthread_mutex_init)(mutex, attributes));
}

TL_WRAPPER int pthread_mutex_destroy(pthread_mutex_t *mutex) {
  TL_OBJECT_DESTROY(tl_locks_mutex(mutex), TL_REAL(pthread_mutex_destroy)(mutex));
}

TL_LOCKS_TAKER(mtx_lock, (mtx_t * mutex), (mutex), tl_locks_mutex(mutex),
               tl_locks_c11_error(tl_real.mtx_trylock(mutex)), tl_locks_c11_error)

TL_LOCKS_TAKER(mtx_timedlock, (mtx_t * mutex, const struct timespec *deadline), (mutex, deadline),
               tl_locks_mutex(mutex), tl_locks_c11_error(tl_real.mtx_trylock(mutex)),
               tl_locks_c11_error)

TL_WRAPPER int mtx_trylock(mtx_t *mutex) {
  TL_LOCKS_TRY(tl_locks_mutex(mutex), TL_REAL(mtx_trylock)(mutex), tl_locks_c11_error);
}

TL_LOCKS_RELEASER(mtx_unlock, mtx_t *object, tl_locks_mutex(object))

TL_WRAPPER int mtx_init(mtx_t *mutex, int type) {
  TL_OBJECT_INIT(tl_locks_mutex(mutex), TL_REAL(mtx_init)(mutex, type));
}

TL_WRAPPER void mtx_destroy(mtx_t *mutex) {
  tl_wait_note(TL_CALLER, TL_RAW_DESTROY, tl_locks_mutex(mutex));
  TL_REAL(mtx_destroy)(mutex);
}

static TlObject rwlock(const pthread_rwlock_t *lock, uint8_t flags) {
  return (TlObject){lock, TL_RAW_RWLOCK, lock->__data.__shared ? flags | TL_RAW_SHARED : flags};
}

#define RWLOCK_WRAPPERS(mode, flags)                                                               \
  TL_LOCKS_TAKER(pthread_rwlock_##mode, (pthread_rwlock_t * lock), (lock), rwlock(lock, flags),    \
                 tl_real.pthread_rwlock_try##mode(lock), TL_SAME_ERROR)                            \
  TL_LOCKS_TAKER(                                                                                  \
      pthread_rwlock_timed##mode, (pthread_rwlock_t * lock, const struct timespec *deadline),      \
      (lock, deadline), rwlock(lock, flags),                                                       \
      tl_wait_accepts(CLOCK_REALTIME, deadline) ? tl_real.pthread_rwlock_try##mode(lock) : EINVAL, \
      TL_SAME_ERROR)                                                                               \
  TL_LOCKS_TAKER(pthread_rwlock_clock##mode,                                                       \
                 (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *deadline),      \
                 (lock, clock, deadline), rwlock(lock, flags),                                     \
                 tl_wait_accepts(clock, deadline) ? tl_real.pthread_rwlock_try##mode(lock)         \
                                                  : EINVAL,                                        \
                 TL_SAME_ERROR)                                                                    \
  TL_WRAPPER int pthread_rwlock_try##mode(pthread_rwlock_t *lock) {                                \
    TL_LOCKS_TRY(rwlock(lock, flags), TL_REAL(pthread_rwlock_try##mode)(lock), TL_SAME_ERROR);     \
  }

RWLOCK_WRAPPERS(rdlock, TL_RAW_READER)
RWLOCK_WRAPPERS(wrlock, 0)

TL_LOCKS_RELEASER(pthread_rwlock_unlock, pthread_rwlock_t *object, rwlock(object, 0))

TL_WRAPPER int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
  TL_OBJECT_INIT(rwlock(lock, 0), TL_REAL(pthread_rwlock_init)(lock, attributes));
}

TL_WRAPPER int pthread_rwlock_destroy(pthread_rwlock_t *lock) {
  TL_OBJECT_DESTROY(rwlock(lock, 0), TL_REAL(pthread_rwlock_destroy)(lock));
}

/* A spinlock does not say whether it is shared, so its init call leaves that with the waiters. */
static TlObject spinlock(const pthread_spinlock_t *lock) {
  return (TlObject){lock, TL_RAW_SPINLOCK,
                    tl_waiters_on(lock) & TL_WAITERS_ORDERED ? TL_RAW_SHARED : 0};
}

TL_LOCKS_TAKER(pthread_spin_lock, (pthread_spinlock_t * lock), (lock), spinlock(lock),
               tl_real.pthread_spin_trylock(lock), TL_SAME_ERROR)

TL_WRAPPER int pthread_spin_trylock(pthread_spinlock_t *lock) {
  TL_LOCKS_TRY(spinlock(lock), TL_REAL(pthread_spin_trylock)(lock), TL_SAME_ERROR);
}

TL_LOCKS_RELEASER(pthread_spin_unlock, pthread_spinlock_t *object, spinlock(object))

TL_WRAPPER int pthread_spin_init(pthread_spinlock_t *lock, int shared) {
  if (shared)
    tl_waiters_keep_order(lock);
  TL_OBJECT_INIT(spinlock(lock), TL_REAL(pthread_spin_init)(lock, shared));
}

TL_WRAPPER int pthread_spin_destroy(pthread_spinlock_t *lock) {
  TL_OBJECT_DESTROY(spinlock(lock), TL_REAL(pthread_spin_destroy)(lock));
}
