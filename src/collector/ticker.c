/* A timer on the thread's own processor time raises a signal, whose handler copies the registers
 * and the stack to the ledger. Three things keep the target from noticing:
 *
 * - The kernel raises such a signal on the way back to user code, so it interrupts no call.
 * - It is the one that glibc keeps for setuid(), which a program can neither block, wait for nor
 *   handle. glibc's own handler gets every one that is not ours.
 * - The handler has its own stack, which sigaltstack() does not show, and blocks all other signals.
 */
#include "collector/ticker.h"

#include "collector/kernel.h"
#include "collector/log.h"

#include <ucontext.h>

#define SETXID_SIGNAL 33
#define MOST_TICKERS 256
/* Handlers of the target's that ask for an alternate stack, and have none, run on it too. */
#define STACK_BYTES (1 << 20)
#define GUARD_BYTES 65536
#define HAS_RESTORER 0x04000000

typedef void Handler(int, siginfo_t *, void *);

typedef struct {
  Handler *handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
} Action;

typedef struct {
  _Atomic uint32_t image; /* that uses it: another's is free, as a fork copies no timers */
  int timer;
  char *stack;
} Ticker;

static Ticker tickers[MOST_TICKERS];
static Handler *_Atomic glibcs_handler;

#ifdef __x86_64__
/* Unwinders know a signal frame by these very bytes. */
void tl_ticker_return(void) __attribute__((visibility("hidden")));
__asm__(".text\n nop\n tl_ticker_return: movq $15, %rax\n syscall");

static TlRawRegisters registers_of(const mcontext_t *context) {
  return (TlRawRegisters){(uint64_t)context->gregs[REG_RIP], (uint64_t)context->gregs[REG_RSP],
                          (uint64_t)context->gregs[REG_RBP]};
}
#define RETURN HAS_RESTORER, tl_ticker_return
#else
static TlRawRegisters registers_of(const mcontext_t *context) {
  return (TlRawRegisters){context->pc, context->sp, context->regs[29]};
}
#define RETURN 0, NULL
#endif

static void on_signal(int number, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER && glibcs_handler)
    glibcs_handler(number, info, context);
  if (info->si_code != SI_TIMER || !tl_self.ledger || tl_process_mode() != TL_RAW_RECORDING)
    return;
  TlRawTick *tick = tl_raw_tick_of(tl_self.ledger);
  if (tick->periods == 0) {
    tick->time = tl_raw_monotonic_ns();
    tick->registers = registers_of(&((ucontext_t *)context)->uc_mcontext);
    uintptr_t from = tick->registers.sp;
    size_t known =
        from >= tl_self.stack_low && from < tl_self.stack_high ? tl_self.stack_high - from : 0;
    tick->size = (uint32_t)(known < sizeof tick->stack ? known : sizeof tick->stack);
    /* By words, since a sanitizer's memcpy() would object. */
    for (size_t i = 0; i < tick->size / sizeof(uint64_t); i++)
      tick->stack[i] = ((const volatile uint64_t *)from)[i];
  }
  tick->periods += 1 + (uint32_t)info->si_overrun;
}

/* glibc installs its handler when the process makes its first thread. */
static bool take_signal(void) {
  Action found = {0}, ours = {on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | RETURN, UINT64_MAX};
  if (glibcs_handler)
    return true;
  if (TL_KERNEL(rt_sigaction, SETXID_SIGNAL, NULL, &found, sizeof found.mask) != 0)
    return false;
  if (found.handler != on_signal && found.flags & SA_SIGINFO)
    glibcs_handler = found.handler;
  return found.handler == on_signal ||
         TL_KERNEL(rt_sigaction, SETXID_SIGNAL, &ours, NULL, sizeof ours.mask) == 0;
}

static Ticker *claim(void) {
  for (Ticker *ticker = tickers; ticker < tickers + MOST_TICKERS; ticker++) {
    uint32_t image = ticker->image;
    if (image == tl_self.image ||
        !atomic_compare_exchange_strong(&ticker->image, &image, tl_self.image))
      continue;
    ticker->timer = -1;
    long place = ticker->stack ? 0
                               : TL_KERNEL(mmap, NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (place > 0 &&
        TL_KERNEL(mprotect, place + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0)
      ticker->stack = (char *)place + GUARD_BYTES;
    return ticker->stack ? ticker : NULL;
  }
  return NULL;
}

static bool is_ours(const stack_t *stack) {
  const Ticker *ticker = tl_self.ticker;
  return ticker && stack->ss_sp == ticker->stack;
}

/* Unless the thread has one of its own. Few do, so setting it and asking are one call. */
static bool set_stack(stack_t wanted) {
  stack_t found = {0};
  long error = TL_KERNEL(sigaltstack, &wanted, &found);
  if (!error && !(found.ss_flags & SS_DISABLE) && !is_ours(&found))
    error = TL_KERNEL(sigaltstack, &found, NULL);
  return !error;
}

static bool provide_stack(void) {
  return set_stack((stack_t){.ss_sp = ((Ticker *)tl_self.ticker)->stack, .ss_size = STACK_BYTES});
}

void tl_ticker_start(void) {
  int64_t period = (int64_t)tl_process.header->tick_period;
  if (!period || tl_process.confined || !tl_self.ledger || !take_signal())
    return;
  /* The one thread of a forked copy keeps its stack. */
  Ticker *ticker = tl_self.ticker = tl_self.ticker ? tl_self.ticker : claim();
  if (!ticker)
    return;
  ticker->image = tl_self.image;
  ticker->timer = -1;
  tl_raw_tick_of(tl_self.ledger)->periods = 0;
  struct sigevent wanted = {.sigev_signo = SETXID_SIGNAL, .sigev_notify = SIGEV_THREAD_ID};
  wanted._sigev_un._tid = tl_self.ledger->tid;
  struct timespec every = {period / 1000000000, period % 1000000000};
  if (provide_stack() &&
      TL_KERNEL(timer_create, CLOCK_THREAD_CPUTIME_ID, &wanted, &ticker->timer) == 0)
    TL_KERNEL(timer_settime, ticker->timer, 0, (&(struct itimerspec){every, every}), NULL);
}

static void delete_timer(Ticker *ticker) {
  int timer = __atomic_exchange_n(&ticker->timer, -1, __ATOMIC_RELAXED);
  if (timer >= 0)
    TL_KERNEL(timer_delete, timer);
}

void tl_ticker_stop(void) {
  Ticker *ticker = tl_self.ticker;
  if (!ticker || tl_process.confined)
    return;
  delete_timer(ticker);
  if (!set_stack((stack_t){.ss_flags = SS_DISABLE}))
    return;
  tl_self.ticker = NULL;
  ticker->image = 0;
}

void tl_ticker_stop_all(void) {
  for (Ticker *ticker = tickers; ticker < tickers + MOST_TICKERS; ticker++)
    if (ticker->image && ticker->image == tl_self.image)
      delete_timer(ticker);
}

TL_WRAPPER int sigaltstack(const stack_t *wanted, stack_t *before) {
  bool disables = tl_self.ticker && wanted && wanted->ss_flags & SS_DISABLE;
  int result = TL_REAL(sigaltstack)(wanted, before);
  if (result == 0 && before && is_ours(before))
    *before = (stack_t){.ss_flags = SS_DISABLE};
  if (result == 0 && disables)
    provide_stack();
  return result;
}
