/* This process's link to the arena, and the blocks in it. */
#pragma once

#include "collector/raw-format.h"
#include "collector/real.h"

typedef struct {
  const _Atomic uint32_t *gate; /* the arena's, or one of our own that says stopped */
  uint8_t uses_counter;
  bool times_all_holds;
  /* The target has installed a seccomp filter, which may kill it for any call of ours. */
  bool confined;
  TlRawHeader *header;
  char *blocks;
  uint32_t n_blocks;
  uint64_t ticks_per_ms;
  /* Numbers this program in this process. The kernel zeroes it in any copy of the process. */
  _Atomic uint32_t *image;
  int32_t pid, parent_pid;
  uint64_t pid_namespace;
  char arena_setting[1024]; /* TL_ARENA_VARIABLE=path */
} TlProcess;

#pragma GCC visibility push(hidden)
extern TlProcess tl_process;

/* Maps the arena on the first call. False if there is none, or another thread is busy with that. */
bool tl_process_connect(void);
/* Gives a new image, or a forked copy, its number. False if it already has one. */
bool tl_process_begin_image(void);
void tl_process_disconnect(void);
/* Also works before libc has set up its own environment. */
const char *tl_process_getenv(const char *name);

/* Claims a block in this state, or returns NULL. Free blocks come with memory behind them. */
void *tl_process_claim_block(uint8_t state);
void tl_process_set_block_state(const void *block, uint8_t state);
#pragma GCC visibility pop

static inline uint32_t tl_process_gate(void) {
  return atomic_load_explicit(tl_process.gate, memory_order_relaxed);
}

static inline uint32_t tl_process_mode(void) {
  return tl_process_gate() & TL_RAW_MODE_MASK;
}

static inline uint64_t tl_process_now(void) {
  return tl_raw_ticks(tl_process.uses_counter);
}
