/* The fixed vocabulary of docs/terms.md. The numbers are stored in results: only append.
 *
 * Each term has a keyword, the same in every locale, for SQL, JSON, CSV and options, and a
 * translated label for people. Both accept any number and call one that they do not know unknown.
 */
#pragma once

#include "core/model/units.h"

typedef enum {
  TL_CATEGORY_CRUISE,
  TL_CATEGORY_IMPACT,
  TL_CATEGORY_BLOCKING,
  TL_CATEGORY_OVERHEAD,
  TL_N_CATEGORIES,
} TlCategory;

typedef enum {
  TL_STATE_RUNNING,
  TL_STATE_READY,
  TL_STATE_SPINNING,
  TL_STATE_BLOCKED,
  TL_STATE_UNKNOWN,
  TL_N_STATES,
} TlState;

typedef enum {
  TL_CLASS_IDLE,
  TL_CLASS_SERIAL,
  TL_CLASS_UNDER_SUBSCRIBED,
  TL_CLASS_PARALLEL,
  TL_CLASS_OVER_SUBSCRIBED,
  TL_N_CLASSES,
} TlConcurrencyClass;

typedef enum {
  TL_OBJECT_UNKNOWN,
  TL_OBJECT_MUTEX,
  TL_OBJECT_RWLOCK,
  TL_OBJECT_SPINLOCK,
  TL_OBJECT_CONDITION,
  TL_OBJECT_SEMAPHORE,
  TL_OBJECT_BARRIER,
  TL_OBJECT_ONCE,
  TL_OBJECT_THREAD,
  TL_OBJECT_PROCESS,
  TL_OBJECT_FUTEX,
  TL_OBJECT_ATOMIC,
  TL_OBJECT_LATCH,
  TL_OBJECT_FUTURE,
  TL_OBJECT_CHANNEL,
  TL_OBJECT_PARKING,
  TL_OBJECT_TASK_POOL,
  TL_OBJECT_ANNOTATED,
  TL_OBJECT_FILE,
  TL_OBJECT_PIPE,
  TL_OBJECT_EVENT_FD,
  TL_OBJECT_SOCKET,
  TL_OBJECT_POLL,
  TL_OBJECT_QUEUE,
  TL_OBJECT_SIGNAL,
  TL_OBJECT_IO, /* of a kind that is not known */
  TL_OBJECT_CRITICAL,
  TL_OBJECT_OPENMP_LOCK,
  TL_OBJECT_ORDERED,
  TL_OBJECT_OPENMP_BARRIER,
  TL_OBJECT_TASK_WAIT,
  TL_OBJECT_REGION,
  TL_OBJECT_OPENMP_POOL,
  TL_OBJECT_COLLECTIVE, /* from here to TL_OBJECT_FINALISATION, waits between ranks */
  TL_OBJECT_MESSAGE,
  TL_OBJECT_SYNC_ALL,
  TL_OBJECT_SYNC_IMAGES,
  TL_OBJECT_COARRAY_LOCK,
  TL_OBJECT_COARRAY_EVENT,
  TL_OBJECT_START_UP,
  TL_OBJECT_FINALISATION,
  TL_OBJECT_TASK,
  TL_OBJECT_FRAME,
  TL_N_OBJECT_TYPES,
} TlObjectType;

/* How a wait ended. Only TL_OUTCOME_SIGNALLED can have a waker, and lacks one if it was not seen.
 */
typedef enum {
  TL_OUTCOME_SIGNALLED,
  TL_OUTCOME_TIMED_OUT, /* also a sleep that ran its length */
  TL_OUTCOME_INTERRUPTED,
  TL_OUTCOME_UNFINISHED, /* still waiting when its thread or the run ended */
  TL_N_OUTCOMES,
} TlOutcome;

typedef enum {
  TL_LEVEL_MODULES,
  TL_LEVEL_API,
  TL_LEVEL_ALL,
  TL_N_LEVELS,
} TlLevel;

typedef enum {
  TL_SYMBOLS_MISSING, /* the file is gone, unreadable, or not the one that ran */
  TL_SYMBOLS_EXPORTS, /* stripped: exported names only */
  TL_SYMBOLS_NAMES,   /* function and variable names, but no lines */
  TL_SYMBOLS_LINES,
  TL_N_SYMBOL_STATUSES,
} TlSymbolStatus;

typedef enum {
  TL_SEVERITY_INFO,
  TL_SEVERITY_WARNING,
  TL_SEVERITY_ERROR,
  TL_N_SEVERITIES,
} TlSeverity;

typedef enum {
  TL_TERMS_CATEGORY,
  TL_TERMS_STATE,
  TL_TERMS_CLASS,
  TL_TERMS_OBJECT_TYPE,
  TL_TERMS_OUTCOME,
  TL_TERMS_LEVEL,
  TL_TERMS_SYMBOLS,
  TL_TERMS_SEVERITY,
} TlTerms;

typedef struct {
  const char *keyword;
  const char *label;
} TlTerm;

const char *tl_term_keyword(TlTerms terms, unsigned value);
const char *tl_term_label(TlTerms terms, unsigned value);
/* Finds a keyword, in any letter case. */
bool tl_term_parse(TlTerms terms, const char *keyword, unsigned *value);

static inline TlConcurrencyClass tl_concurrency_class(uint32_t threads, uint32_t cpus) {
  if (threads == 0)
    return TL_CLASS_IDLE;
  if (threads == cpus)
    return TL_CLASS_PARALLEL;
  if (threads > cpus)
    return TL_CLASS_OVER_SUBSCRIBED;
  return threads == 1 ? TL_CLASS_SERIAL : TL_CLASS_UNDER_SUBSCRIBED;
}

/* The name of the condition variables behind CPython's interpreter lock. */
#define TL_PYTHON_GIL "Python GIL"

typedef enum {
  TL_ROLE_EVENT,
  TL_ROLE_LOCK,
  TL_ROLE_IO,
  TL_ROLE_ENDING,
} TlObjectRole;

typedef struct {
  TlTerm term;
  TlObjectRole role;
} TlObjectTypeFacts;

extern const TlObjectTypeFacts tl_object_types[TL_N_OBJECT_TYPES];

static inline TlObjectRole tl_object_type_role(TlObjectType type) {
  return (unsigned)type < TL_N_OBJECT_TYPES ? tl_object_types[type].role : TL_ROLE_EVENT;
}

/* A lock has holders, and takes the impact of any thread that the path crosses to meanwhile. */
static inline bool tl_object_type_is_lock(TlObjectType type) {
  return tl_object_type_role(type) == TL_ROLE_LOCK;
}
/* Files, sockets and the like: most waits on them are for the world outside the run. */
static inline bool tl_object_type_is_io(TlObjectType type) {
  return tl_object_type_role(type) == TL_ROLE_IO;
}
static inline bool tl_object_type_is_between_ranks(TlObjectType type) {
  return type >= TL_OBJECT_COLLECTIVE && type <= TL_OBJECT_FINALISATION;
}
/* False for the end of a thread, process or region, and for a runtime's idle threads: keeping
 * those waiting is not impact. */
static inline bool tl_object_type_takes_impact(TlObjectType type) {
  return tl_object_type_role(type) != TL_ROLE_ENDING;
}
/* Whether one thread may hand work to another through it: not a lock, barrier or ending. */
static inline bool tl_object_type_passes_work(TlObjectType type) {
  return !tl_object_type_is_lock(type) && tl_object_type_takes_impact(type) &&
         type != TL_OBJECT_BARRIER && type < TL_OBJECT_CRITICAL;
}
