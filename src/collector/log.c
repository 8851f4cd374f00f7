#include "collector/log.h"

#include "collector/lifetime.h"
#include "collector/stack.h"

_Thread_local TlSelf tl_self;

static void write_start(void) {
  clockid_t clock = 0;
  pthread_getcpuclockid(pthread_self(), &clock);
  int32_t tid = ~(clock >> 3); /* the kernel's encoding, which spares a system call */
  if (!tl_process.pid)
    tl_process.pid = tid;
  tl_self.ledger->pid = tl_process.pid;
  tl_self.ledger->tid = tid;

  TlRawThread thread = {.routine = tl_self.routine,
                        .pid_namespace = tl_process.pid_namespace,
                        .pid = tl_process.pid,
                        .tid = tid,
                        .parent_pid = tl_process.parent_pid,
                        .forked_by = tl_self.forked_by};
  tl_log_write_payload((TlRawEvent){.type = TL_RAW_THREAD_START,
                                    .time = tl_process_now(),
                                    .object = pthread_self(),
                                    .value = tl_self.number,
                                    .extra = tl_self.image},
                       &thread, sizeof thread, NULL, 0);
}

static void count_loss(void) {
  atomic_fetch_add_explicit(&tl_process.header->lost, 1, memory_order_relaxed);
}

void *tl_log_reserve_slowly(size_t size) {
  TlRawLedger *ledger = tl_self.ledger;
  if (tl_self.chunk) {
    ledger->chunk = 0;
    tl_process_set_block_state(tl_self.chunk, TL_RAW_BLOCK_FULL_CHUNK);
  }
  /* Looking through a full arena takes microseconds, so it is not done for every event. */
  tl_self.chunk = ledger->lost % 256 ? NULL : tl_process_claim_block(TL_RAW_BLOCK_FREE);
  tl_self.used = tl_self.chunk ? sizeof(TlRawChunk) : TL_RAW_BLOCK_SIZE;
  if (!tl_self.chunk) {
    ledger->lost++;
    count_loss();
    return NULL;
  }

  *tl_self.chunk =
      (TlRawChunk){TL_RAW_CHUNK_MAGIC, ledger->stream, ledger->sequence++, tl_self.used};
  ledger->chunk = 1 + (uint32_t)(((char *)tl_self.chunk - tl_process.blocks) / TL_RAW_BLOCK_SIZE);
  tl_process_set_block_state(tl_self.chunk, TL_RAW_BLOCK_OPEN_CHUNK);
  if (ledger->lost) {
    write_start(); /* which may be among what was lost */
    tl_log_write(
        (TlRawEvent){.type = TL_RAW_LOST, .time = tl_process_now(), .value = ledger->lost});
    ledger->lost = 0;
  }
  return (char *)tl_self.chunk + tl_self.used;
}

bool tl_log_write_payload(TlRawEvent event, const void *first, size_t first_size,
                          const void *second, size_t second_size) {
  size_t size = tl_log_round_size(sizeof event + first_size + second_size);
  TlRawEvent *place = size <= TL_RAW_MOST_BYTES ? tl_log_reserve(size) : NULL;
  if (!place)
    return false;
  memset((char *)place + size - 16, 0, 16);
  *place = event;
  memcpy(place + 1, first, first_size);
  if (second_size)
    memcpy((char *)(place + 1) + first_size, second, second_size);
  tl_log_commit(place, size);
  return true;
}

void tl_log_note(uint32_t mode, const TlCaller *caller, TlRawEvent event) {
  if (!tl_log_enter(mode))
    return;
  event.stack = caller ? tl_stack_capture(caller) : 0;
  event.time = tl_process_now();
  tl_log_write(event);
  tl_log_leave();
}

TlRawLedger *tl_log_claim_stream(void) {
  TlRawLedger *ledger = tl_process_claim_block(TL_RAW_BLOCK_IDLE_LEDGER);
  if (!ledger) {
    if (!(ledger = tl_process_claim_block(TL_RAW_BLOCK_FREE))) {
      tl_process.header->unrecorded_threads++;
      return NULL;
    }
    memset(ledger, 0, offsetof(TlRawLedger, sites));
    ledger->stream = ++tl_process.header->streams;
  }
  ledger->pid = tl_process.pid;
  ledger->tid = 0;
  ledger->pid_namespace = tl_process.pid_namespace;
  tl_process_set_block_state(ledger, TL_RAW_BLOCK_LEDGER);
  return ledger;
}

void tl_log_write_unfinished_call(void) {
  if (tl_self.ledger->call.since)
    tl_log_write(tl_raw_unfinished_call(tl_self.ledger));
  tl_self.ledger->call.since = 0;
}

void tl_log_adopt_stream(TlRawLedger *ledger) {
  tl_self.busy = (uintptr_t)__builtin_frame_address(0);
  atomic_signal_fence(memory_order_seq_cst);
  tl_self.ledger = ledger;
  tl_self.image = *tl_process.image;
  tl_self.chunk = NULL;
  tl_self.used = TL_RAW_BLOCK_SIZE;
  if (ledger->chunk > 0 && ledger->chunk <= tl_process.n_blocks) {
    tl_self.chunk =
        (TlRawChunk *)(tl_process.blocks + (ledger->chunk - 1) * (size_t)TL_RAW_BLOCK_SIZE);
    tl_self.used = tl_self.chunk->used;
  }
  tl_log_write_unfinished_call();
  ledger->n_held = ledger->waiting = 0;
  memset(ledger->sites, 0, sizeof ledger->sites);
  write_start();
  tl_log_leave();
}

void tl_log_release_stream(void) {
  TlRawLedger *ledger = tl_self.ledger;
  tl_self.gate = 0;
  tl_self.ledger = NULL;
  atomic_signal_fence(memory_order_seq_cst);
  tl_process_set_block_state(ledger, TL_RAW_BLOCK_IDLE_LEDGER);
}

/* A handler that jumped out of the collector leaves a mark at or below the frames that follow. */
static bool interrupts_writing(uintptr_t frame) {
  return frame < tl_self.busy || frame < tl_self.stack_low || frame >= tl_self.stack_high;
}

bool tl_log_prepare(uint32_t mode, uintptr_t frame) {
  if (!tl_process_connect() || tl_process_mode() == TL_RAW_STOPPED)
    return false;
  if (tl_self.busy && interrupts_writing(frame)) {
    count_loss();
    return false;
  }
  if (!tl_self.number || tl_self.image != *tl_process.image)
    tl_lifetime_begin();
  if (!tl_self.ledger)
    return false;

  uint32_t gate = tl_process_gate();
  if ((gate & TL_RAW_MODE_MASK) == TL_RAW_RECORDING && tl_self.gate != gate) {
    tl_self.ledger->n_held = 0; /* what it released during the pause went unseen */
    tl_self.gate = gate;
  }
  return (gate & TL_RAW_MODE_MASK) <= mode;
}
