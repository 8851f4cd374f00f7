/* A run as what each thread has to do: work, and between work the steps that tie it to others.
 *
 * Locks, semaphores and barriers are played again by their own rules, so threads may meet in
 * another order. Any other wait is for the very signal that ended it, and a condition variable's
 * mutex keeps its recorded order: that is how a consumer that never waited still depends on its
 * producer. A pool's jobs keep their order too, but each goes to the first of its threads to be
 * free.
 */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

typedef enum {
  TL_ACT_NOTHING,
  TL_ACT_PAUSE,   /* for delay */
  TL_ACT_IDLE,    /* until the recorded time, when work came from outside */
  TL_ACT_SIGNAL,  /* event number */
  TL_ACT_AWAIT,   /* event number; if that has not come, until delay after it has */
  TL_ACT_ACQUIRE, /* number is 1 for a reader; delay likewise */
  TL_ACT_RELEASE, /* delay is the part of the work around it that went on waking waiters */
  TL_ACT_OWN,     /* a hold begins whose place in line an await has settled */
  TL_ACT_DISOWN,
  TL_ACT_POST,
  TL_ACT_TAKE,
  TL_ACT_MEET,  /* number threads in all */
  TL_ACT_ENTER, /* a parallel region */
  TL_ACT_BEGIN_SPAN,
  TL_ACT_END_SPAN,
} TlActKind;

typedef struct {
  TlTime time; /* as recorded */
  float work;  /* nanoseconds on a processor, before the act */
  float delay;
  TlObjectId object;
  uint32_t number;
  TlStackId stack;
  uint8_t kind; /* TlActKind */
  bool begins_job, is_last;
} TlAct;

/* The acts of one thread of a pool, from this one to the next that begins a job. */
typedef struct {
  TlTime time;
  TlThreadId thread;
  uint32_t act;
} TlJob;

typedef struct {
  TlRun *run;
  GArray **acts; /* TlAct, by thread */
  uint32_t n_events;
  int64_t *units;    /* by object: what a semaphore begins with */
  TlTime *held;      /* by object: an estimate of all its exclusive holds */
  float wake_time;   /* the usual, from a signal to running */
  TlObjectId span;   /* the kind of span whose lengths a replay gives, or 0 */
  GPtrArray *pools;  /* for each, a GArray of TlJob in order */
  uint32_t *pool_of; /* by thread */
} TlScript;

/* About how many bytes a run's script takes. */
uint64_t tl_script_size(const TlRun *run);
/* NULL if cancelled. */
TlScript *tl_script_new(TlRun *run, TlObjectId span, GCancellable *cancellable);
void tl_script_free(TlScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScript, tl_script_free)

/* 1 for an act that takes a lock, and -1 for one that lets go. */
static inline int tl_act_holds(const TlAct *act) {
  return (act->kind == TL_ACT_OWN || act->kind == TL_ACT_ACQUIRE) -
         (act->kind == TL_ACT_DISOWN || act->kind == TL_ACT_RELEASE);
}

/* Acts with the same key are taken to follow the same kind of work. */
static inline uint64_t tl_act_key(const TlAct *act) {
  return (uint64_t)(act->stack ? act->stack : ~act->object) << 8 | act->kind;
}
