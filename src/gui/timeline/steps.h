/* Where the keys that step through a run lead from the present selection. It needs no display. */
#pragma once

#include "gui/timeline/hit.h"

typedef enum {
  TL_STEP_WAIT,  /* along the focused lane */
  TL_STEP_PATH,  /* along the critical path */
  TL_STEP_CHAIN, /* backwards to the waker, forwards to the woken */
} TlStepKind;

/* The selection and the instant that a step leads to; nothing where the way ends. */
TlHit tl_steps_take(const TlScene *scene, TlStepKind kind, bool forwards);
