#include "collector/holds.h"

/* A call site's first holds are all timed, and then ever fewer, down to about one in 2^10. */
#define SAMPLES_AT_EACH_RATE 8
#define LOWEST_RATE 10
#define MOST_WRITTEN 8
#define LONG_HOLDS_IN_A_MS 64
#define BUSY_WAKES_IN_A_MS 50
#define WAKES_IN_A_SAMPLE 32

static uint32_t count_held(const TlRawLedger *ledger) {
  uint32_t count = ledger->n_held;
  return count < TL_RAW_MOST_HELD ? count : TL_RAW_MOST_HELD;
}

TL_INLINE TlRawHeld remove_held(TlRawLedger *ledger, uint32_t index, uint32_t count) {
  TlRawHeld held = ledger->held[index];
  for (; index + 1 < count; index++)
    ledger->held[index] = ledger->held[index + 1];
  ledger->n_held = count - 1;
  return held;
}

/* How many holds this one stands for, or 0 if it is no sample. The gap to the next sample varies,
 * so that it cannot fall in step with a program that goes round a number of locks. */
static uint32_t draw_sample(TlRawLedger *ledger, uintptr_t site, uint64_t *time) {
  __typeof__(ledger->sites[0]) *counts = &ledger->sites[tl_holds_site(site)];
  if (tl_process.times_all_holds)
    return 1;
  if (counts->until_sample > 0) {
    counts->until_sample--;
    return 0;
  }
  uint32_t rate = counts->samples / SAMPLES_AT_EACH_RATE;
  if (rate < LOWEST_RATE)
    counts->samples++;
  uint32_t usual = 1U << (rate < LOWEST_RATE ? rate : LOWEST_RATE);
  *time = *time ? *time : tl_process_now();
  uint32_t gap = usual / 2 + ((uint32_t)(*time * UINT64_C(0x9e3779b97f4a7c15) >> 40) & (usual - 1));
  counts->until_sample = (int16_t)gap;
  return gap + 1;
}

void tl_holds_take(TlObject lock, uintptr_t site, uint64_t time) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return;
  TlRawLedger *ledger = tl_self.ledger;
  uint32_t count = count_held(ledger);
  /* The oldest is most likely one that another thread has released. */
  if (count == TL_RAW_MOST_HELD)
    remove_held(ledger, 0, count--);

  uint32_t weight = draw_sample(ledger, site, &time);
  if (!time && (weight || tl_waiters_on(lock.address) || lock.flags & TL_RAW_SHARED))
    time = tl_process_now();
  ledger->held[count] =
      (TlRawHeld){(uintptr_t)lock.address, site, time, weight, lock.kind, lock.flags};
  ledger->n_held = count + 1;
  tl_log_leave();
}

TL_INLINE TlRawHeld forget(const volatile void *lock) {
  TlRawLedger *ledger = tl_self.ledger;
  uint32_t count = count_held(ledger);
  for (uint32_t index = count; index-- > 0;)
    if (ledger->held[index].lock == (uintptr_t)lock)
      return remove_held(ledger, index, count);
  return (TlRawHeld){0};
}

TL_INLINE TlRawEvent release_event(TlObject lock, TlRawHeld held) {
  lock.flags |= held.flags & TL_RAW_READER;
  if (tl_waiters_on(lock.address) & TL_WAITERS_ORDERED)
    lock.flags |= TL_RAW_ORDERED;
  TlRawEvent event = tl_wait_event(TL_RAW_RELEASE, lock);
  event.value = held.since;
  event.extra = tl_process.times_all_holds ? 0 : held.weight;
  return event;
}

TL_INLINE uint32_t write_release(const TlCaller *caller, TlObject lock, TlRawHeld held) {
  TlRawEvent event = release_event(lock, held);
  event.stack = caller ? tl_stack_capture(caller) : 0;
  event.time = tl_process_now();
  tl_log_write(event);
  return event.stack;
}

/* Finding the stack while a busy lock is still held would slow every thread that wants it. Any
 * other release is written first, since the thread that it wakes may end the process. */
static void begin_awaited_release(TlRelease *release, TlRawHeld held) {
  uint64_t now = tl_process_now();
  bool busy = (now - tl_self.last_wake) * BUSY_WAKES_IN_A_MS < tl_process.ticks_per_ms;
  tl_self.last_wake = now;
  release->event = release_event(release->lock, held);
  release->state = busy ? TL_RELEASE_PUT_OFF : TL_RELEASE_WRITTEN;
  release->event.stack = busy ? 0 : tl_stack_capture(release->caller);
  release->event.time = busy ? now : tl_process_now();
  if (!busy)
    tl_log_write(release->event);
}

void tl_holds_before_release(TlRelease *release) {
  TlObject lock = release->lock;
  release->state = TL_RELEASE_UNSEEN;
  release->awaited = false;
  if (!tl_log_enter(TL_RAW_RECORDING))
    return;
  TlRawHeld held = forget(lock.address);
  uint32_t waiters = tl_waiters_on(lock.address);
  release->awaited = waiters & ~TL_WAITERS_ORDERED || lock.flags & TL_RAW_SHARED;
  /* Timing a long hold costs next to nothing, and replay needs it even if nobody waited. */
  if (held.weight && !tl_process.times_all_holds &&
      (tl_process_now() - held.since) * LONG_HOLDS_IN_A_MS > tl_process.ticks_per_ms) {
    tl_self.ledger->sites[tl_holds_site(held.site)].until_sample = 0;
    held.weight = 1;
  }
  if (release->awaited) {
    begin_awaited_release(release, held);
  } else if (waiters) {
    /* A condition variable's mutex: by the stack, replay tells taking a job from other holds. */
    release->event = release_event(lock, held);
    release->event.time = tl_process_now();
    release->state = TL_RELEASE_PUT_OFF;
  } else if (held.since) {
    write_release(held.weight ? release->caller : NULL, lock, held);
    release->state = TL_RELEASE_WRITTEN;
  }
  tl_log_leave();
}

void tl_holds_after_release(TlRelease *release) {
  /* Replay needs what a release costs that has a waiter to wake. */
  uint64_t woke =
      release->awaited && ++tl_self.wakes % WAKES_IN_A_SAMPLE == 0 ? tl_process_now() : 0;
  if (release->state == TL_RELEASE_UNSEEN)
    tl_holds_released(release->caller, release->lock);
  if ((release->state != TL_RELEASE_PUT_OFF && !woke) || !tl_log_enter(TL_RAW_RECORDING))
    return;
  TlRawEvent *event = &release->event;
  if (release->state == TL_RELEASE_PUT_OFF) {
    event->stack = tl_stack_capture(release->caller);
    tl_log_write(*event);
  }
  if (woke)
    tl_log_write((TlRawEvent){TL_RAW_WOKE, .kind = event->kind, .time = woke,
                              .object = event->object, .value = event->time});
  tl_log_leave();
}

void tl_holds_released(const TlCaller *caller, TlObject lock) {
  if (tl_waiters_on(lock.address) && tl_log_enter(TL_RAW_RECORDING)) {
    write_release(caller, lock, (TlRawHeld){0});
    tl_log_leave();
  }
}

/* Always written: there is no moment after this release at which to look for a new waiter. */
uint32_t tl_holds_release_for_wait(const TlCaller *caller, TlObject lock) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return 0;
  lock.flags |= TL_RAW_IMPLIED;
  uint32_t stack = write_release(caller, lock, forget(lock.address));
  tl_log_leave();
  return stack;
}

void tl_holds_write_held(uint64_t time) {
  const TlRawLedger *ledger = tl_self.ledger;
  uint32_t count = tl_log_is_recording() ? count_held(ledger) : 0;
  for (uint32_t i = count > MOST_WRITTEN ? count - MOST_WRITTEN : 0; i < count; i++) {
    const TlRawHeld *held = &ledger->held[i];
    tl_log_write((TlRawEvent){.type = TL_RAW_HOLDING,
                              .kind = held->kind,
                              .flags = held->flags,
                              .time = time,
                              .object = held->lock,
                              .value = held->site});
  }
}
