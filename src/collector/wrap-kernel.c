/* The general doors to the kernel, through which a target waits on futexes, names its threads and
 * limits what it, and so the collector, may do. */
#include "collector/kernel.h"
#include "collector/lifetime.h"
#include "collector/ticker.h"
#include "collector/waits.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <stdarg.h>

static void give_up(void) {
  tl_ticker_stop_all();
  tl_log_note(TL_RAW_PAUSED, NULL, (TlRawEvent){.type = TL_RAW_GIVE_UP});
  tl_process_disconnect();
}

/* Strict mode also forbids reading the processor's clock. */
static void confine(bool strictly) {
  if (tl_log_enter(TL_RAW_PAUSED))
    tl_log_leave();
  if (strictly)
    give_up();
  tl_ticker_stop_all();
  tl_process.confined = true;
}

/* Without a filter, the call only asks whether the kernel supports them. */
static void before_prctl(long option, long value, long filter) {
  if (option == PR_SET_SECCOMP && (value == SECCOMP_MODE_STRICT || filter))
    confine(value == SECCOMP_MODE_STRICT);
  else if (option == PR_SET_TSC && value == PR_TSC_SIGSEGV)
    give_up();
}

#define READ_ARGUMENTS(arguments, last)                                                            \
  do {                                                                                             \
    va_list list;                                                                                  \
    va_start(list, last);                                                                          \
    for (size_t i = 0; i < sizeof(arguments) / sizeof *(arguments); i++)                           \
      (arguments)[i] = va_arg(list, long);                                                         \
    va_end(list);                                                                                  \
  } while (0)

TL_WRAPPER int prctl(int option, ...) {
  long a[4];
  READ_ARGUMENTS(a, option);
  before_prctl(option, a[0], a[1]);
  int result = TL_REAL(prctl)(option, a[0], a[1], a[2], a[3]);
  if (option == PR_SET_NAME && result == 0)
    tl_lifetime_name_thread(pthread_self(), (const char *)a[0]);
  return result;
}

static long futex(const TlCaller *caller, const long *a) {
  int command = (int)a[1] & FUTEX_CMD_MASK;
  bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
  bool wakes = command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
  TlWait wait = {.caller = caller, .object = {(void *)a[0], TL_RAW_FUTEX}};
  if (waits) {
    tl_wait_begin(&wait);
  } else if (wakes || command == FUTEX_REQUEUE || command == FUTEX_CMP_REQUEUE) {
    wait.object.flags = wakes && (int)a[2] == 1 ? 0 : TL_RAW_BROADCAST;
    tl_wait_signal(caller, wait.object);
  }
  long result = TL_REAL(syscall)(SYS_futex, a[0], a[1], a[2], a[3], a[4], a[5]);
  if (waits)
    tl_wait_end(&wait, tl_wait_outcome(result < 0 ? errno : 0), 0);
  return result;
}

TL_WRAPPER long syscall(long number, ...) {
  long a[6];
  READ_ARGUMENTS(a, number);
  if (number == SYS_futex)
    return futex(TL_CALLER, a);
  if (number == SYS_prctl)
    before_prctl((int)a[0], a[1], a[2]);
  else if (number == SYS_seccomp && (int)a[0] == SECCOMP_SET_MODE_STRICT && !(int)a[1])
    confine(true);
  else if (number == SYS_seccomp && (int)a[0] == SECCOMP_SET_MODE_FILTER && a[2])
    confine(false);
  return TL_REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
