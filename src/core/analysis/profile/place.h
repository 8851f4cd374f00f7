/* Somewhere to look in the timeline. */
#pragma once

#include "core/model/events.h"

/* Without a thread, there is nowhere. */
typedef struct {
  TlThreadId thread;
  TlRange range;
} TlPlace;

static inline TlTime tl_place_length(TlPlace place) {
  return place.range.end - place.range.start;
}

static inline TlPlace tl_tally_longest(const TlTally *tally) {
  return (TlPlace){tally->longest_thread,
                   {tally->longest_start, tally->longest_start + tally->longest}};
}
