/* What recording costs a thread, in proportion to two things that the recorder timed on the same
 * machine. docs/performance.md sets the estimate that comes of these against the benchmark. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

typedef struct {
  TlTime event, frame, free_lock, call, system_call, sample;
  TlTime unrecorded_lock;
} TlCosts;

static inline TlCosts tl_costs_on(TlRawPace pace) {
  TlTime lock = pace.lock_ns;
  return (TlCosts){.event = 2 * lock,
                   .frame = (lock + 2) / 5,
                   .free_lock = (4 * lock + 4) / 9,
                   .call = 5 * lock / 2,
                   .system_call = pace.system_call_ns,
                   .sample = 1300 * lock,
                   .unrecorded_lock = lock};
}

static inline TlTime tl_costs_of(const TlCosts *costs, const TlRawEvent *event) {
  switch (event->type) {
  case TL_RAW_RELEASE: /* a sample stands for the holds that left no event */
    return costs->event + costs->free_lock * (TlTime)(uint16_t)event->extra;
  case TL_RAW_CPU_TIME:
  case TL_RAW_THREAD_END:
  case TL_RAW_EXIT:
    return costs->event + 2 * costs->system_call + costs->call * (TlTime)(uint32_t)event->extra;
  case TL_RAW_BLOCKED:
  case TL_RAW_AFFINITY:
    return costs->event + costs->system_call;
  default:
    return costs->event;
  }
}
