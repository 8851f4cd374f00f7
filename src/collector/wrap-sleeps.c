/* Calls that block until a time or a signal. */
#include "collector/waits.h"

#include <errno.h>

/* error is an expression of result. A sleep that runs its length has timed out. */
#define SLEEP(Type, call, error)                                                                   \
  do {                                                                                             \
    TlWait wait = {.caller = TL_CALLER};                                                           \
    tl_wait_begin(&wait);                                                                          \
    Type result = (call);                                                                          \
    tl_wait_end(&wait, tl_wait_outcome(result == 0 ? ETIMEDOUT : (error)), 0);                     \
    return result;                                                                                 \
  } while (0)

TL_WRAPPER int nanosleep(const struct timespec *length, struct timespec *left) {
  SLEEP(int, TL_REAL(nanosleep)(length, left), errno);
}

TL_WRAPPER int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                               struct timespec *left) {
  SLEEP(int, TL_REAL(clock_nanosleep)(clock, flags, time, left), result);
}

TL_WRAPPER int usleep(useconds_t microseconds) {
  SLEEP(int, TL_REAL(usleep)(microseconds), errno);
}

TL_WRAPPER unsigned sleep(unsigned seconds) {
  SLEEP(unsigned, TL_REAL(sleep)(seconds), EINTR);
}

TL_WRAPPER int thrd_sleep(const struct timespec *length, struct timespec *left) {
  SLEEP(int, TL_REAL(thrd_sleep)(length, left), result == -1 ? EINTR : EINVAL);
}

TL_WRAPPER int pause(void) {
  SLEEP(int, TL_REAL(pause)(), errno);
}

/* This is how shells wait for their jobs, so a child that ends meanwhile is the waker. */
TL_WRAPPER int sigsuspend(const sigset_t *mask) {
  TlWait wait = {.caller = TL_CALLER, .object.kind = TL_RAW_PROCESS};
  tl_wait_begin(&wait);
  int result = TL_REAL(sigsuspend)(mask);
  tl_wait_end(&wait, tl_wait_outcome(errno), 0);
  return result;
}
