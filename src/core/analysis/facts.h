/* What a run's totals and findings are made of, added up in one pass over its events. */
#pragma once

#include "core/analysis/path-cursor.h"

typedef struct {
  bool is_lock;
  uint64_t waits;
  TlTime wait_time, impact;
  TlTime idling; /* of its impact and overhead, what left a processor idle */
  TlTime overhead;
  TlTime states[TL_N_STATES];                        /* of its impact */
  TlStackId signal_stack, wait_stack, blocked_stack; /* of its longest stretch of impact */
  TlTime longest;
  uint64_t retries, holds;
  TlTime held;
  TlTime longest_wait;
  TlStackId longest_wait_stack;
  uint32_t waiters; /* how many threads have waited for it */
  TlThreadId last_waiter;
} TlObjectFacts;

typedef struct {
  bool is_launcher;
  TlTime waited;          /* in all */
  TlTime on_path;         /* running */
  TlTime running, serial; /* of that, outside any lock's impact; and alone */
  TlTime awaited;         /* others' waits that its signals ended, apart from locks and joins */
  uint64_t signals;
  TlObjectId signalled;
} TlThreadFacts;

typedef struct {
  TlTime blocking, while_others_run;
  uint64_t count;
  TlStackId stack;
  TlObjectId object;
} TlSiteFacts;

typedef struct {
  const TlRun *run;
  TlObjectFacts *objects;
  TlThreadFacts *threads;
  TlSiteFacts *sites; /* by user frame */
  /* These are of the path. */
  TlTime blocking, unknown;
  TlTime starting; /* threads */
  TlTime all_busy; /* with no processor free */
  TlTime crowded;  /* with three times as many busy threads as processors */
} TlFacts;

TlFacts tl_facts_new(const TlRun *run);
void tl_facts_clear(TlFacts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFacts, tl_facts_clear)

/* One thread's waits must come together. */
void tl_facts_add_wait(TlFacts *facts, TlThreadId thread, const TlWait *wait);
void tl_facts_add_holds(TlFacts *facts, TlThreadId thread);
void tl_facts_add_pieces(TlFacts *facts, const TlPiece *pieces, size_t count);

/* Copies the totals into the run and its objects. */
void tl_facts_store_totals(const TlFacts *facts, TlRun *run);
