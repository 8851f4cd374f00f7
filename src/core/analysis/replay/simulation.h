/* Plays a script on a number of processors, which the busy threads share evenly. */
#pragma once

#include "core/analysis/replay/change.h"

typedef enum {
  TL_LIMIT_PROCESSORS,
  TL_LIMIT_LOCK,   /* id is an object, which is held for most of the time */
  TL_LIMIT_THREAD, /* id is a thread, which is busy for most of it */
  TL_LIMIT_CHAIN,  /* of work that depends on other work */
} TlLimitKind;

typedef struct {
  TlTime elapsed;
  TlTime span_median, span_p99; /* -1 without spans */
  uint32_t cpus;
  TlLimitKind limit;
  uint32_t limit_id;
  uint64_t forced; /* waits that were cut short, since the new order left them without an end */
} TlSimulated;

/* changes (TlChange) may be NULL. O(acts x log threads). Any number of threads may play one script.
 */
TlSimulated tl_simulation_run(const TlScript *script, const GArray *changes,
                              GCancellable *cancellable);
