#include "collector/waits.h"

#include "collector/holds.h"
#include "collector/lifetime.h"

#include <errno.h>

_Atomic uint32_t tl_waiters[1 << TL_WAITERS_BITS];

void tl_wait_note(const TlCaller *caller, TlRawType type, TlObject object) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return;
  TlRawEvent event = tl_wait_event(type, object);
  event.stack = caller ? tl_stack_capture(caller) : 0;
  event.time = tl_process_now();
  tl_log_write(event);
  tl_log_leave();
}

/* Even a signal that nobody waits for is written, because replay may find that somebody would. */
void tl_wait_signal(const TlCaller *caller, TlObject object) {
  if (tl_self.enclosed & 1 && !tl_waiters_on(object.address))
    return;
  bool awaited = tl_waiters_on(object.address) || object.flags & TL_RAW_SHARED;
  tl_wait_note(awaited ? caller : NULL, TL_RAW_SIGNAL, object);
}

void tl_wait_write_cpu_time(uint64_t now) {
  if (now < tl_self.cpu_time_due)
    return;
  tl_self.cpu_time_due = now + tl_process.ticks_per_ms;
  tl_log_write((TlRawEvent){.type = TL_RAW_CPU_TIME,
                            .time = now,
                            .object = tl_lifetime_preemptions(),
                            .value = tl_lifetime_cpu_time(),
                            .extra = tl_self.calls});
  tl_self.calls = 0;
}

static void write_begin(TlWait *wait) {
  TlRawEvent event = tl_wait_event(TL_RAW_WAIT, wait->object);
  event.value = wait->value;
  event.stack = wait->stack ? wait->stack : tl_stack_capture(wait->caller);
  event.time = tl_process_now();
  tl_wait_write_cpu_time(event.time);
  tl_holds_write_held(event.time);
  tl_log_write(event);
  tl_self.ledger->waits++;
  tl_self.ledger->waiting = 1;
  tl_self.ledger->call.since = 0;
  tl_self.switches = 0;
  wait->written = true;
}

void tl_wait_begin(TlWait *wait) {
  if (wait->object.address && wait->object.kind != TL_RAW_THREAD)
    wait->waiter = tl_waiters_join(wait->object.address);
  wait->muted = tl_self.enclosed & 1;
  if (!wait->muted && tl_log_enter(TL_RAW_RECORDING)) {
    write_begin(wait);
    tl_log_leave();
  }
}

uint64_t tl_wait_end(TlWait *wait, TlRawOutcome outcome, uint64_t value) {
  tl_waiters_leave(wait->object.address, wait->waiter);
  if (wait->muted || !tl_log_enter(wait->written ? TL_RAW_PAUSED : TL_RAW_RECORDING))
    return 0;
  if (TL_UNLIKELY(!wait->written)) {
    wait->object.flags |= TL_RAW_LATE;
    write_begin(wait);
  }
  uint64_t now = tl_process_now();
  tl_log_write(
      (TlRawEvent){.type = TL_RAW_WAIT_END, .kind = (uint8_t)outcome, .time = now, .value = value});
  tl_self.ledger->waiting = 0;
  tl_log_leave();
  return now;
}

TlRawOutcome tl_wait_outcome(int error) {
  switch (error) {
  case 0:
  case EOWNERDEAD:
    return TL_RAW_DONE;
  case ETIMEDOUT:
    return TL_RAW_TIMED_OUT;
  case EINTR:
  case ENOTRECOVERABLE:
    return TL_RAW_INTERRUPTED;
  default:
    return TL_RAW_REFUSED;
  }
}
