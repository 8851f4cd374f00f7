/* What may be different in a replay. */
#pragma once

#include "core/analysis/replay/script.h"

typedef enum {
  TL_CHANGE_REMOVE,        /* an object: nobody waits for it */
  TL_CHANGE_SPLIT,         /* a lock, into amount that are used evenly */
  TL_CHANGE_SHORTEN,       /* what is done under a lock, amount times */
  TL_CHANGE_BALANCE,       /* a region or barrier: each thread has the mean of the work */
  TL_CHANGE_FASTER,        /* a function and its callees, amount times */
  TL_CHANGE_FASTER_THREAD, /* all that one does */
  TL_CHANGE_CPUS,
} TlChangeKind;

typedef struct {
  TlChangeKind kind;
  uint32_t id; /* of the object or thread */
  const char *function;
  double amount;
} TlChange;

/* Whether a kind of change to an object makes sense for this type. */
bool tl_change_applies(TlChangeKind kind, TlObjectType type);

/* By thread, NULL or a factor for the work and the pause of each act. Free it with the next. */
float **tl_change_pace(const TlScript *script, const GArray *changes);
void tl_change_pace_free(const TlScript *script, float **pace);

/* Whether a stack has a function of this name, with or without its scopes. */
bool tl_change_stack_calls(const TlRun *run, TlStackId stack, const char *function);
