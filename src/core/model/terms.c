#include "config.h"

#include "core/model/terms.h"

#include <glib/gi18n.h>

static const TlTerm unknown = {"unknown", N_("Unknown")};

static const TlTerm categories[TL_N_CATEGORIES] = {
    {"cruise", N_("Cruise")},
    {"impact", N_("Impact")},
    {"blocking", N_("Blocking")},
    {"overhead", N_("Overhead")},
};

static const TlTerm states[TL_N_STATES] = {
    {"running", N_("Running")}, {"ready", N_("Ready")},     {"spinning", N_("Spinning")},
    {"blocked", N_("Blocked")}, {"unknown", N_("Unknown")},
};

static const TlTerm classes[TL_N_CLASSES] = {
    {"idle", N_("Idle")},
    {"serial", N_("Serial")},
    {"under-subscribed", N_("Under-subscribed")},
    {"parallel", N_("Parallel")},
    {"over-subscribed", N_("Over-subscribed")},
};

const TlObjectTypeFacts tl_object_types[TL_N_OBJECT_TYPES] = {
    [TL_OBJECT_UNKNOWN] = {{"unknown", N_("Unknown")}, TL_ROLE_EVENT},
    [TL_OBJECT_MUTEX] = {{"mutex", N_("Mutex")}, TL_ROLE_LOCK},
    [TL_OBJECT_RWLOCK] = {{"rwlock", N_("Read-write lock")}, TL_ROLE_LOCK},
    [TL_OBJECT_SPINLOCK] = {{"spinlock", N_("Spinlock")}, TL_ROLE_LOCK},
    [TL_OBJECT_CONDITION] = {{"condition variable", N_("Condition variable")}, TL_ROLE_EVENT},
    [TL_OBJECT_SEMAPHORE] = {{"semaphore", N_("Semaphore")}, TL_ROLE_EVENT},
    [TL_OBJECT_BARRIER] = {{"barrier", N_("Barrier")}, TL_ROLE_EVENT},
    [TL_OBJECT_ONCE] = {{"once", N_("One-time initialization")}, TL_ROLE_EVENT},
    [TL_OBJECT_THREAD] = {{"thread", N_("Thread")}, TL_ROLE_ENDING},
    [TL_OBJECT_PROCESS] = {{"process", N_("Process")}, TL_ROLE_ENDING},
    [TL_OBJECT_FUTEX] = {{"futex", N_("Futex")}, TL_ROLE_EVENT},
    [TL_OBJECT_ATOMIC] = {{"atomic", N_("Atomic variable")}, TL_ROLE_EVENT},
    [TL_OBJECT_LATCH] = {{"latch", N_("Latch")}, TL_ROLE_EVENT},
    [TL_OBJECT_FUTURE] = {{"future", N_("Future")}, TL_ROLE_EVENT},
    [TL_OBJECT_CHANNEL] = {{"channel", N_("Channel")}, TL_ROLE_EVENT},
    [TL_OBJECT_PARKING] = {{"parked thread", N_("Parked thread")}, TL_ROLE_EVENT},
    [TL_OBJECT_TASK_POOL] = {{"idle task pool", N_("Idle task pool")}, TL_ROLE_ENDING},
    [TL_OBJECT_ANNOTATED] = {{"annotated", N_("Annotated object")}, TL_ROLE_LOCK},
    [TL_OBJECT_FILE] = {{"file", N_("File")}, TL_ROLE_IO},
    [TL_OBJECT_PIPE] = {{"pipe", N_("Pipe")}, TL_ROLE_IO},
    [TL_OBJECT_EVENT_FD] = {{"eventfd", N_("Event descriptor")}, TL_ROLE_IO},
    [TL_OBJECT_SOCKET] = {{"socket", N_("Socket")}, TL_ROLE_IO},
    [TL_OBJECT_POLL] = {{"poll", N_("Poll")}, TL_ROLE_IO},
    [TL_OBJECT_QUEUE] = {{"message queue", N_("Message queue")}, TL_ROLE_IO},
    [TL_OBJECT_SIGNAL] = {{"signal", N_("Signal")}, TL_ROLE_IO},
    [TL_OBJECT_IO] = {{"I/O", N_("Input or output")}, TL_ROLE_IO},
    [TL_OBJECT_CRITICAL] = {{"omp critical", N_("OpenMP critical")}, TL_ROLE_LOCK},
    [TL_OBJECT_OPENMP_LOCK] = {{"omp lock", N_("OpenMP lock")}, TL_ROLE_LOCK},
    [TL_OBJECT_ORDERED] = {{"omp ordered", N_("OpenMP ordered")}, TL_ROLE_LOCK},
    [TL_OBJECT_OPENMP_BARRIER] = {{"omp barrier", N_("OpenMP barrier")}, TL_ROLE_EVENT},
    [TL_OBJECT_TASK_WAIT] = {{"omp taskwait", N_("OpenMP task wait")}, TL_ROLE_EVENT},
    [TL_OBJECT_REGION] = {{"omp region", N_("OpenMP region")}, TL_ROLE_ENDING},
    [TL_OBJECT_OPENMP_POOL] = {{"idle omp pool", N_("Idle OpenMP pool")}, TL_ROLE_ENDING},
    [TL_OBJECT_COLLECTIVE] = {{"collective", N_("Collective")}, TL_ROLE_EVENT},
    [TL_OBJECT_MESSAGE] = {{"message", N_("Message")}, TL_ROLE_EVENT},
    [TL_OBJECT_SYNC_ALL] = {{"sync all", N_("Sync all")}, TL_ROLE_EVENT},
    [TL_OBJECT_SYNC_IMAGES] = {{"sync images", N_("Sync images")}, TL_ROLE_EVENT},
    [TL_OBJECT_COARRAY_LOCK] = {{"coarray lock", N_("Coarray lock")}, TL_ROLE_EVENT},
    [TL_OBJECT_COARRAY_EVENT] = {{"coarray event", N_("Coarray event")}, TL_ROLE_EVENT},
    [TL_OBJECT_START_UP] = {{"runtime start-up", N_("Runtime start-up")}, TL_ROLE_ENDING},
    [TL_OBJECT_FINALISATION] = {{"runtime finalisation", N_("Runtime finalisation")},
                                TL_ROLE_ENDING},
    [TL_OBJECT_TASK] = {{"task", N_("Task")}, TL_ROLE_EVENT},
    [TL_OBJECT_FRAME] = {{"frame", N_("Frame")}, TL_ROLE_EVENT},
};

static const TlTerm outcomes[TL_N_OUTCOMES] = {
    {"signalled", N_("Signalled")},
    {"timed out", N_("Timed out")},
    {"interrupted", N_("Interrupted")},
    {"unfinished", N_("Unfinished")},
};

static const TlTerm levels[TL_N_LEVELS] = {
    {"modules", N_("Module Imports")},
    {"api", N_("API Imports")},
    {"all", N_("All")},
};

static const TlTerm symbol_statuses[TL_N_SYMBOL_STATUSES] = {
    {"missing", N_("Not found")},
    {"exports", N_("Stripped")},
    {"names", N_("Names only")},
    {"lines", N_("Source lines")},
};

static const TlTerm severities[TL_N_SEVERITIES] = {
    {"info", N_("Note")},
    {"warning", N_("Warning")},
    {"error", N_("Error")},
};

static const TlTerm *find(TlTerms terms, unsigned value) {
#define IN(table) (value < G_N_ELEMENTS(table) ? &(table)[value] : &unknown)
  switch (terms) {
  case TL_TERMS_CATEGORY:
    return IN(categories);
  case TL_TERMS_STATE:
    return IN(states);
  case TL_TERMS_CLASS:
    return IN(classes);
  case TL_TERMS_OBJECT_TYPE:
    return value < TL_N_OBJECT_TYPES ? &tl_object_types[value].term : &unknown;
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
