/* Semaphores, barriers and one-time initialisation. */
#include "collector/locks.h"

/* The starts of glibc's private structures. They cannot change, as processes share them. */
typedef struct {
  uint64_t value;
  int shared;
} Semaphore;

typedef struct {
  unsigned arrived, round, count;
  int shared;
} Barrier;

enum {
  ONCE_DONE = 2
};

static TlObject semaphore(const sem_t *address) {
  return (TlObject){address, TL_RAW_SEMAPHORE,
                    ((const Semaphore *)address)->shared ? TL_RAW_SHARED : 0};
}

TL_WRAPPER int sem_trywait(sem_t *address) {
  int result = TL_REAL(sem_trywait)(address);
  if (result == 0)
    tl_wait_note(NULL, TL_RAW_TAKE, semaphore(address));
  return result;
}

/* The waiting forms are cancellation points even when they need not wait. */
static bool take_at_once(sem_t *address) {
  int saved_errno = errno;
  pthread_testcancel();
  bool taken = sem_trywait(address) == 0;
  errno = saved_errno;
  return taken;
}

#define SEMAPHORE_WAIT(may_try, call)                                                              \
  do {                                                                                             \
    if ((may_try) && take_at_once(address))                                                        \
      return 0;                                                                                    \
    TlWait wait = {.caller = TL_CALLER, .object = semaphore(address)};                             \
    tl_wait_begin(&wait);                                                                          \
    int result = (call);                                                                           \
    tl_wait_end(&wait, tl_wait_outcome(result ? errno : 0), 0);                                    \
    return result;                                                                                 \
  } while (0)

TL_WRAPPER int sem_wait(sem_t *address) {
  SEMAPHORE_WAIT(true, TL_REAL(sem_wait)(address));
}

TL_WRAPPER int sem_timedwait(sem_t *address, const struct timespec *deadline) {
  SEMAPHORE_WAIT(tl_wait_accepts(CLOCK_REALTIME, deadline),
                 TL_REAL(sem_timedwait)(address, deadline));
}

TL_WRAPPER int sem_clockwait(sem_t *address, clockid_t clock, const struct timespec *deadline) {
  SEMAPHORE_WAIT(tl_wait_accepts(clock, deadline),
                 TL_REAL(sem_clockwait)(address, clock, deadline));
}

TL_WRAPPER int sem_post(sem_t *address) {
  tl_wait_signal(TL_CALLER, semaphore(address));
  return TL_REAL(sem_post)(address);
}

TL_WRAPPER int sem_init(sem_t *address, int shared, unsigned value) {
  TL_OBJECT_INIT(semaphore(address), TL_REAL(sem_init)(address, shared, value));
}

TL_WRAPPER int sem_destroy(sem_t *address) {
  TL_OBJECT_DESTROY(semaphore(address), TL_REAL(sem_destroy)(address));
}

static TlObject barrier(const pthread_barrier_t *address) {
  return (TlObject){address, TL_RAW_BARRIER,
                    ((const Barrier *)address)->shared ? TL_RAW_SHARED : 0};
}

/* Every arrival is written as a wait. Import finds the last, which is the signal instead. */
TL_WRAPPER int pthread_barrier_wait(pthread_barrier_t *address) {
  TlWait wait = {
      .caller = TL_CALLER, .object = barrier(address), .value = ((Barrier *)address)->count};
  tl_wait_begin(&wait);
  int result = TL_REAL(pthread_barrier_wait)(address);
  tl_wait_end(&wait, TL_RAW_DONE, 0);
  return result;
}

TL_WRAPPER int pthread_barrier_init(pthread_barrier_t *address,
                                    const pthread_barrierattr_t *attributes, unsigned count) {
  TL_OBJECT_INIT(barrier(address), TL_REAL(pthread_barrier_init)(address, attributes, count));
}

TL_WRAPPER int pthread_barrier_destroy(pthread_barrier_t *address) {
  TL_OBJECT_DESTROY(barrier(address), TL_REAL(pthread_barrier_destroy)(address));
}

typedef struct {
  TlWait wait;
  void (*routine)(void);
  bool running;
} Once;

/* Which thread runs the routine is only known once it does. Then it was not waiting. */
static void run_once(void) {
  Once *once = tl_self.once;
  once->running = true;
  tl_wait_end(&once->wait, TL_RAW_REFUSED, 0);
  once->routine();
  once->wait.object.flags = TL_RAW_BROADCAST;
  tl_wait_note(once->wait.caller, TL_RAW_SIGNAL, once->wait.object);
}

static int call_routine_once(const TlCaller *caller, pthread_once_t *control,
                             void (*routine)(void)) {
  Once once = {{.caller = caller, .object = {control, TL_RAW_ONCE}}, routine};
  void *outer = tl_self.once;
  tl_wait_begin(&once.wait);
  tl_self.once = &once;
  int result = TL_REAL(pthread_once)(control, run_once);
  tl_self.once = outer;
  if (!once.running)
    tl_wait_end(&once.wait, TL_RAW_DONE, 0);
  return result;
}

TL_WRAPPER int pthread_once(pthread_once_t *control, void (*routine)(void)) {
  if (TL_LIKELY(__atomic_load_n(control, __ATOMIC_RELAXED) & ONCE_DONE))
    return TL_REAL(pthread_once)(control, routine);
  return call_routine_once(TL_CALLER, control, routine);
}

/* In glibc this is pthread_once() by another name. */
TL_WRAPPER void call_once(once_flag *flag, void (*routine)(void)) {
  if (TL_LIKELY(__atomic_load_n(&flag->__data, __ATOMIC_RELAXED) & ONCE_DONE))
    TL_REAL(call_once)(flag, routine);
  else
    call_routine_once(TL_CALLER, &flag->__data, routine);
}
