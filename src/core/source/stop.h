/* The places in the code at which a source view stops: the steps of a transition, or of the life
 * of a thread or an object. */
#pragma once

#include "core/model/run.h"

typedef struct {
  const char *title; /* translated, as is the next */
  const char *about; /* what happens here, or without a frame, why there is nothing to show */
  TlThreadId thread; /* who does it, if known */
  TlStackId stack;
  TlFrameId frame; /* the one to show first */
} TlStop;

typedef struct {
  TlObjectId object;         /* 0 for the creation of a thread */
  TlStop took_over, signal;  /* the signalling side */
  TlStop receive, passed_on; /* the receiving side */
  TlWait wait;               /* the receiver's, or zeroes */
} TlTransition;

#define TL_LIFE_STOPS 3

typedef struct {
  TlStop stops[TL_LIFE_STOPS]; /* one that does not apply has no title */
} TlLife;

TlLife tl_life_of_thread(const TlRun *run, TlThreadId id);
TlLife tl_life_of_object(const TlRun *run, TlObjectId id);
TlStop tl_stop_at(const TlRun *run, TlThreadId thread, TlStackId stack);

/* For a wait with a waker, and for an impact or overhead segment of path. Both look a bounded way
 * along path, so they are quick enough for any thread. */
TlTransition tl_transition_of_wait(const TlRun *run, const TlStream *path, TlThreadId thread,
                                   const TlWait *wait);
TlTransition tl_transition_of_segment(const TlRun *run, const TlStream *path,
                                      const TlSegment *segment);
