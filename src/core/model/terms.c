#include "config.h"

#include "core/model/terms.h"

#include <glib/gi18n.h>

typedef struct {
  const char *keyword;
  const char *label;
} Term;

static const Term unknown = {"unknown", N_("Unknown")};

static const Term categories[TL_N_CATEGORIES] = {
    {"cruise", N_("Cruise")},
    {"impact", N_("Impact")},
    {"blocking", N_("Blocking")},
    {"overhead", N_("Overhead")},
};

static const Term states[TL_N_STATES] = {
    {"running", N_("Running")}, {"ready", N_("Ready")},     {"spinning", N_("Spinning")},
    {"blocked", N_("Blocked")}, {"unknown", N_("Unknown")},
};

static const Term classes[TL_N_CLASSES] = {
    {"idle", N_("Idle")},
    {"serial", N_("Serial")},
    {"under-subscribed", N_("Under-subscribed")},
    {"parallel", N_("Parallel")},
    {"over-subscribed", N_("Over-subscribed")},
};

static const struct {
  Term term;
  enum {
    EVENT,
    LOCK,
    IO,
    ENDING
  } role;
} object_types[TL_N_OBJECT_TYPES] = {
    [TL_OBJECT_UNKNOWN] = {{"unknown", N_("Unknown")}, EVENT},
    [TL_OBJECT_MUTEX] = {{"mutex", N_("Mutex")}, LOCK},
    [TL_OBJECT_RWLOCK] = {{"rwlock", N_("Read-write lock")}, LOCK},
    [TL_OBJECT_SPINLOCK] = {{"spinlock", N_("Spinlock")}, LOCK},
    [TL_OBJECT_CONDITION] = {{"condition variable", N_("Condition variable")}, EVENT},
    [TL_OBJECT_SEMAPHORE] = {{"semaphore", N_("Semaphore")}, EVENT},
    [TL_OBJECT_BARRIER] = {{"barrier", N_("Barrier")}, EVENT},
    [TL_OBJECT_ONCE] = {{"once", N_("One-time initialization")}, EVENT},
    [TL_OBJECT_THREAD] = {{"thread", N_("Thread")}, ENDING},
    [TL_OBJECT_PROCESS] = {{"process", N_("Process")}, ENDING},
    [TL_OBJECT_FUTEX] = {{"futex", N_("Futex")}, EVENT},
    [TL_OBJECT_ATOMIC] = {{"atomic", N_("Atomic variable")}, EVENT},
    [TL_OBJECT_LATCH] = {{"latch", N_("Latch")}, EVENT},
    [TL_OBJECT_FUTURE] = {{"future", N_("Future")}, EVENT},
    [TL_OBJECT_CHANNEL] = {{"channel", N_("Channel")}, EVENT},
    [TL_OBJECT_PARKING] = {{"parked thread", N_("Parked thread")}, EVENT},
    [TL_OBJECT_TASK_POOL] = {{"idle task pool", N_("Idle task pool")}, ENDING},
    [TL_OBJECT_ANNOTATED] = {{"annotated", N_("Annotated object")}, LOCK},
    [TL_OBJECT_FILE] = {{"file", N_("File")}, IO},
    [TL_OBJECT_PIPE] = {{"pipe", N_("Pipe")}, IO},
    [TL_OBJECT_EVENT_FD] = {{"eventfd", N_("Event descriptor")}, IO},
    [TL_OBJECT_SOCKET] = {{"socket", N_("Socket")}, IO},
    [TL_OBJECT_POLL] = {{"poll", N_("Poll")}, IO},
    [TL_OBJECT_QUEUE] = {{"message queue", N_("Message queue")}, IO},
    [TL_OBJECT_SIGNAL] = {{"signal", N_("Signal")}, IO},
    [TL_OBJECT_IO] = {{"I/O", N_("Input or output")}, IO},
    [TL_OBJECT_CRITICAL] = {{"omp critical", N_("OpenMP critical")}, LOCK},
    [TL_OBJECT_OPENMP_LOCK] = {{"omp lock", N_("OpenMP lock")}, LOCK},
    [TL_OBJECT_ORDERED] = {{"omp ordered", N_("OpenMP ordered")}, LOCK},
    [TL_OBJECT_OPENMP_BARRIER] = {{"omp barrier", N_("OpenMP barrier")}, EVENT},
    [TL_OBJECT_TASK_WAIT] = {{"omp taskwait", N_("OpenMP task wait")}, EVENT},
    [TL_OBJECT_REGION] = {{"omp region", N_("OpenMP region")}, ENDING},
    [TL_OBJECT_OPENMP_POOL] = {{"idle omp pool", N_("Idle OpenMP pool")}, ENDING},
    [TL_OBJECT_COLLECTIVE] = {{"collective", N_("Collective")}, EVENT},
    [TL_OBJECT_MESSAGE] = {{"message", N_("Message")}, EVENT},
    [TL_OBJECT_SYNC_ALL] = {{"sync all", N_("Sync all")}, EVENT},
    [TL_OBJECT_SYNC_IMAGES] = {{"sync images", N_("Sync images")}, EVENT},
    [TL_OBJECT_COARRAY_LOCK] = {{"coarray lock", N_("Coarray lock")}, EVENT},
    [TL_OBJECT_COARRAY_EVENT] = {{"coarray event", N_("Coarray event")}, EVENT},
    [TL_OBJECT_START_UP] = {{"runtime start-up", N_("Runtime start-up")}, ENDING},
    [TL_OBJECT_FINALISATION] = {{"runtime finalisation", N_("Runtime finalisation")}, ENDING},
    [TL_OBJECT_TASK] = {{"task", N_("Task")}, EVENT},
    [TL_OBJECT_FRAME] = {{"frame", N_("Frame")}, EVENT},
};

static const Term outcomes[TL_N_OUTCOMES] = {
    {"signalled", N_("Signalled")},
    {"timed out", N_("Timed out")},
    {"interrupted", N_("Interrupted")},
    {"unfinished", N_("Unfinished")},
};

static const Term levels[TL_N_LEVELS] = {
    {"modules", N_("Module Imports")},
    {"api", N_("API Imports")},
    {"all", N_("All")},
};

static const Term symbol_statuses[TL_N_SYMBOL_STATUSES] = {
    {"missing", N_("Not found")},
    {"exports", N_("Stripped")},
    {"names", N_("Names only")},
    {"lines", N_("Source lines")},
};

static const Term severities[TL_N_SEVERITIES] = {
    {"info", N_("Note")},
    {"warning", N_("Warning")},
    {"error", N_("Error")},
};

static const Term *find(TlTerms terms, unsigned value) {
#define IN(table) (value < G_N_ELEMENTS(table) ? &(table)[value] : &unknown)
  switch (terms) {
  case TL_TERMS_CATEGORY:
    return IN(categories);
  case TL_TERMS_STATE:
    return IN(states);
  case TL_TERMS_CLASS:
    return IN(classes);
  case TL_TERMS_OBJECT_TYPE:
    return value < TL_N_OBJECT_TYPES ? &object_types[value].term : &unknown;
  case TL_TERMS_OUTCOME:
    return IN(outcomes);
  case TL_TERMS_LEVEL:
    return IN(levels);
  case TL_TERMS_SYMBOLS:
    return IN(symbol_statuses);
  case TL_TERMS_SEVERITY:
    return IN(severities);
  }
#undef IN
  return &unknown;
}

const char *tl_term_keyword(TlTerms terms, unsigned value) {
  return find(terms, value)->keyword;
}

const char *tl_term_label(TlTerms terms, unsigned value) {
  return _(find(terms, value)->label);
}

bool tl_term_parse(TlTerms terms, const char *keyword, unsigned *value) {
  for (unsigned i = 0; find(terms, i) != &unknown; i++) {
    if (g_ascii_strcasecmp(find(terms, i)->keyword, keyword) == 0) {
      *value = i;
      return true;
    }
  }
  return false;
}

bool tl_object_type_is_lock(TlObjectType type) {
  return (unsigned)type < TL_N_OBJECT_TYPES && object_types[type].role == LOCK;
}

bool tl_object_type_is_io(TlObjectType type) {
  return (unsigned)type < TL_N_OBJECT_TYPES && object_types[type].role == IO;
}

bool tl_object_type_takes_impact(TlObjectType type) {
  return (unsigned)type >= TL_N_OBJECT_TYPES || object_types[type].role != ENDING;
}
