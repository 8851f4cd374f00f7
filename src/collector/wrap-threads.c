/* Creating, naming, pinning, joining and leaving threads. */
#include "collector/lifetime.h"
#include "collector/locks.h"
#include "collector/modules.h"

/* Both leave the stack, by a tail call, before the thread's own routine runs. */
static void *start_posix(void *data) {
  TlRawLedger *ledger = data;
  void *(*routine)(void *) = (void *(*)(void *))ledger->start.routine;
  void *argument = (void *)ledger->start.argument;
  tl_lifetime_begin_created(ledger, *TL_CALLER);
  return routine(argument);
}

static int start_c11(void *data) {
  TlRawLedger *ledger = data;
  thrd_start_t routine = (thrd_start_t)ledger->start.routine;
  void *argument = (void *)ledger->start.argument;
  tl_lifetime_begin_created(ledger, *TL_CALLER);
  return routine(argument);
}

static size_t stack_size(const pthread_attr_t *attributes) {
  pthread_attr_t defaults;
  size_t size = 0;
  if (!attributes)
    pthread_attr_init(&defaults);
  pthread_attr_getstacksize(attributes ? attributes : &defaults, &size);
  return size;
}

/* Claims the new thread's stream, which also carries its routine to it. */
static TlRawLedger *prepare(const TlCaller *caller, const pthread_attr_t *attributes,
                            uintptr_t routine, void *argument, uint32_t *number) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return NULL;
  TlRawLedger *ledger = tl_log_claim_stream();
  if (ledger) {
    ledger->start.routine = routine;
    ledger->start.argument = (uintptr_t)argument;
    ledger->start.stack_size = stack_size(attributes);
    ledger->start.thread = *number = ++tl_process.header->threads;
    tl_modules_announce(routine);
    uint32_t stack = tl_stack_capture(caller);
    tl_log_write((TlRawEvent){
        .type = TL_RAW_CREATE, .stack = stack, .time = tl_process_now(), .value = *number});
  }
  tl_log_leave();
  return ledger;
}

/* A thread that has started has written its handle itself, and may have freed the place of it. */
static int conclude(TlRawLedger *ledger, uint32_t number, int result, const pthread_t *thread) {
  if (result != 0) {
    ledger->start.thread = 0;
    tl_process_set_block_state(ledger, TL_RAW_BLOCK_IDLE_LEDGER);
  } else if (ledger->start.thread == number) {
    pthread_t handle = __atomic_load_n(thread, __ATOMIC_ACQUIRE);
    if (ledger->start.thread == number)
      tl_log_note(TL_RAW_PAUSED, NULL,
                  (TlRawEvent){.type = TL_RAW_CREATED, .object = handle, .value = number});
  }
  return result;
}

TL_WRAPPER int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument) {
  uint32_t number = 0;
  TlRawLedger *ledger = prepare(TL_CALLER, attributes, (uintptr_t)routine, argument, &number);
  if (!ledger)
    return TL_REAL(pthread_create)(thread, attributes, routine, argument);
  return conclude(ledger, number, TL_REAL(pthread_create)(thread, attributes, start_posix, ledger),
                  thread);
}

TL_WRAPPER int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument) {
  uint32_t number = 0;
  TlRawLedger *ledger = prepare(TL_CALLER, NULL, (uintptr_t)routine, argument, &number);
  if (!ledger)
    return TL_REAL(thrd_create)(thread, routine, argument);
  return conclude(ledger, number, TL_REAL(thrd_create)(thread, start_c11, ledger), thread);
}

#define JOIN(call, to_error)                                                                       \
  do {                                                                                             \
    TlWait wait = {.caller = TL_CALLER, .object = {(void *)thread, TL_RAW_THREAD}};                \
    tl_wait_begin(&wait);                                                                          \
    int result = (call);                                                                           \
    tl_wait_end(&wait, tl_wait_outcome(to_error(result)), 0);                                      \
    return result;                                                                                 \
  } while (0)

TL_WRAPPER int pthread_join(pthread_t thread, void **value) {
  JOIN(TL_REAL(pthread_join)(thread, value), TL_SAME_ERROR);
}

TL_WRAPPER int pthread_timedjoin_np(pthread_t thread, void **value,
                                    const struct timespec *deadline) {
  JOIN(TL_REAL(pthread_timedjoin_np)(thread, value, deadline), TL_SAME_ERROR);
}

TL_WRAPPER int pthread_clockjoin_np(pthread_t thread, void **value, clockid_t clock,
                                    const struct timespec *deadline) {
  JOIN(TL_REAL(pthread_clockjoin_np)(thread, value, clock, deadline), TL_SAME_ERROR);
}

TL_WRAPPER int thrd_join(thrd_t thread, int *value) {
  JOIN(TL_REAL(thrd_join)(thread, value), tl_locks_c11_error);
}

static void note_close(const TlCaller *caller, pthread_t thread) {
  tl_log_note(TL_RAW_PAUSED, caller, (TlRawEvent){.type = TL_RAW_CLOSE, .object = thread});
}

TL_WRAPPER int pthread_tryjoin_np(pthread_t thread, void **value) {
  int result = TL_REAL(pthread_tryjoin_np)(thread, value);
  if (result == 0)
    note_close(TL_CALLER, thread);
  return result;
}

TL_WRAPPER int pthread_detach(pthread_t thread) {
  note_close(TL_CALLER, thread);
  return TL_REAL(pthread_detach)(thread);
}

TL_WRAPPER int thrd_detach(thrd_t thread) {
  note_close(TL_CALLER, thread);
  return TL_REAL(thrd_detach)(thread);
}

TL_WRAPPER void pthread_exit(void *value) {
  note_close(TL_CALLER, pthread_self());
  TL_REAL(pthread_exit)(value);
  __builtin_unreachable();
}

TL_WRAPPER void thrd_exit(int value) {
  note_close(TL_CALLER, pthread_self());
  TL_REAL(thrd_exit)(value);
  __builtin_unreachable();
}

TL_WRAPPER int pthread_setname_np(pthread_t thread, const char *name) {
  int result = TL_REAL(pthread_setname_np)(thread, name);
  if (result == 0)
    tl_lifetime_name_thread(thread, name);
  return result;
}

static int note_affinity(int result, pthread_t thread, pid_t tid, const cpu_set_t *mask,
                         size_t size) {
  if (result == 0)
    tl_lifetime_note_affinity(thread, tid, mask, size);
  return result;
}

TL_WRAPPER int sched_setaffinity(pid_t tid, size_t size, const cpu_set_t *mask) {
  return note_affinity(TL_REAL(sched_setaffinity)(tid, size, mask), tid ? 0 : pthread_self(), tid,
                       mask, size);
}

TL_WRAPPER int pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *mask) {
  return note_affinity(TL_REAL(pthread_setaffinity_np)(thread, size, mask), thread, 0, mask, size);
}

#ifdef __x86_64__
/* Its version GLIBC_2.3.3 takes other arguments, and is left to libc. */
__asm__(".symver pthread_setaffinity_np, pthread_setaffinity_np@GLIBC_2.3.4");
#endif
