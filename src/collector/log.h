/* The calling thread's stream of events.
 *
 * Events are written between tl_log_enter() and tl_log_leave(), which never span a call that can
 * block. A signal handler that interrupts the writing has its own events dropped, and counted.
 */
#pragma once

#include "collector/process.h"

#include <string.h>

/* The state of a wrapper's caller at the call. */
typedef struct {
  uintptr_t pc, sp, fp;
  const char *called;
} TlCaller;

typedef struct {
  /* The gate's value while the thread records; anything else sends a wrapper down its slow path. */
  uint32_t gate;
  uint32_t number; /* 0 until it has started; kept after it has ended */
  TlRawLedger *ledger;
  TlRawChunk *chunk;
  uint32_t used; /* of chunk; all of it when there is none */
  uint32_t image;
  uint32_t forked_by;
  uintptr_t busy; /* the frame that is writing, or 0 */
  uintptr_t stack_low, stack_high;
  TlCaller root; /* the caller of its routine, if it was made by a wrapper */
  uint64_t cpu_time_due;
  uint64_t routine;
  void *once; /* the one-time initialisation that it is entering */
  int exit_rounds;
  uint32_t wakes; /* releases that had a waiter */
  uint32_t calls; /* that were watched, since its processor time was last written */
  uint32_t modes_trusted;
  uint64_t last_wake;
  /* Bit 0: it is in a runtime's wait, whose inner waits are not to count again. A task that runs
   * within that wait shifts it up. */
  uint64_t enclosed;
  const void *openmp; /* the runtime whose team it is in */
  void *ticker;
  long switches; /* 1 + how often it has blocked, or 0 if that has to be asked again */
} TlSelf;

#pragma GCC visibility push(hidden)
extern _Thread_local TlSelf tl_self __attribute__((tls_model("initial-exec")));

/* The slow path of tl_log_enter(). */
bool tl_log_prepare(uint32_t mode, uintptr_t frame);

/* Room for an event of this many bytes, or NULL if it must be dropped. */
void *tl_log_reserve_slowly(size_t size);
/* Writes an event with a payload in two parts. */
bool tl_log_write_payload(TlRawEvent event, const void *first, size_t first_size,
                          const void *second, size_t second_size);
/* Enters, writes an event with the time and the caller's stack, and leaves. */
void tl_log_note(uint32_t mode, const TlCaller *caller, TlRawEvent event);

/* A stream for a thread that is about to start, or NULL. */
TlRawLedger *tl_log_claim_stream(void);
/* Makes it the calling thread's, and writes that the thread starts, or goes on. */
void tl_log_adopt_stream(TlRawLedger *ledger);
/* Writes the blocking call that the stream's thread was cancelled or killed in, if there is one. */
void tl_log_write_unfinished_call(void);
/* Leaves the stream to another thread. This one records no more, unless it adopts another. */
void tl_log_release_stream(void);
#pragma GCC visibility pop

static inline bool tl_log_is_recording(void) {
  return tl_process_gate() == tl_self.gate;
}

/* Starts the thread, and before it the process, if need be. With TL_RAW_RECORDING it fails during a
 * pause; with TL_RAW_PAUSED only when stopped. */
TL_INLINE bool tl_log_enter(uint32_t mode) {
  uintptr_t frame = (uintptr_t)__builtin_dwarf_cfa();
  if (TL_UNLIKELY(!tl_log_is_recording() || tl_self.busy || tl_self.image != *tl_process.image) &&
      !tl_log_prepare(mode, frame))
    return false;
  tl_self.busy = frame;
  atomic_signal_fence(memory_order_seq_cst);
  return true;
}

static inline void tl_log_leave(void) {
  atomic_signal_fence(memory_order_seq_cst);
  tl_self.busy = 0;
}

static inline size_t tl_log_round_size(size_t size) {
  return (size + 15) & ~(size_t)15;
}

static inline void *tl_log_reserve(size_t size) {
  if (TL_UNLIKELY(tl_self.used + size > TL_RAW_BLOCK_SIZE))
    return tl_log_reserve_slowly(size);
  return (char *)tl_self.chunk + tl_self.used;
}

static inline void tl_log_commit(TlRawEvent *event, size_t size) {
  event->size = (uint8_t)(size / 16);
  tl_self.used += (uint32_t)size;
  atomic_store_explicit(&tl_self.chunk->used, tl_self.used, memory_order_release);
}

TL_INLINE void tl_log_write(TlRawEvent event) {
  size_t size = event.extra ? 48 : (event.object | event.value) ? 32 : 16;
  TlRawEvent *place = tl_log_reserve(48);
  if (TL_LIKELY(place)) {
    *place = event;
    tl_log_commit(place, size);
  }
}
