#include "collector/calls.h"

#include "collector/holds.h"
#include "collector/kernel.h"

/* No thread sleeps and wakes in less than a millisecond divided by this. */
#define SHORTEST_SLEEPS_IN_A_MS 256
/* Likewise, a longer call is asked about even if its descriptor should never block. */
#define LONG_CALLS_IN_A_MS 16

static long count_switches(void) {
  struct rusage usage = {0};
  if (!tl_process.confined)
    TL_KERNEL(getrusage, RUSAGE_THREAD, &usage);
  return 1 + usage.ru_nvcsw;
}

void tl_call_begin(TlCall *call, TlRawKind kind) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return;
  if (TL_UNLIKELY(!tl_self.switches))
    tl_self.switches = count_switches();
  tl_self.calls++;
  tl_self.ledger->call.site = call->caller->pc;
  tl_self.ledger->call.kind = (uint8_t)kind;
  tl_self.ledger->call.since = call->since = tl_process_now();
  tl_log_leave();
}

static __attribute__((noinline)) bool slept_in_slow_call(uint64_t length, int fd) {
  if (tl_process.confined)
    return length > tl_process.ticks_per_ms;
  if (length * LONG_CALLS_IN_A_MS < tl_process.ticks_per_ms && tl_channels_never_blocks(fd))
    return false;
  long before = tl_self.switches;
  tl_self.switches = count_switches();
  return tl_self.switches != before;
}

bool tl_call_blocked(TlCall *call, int fd) {
  if (!call->since || !tl_self.ledger)
    return false;
  tl_self.ledger->call.since = 0;
  if (tl_process_mode() == TL_RAW_STOPPED)
    return false;
  uint64_t length = tl_process_now() - call->since;
  return TL_UNLIKELY(length * SHORTEST_SLEEPS_IN_A_MS >= tl_process.ticks_per_ms) &&
         slept_in_slow_call(length, fd);
}

void tl_call_write(const TlCall *call, TlRawKind kind, int fd, TlRawOutcome outcome) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  TlRawEvent event = {.type = TL_RAW_BLOCKED,
                      .kind = (uint8_t)kind,
                      .stack = tl_stack_capture(call->caller),
                      .value = call->since,
                      .extra = outcome};
  if (fd >= 0)
    tl_channels_describe(fd, &event);
  tl_wait_write_cpu_time(call->since);
  event.time = tl_process_now();
  tl_log_write_payload(event, &call->mail, call->mail.time ? sizeof call->mail : 0, NULL, 0);
  tl_holds_write_held(event.time);
  tl_self.ledger->waits++;
  tl_log_leave();
}
