/* What recording costs a thread, in nanoseconds. docs/performance.md sets the estimate that comes
 * of these against the benchmark. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

#define TL_COST_OF_FRAME 2
#define TL_COST_OF_SAMPLE 15000

static inline TlTime tl_import_cost_of(const TlRawEvent *event) {
  enum {
    EVENT = 22,
    FREE_LOCK = 5,
    CALL = 32,
    SYSTEM_CALL = 250
  };
  switch (event->type) {
  case TL_RAW_RELEASE: /* a sample stands for the holds that left no event */
    return EVENT + FREE_LOCK * (TlTime)(uint16_t)event->extra;
  case TL_RAW_CPU_TIME:
  case TL_RAW_THREAD_END:
  case TL_RAW_EXIT:
    return EVENT + 2 * SYSTEM_CALL + CALL * (TlTime)(uint32_t)event->extra;
  case TL_RAW_BLOCKED:
    return EVENT + 2 * SYSTEM_CALL;
  case TL_RAW_AFFINITY:
    return EVENT + SYSTEM_CALL;
  default:
    return EVENT;
  }
}
