/* Regions, barriers and tasks in LLVM's and Intel's OpenMP runtime, through the standard's tool
 * interface. The numbers and layouts here are the standard's. */
#include "collector/teams.h"

/* Its default KMP_BLOCKTIME. */
#define USUAL_SPIN_NS 200000000

enum {
  ON_THREAD_BEGIN = 1,
  ON_PARALLEL_BEGIN = 3,
  ON_PARALLEL_END = 4,
  ON_TASK_CREATE = 5,
  ON_TASK_SCHEDULE = 6,
  ON_IMPLICIT_TASK = 7,
  ON_SYNC_WAIT = 16,
  SCOPE_BEGIN = 1,
  THREAD_WORKER = 2,
  TASK_INITIAL = 1,
  TASK_EXPLICIT = 4,
  SYNC_TASKWAIT = 5,
  SYNC_TASKGROUP = 6,
  STATUS_YIELD = 2,
  STATUS_EARLY_FULFILL = 5,
  STATUS_LATE_FULFILL = 6,
  STATUS_SWITCH = 7,
  STATUS_TASKWAIT_COMPLETE = 8,
};

/* What we keep in a task's word. */
enum {
  NOT_RUNNING,
  RUNNING
};

/* The runtime that calls back. Workers must not have to ask the loader for it. */
static const TlRuntime *runtime;

static void on_thread_begin(int type, uint64_t *thread) {
  if (type != THREAD_WORKER)
    return;
  tl_self.openmp = runtime;
  tl_teams_set_waiting(true);
}

static void on_parallel_begin(uint64_t *task, const void *frame, uint64_t *team, unsigned size,
                              int flags, const void *code) {
  if (!runtime)
    runtime = tl_teams_runtime((uintptr_t)__builtin_return_address(0));
  *team = tl_teams_fork(TL_CALLER_OF("omp parallel"), 0, USUAL_SPIN_NS);
  tl_self.enclosed |= 1;
}

static void on_parallel_end(const uint64_t *team, uint64_t *task, int flags, const void *code) {
  tl_teams_join(*team);
}

static void on_implicit_task(int endpoint, const uint64_t *team, uint64_t *task, unsigned size,
                             unsigned index, int flags) {
  if (endpoint != SCOPE_BEGIN)
    return;
  *task = RUNNING;
  if (!(flags & TASK_INITIAL))
    tl_teams_enter(*team);
}

/* A worker hears of the end of a region's last barrier only at the next fork, with no team. */
static void on_sync_wait(int kind, int endpoint, const uint64_t *team, uint64_t *task,
                         const void *code) {
  if (endpoint == SCOPE_BEGIN && (kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP))
    tl_teams_arrive(TL_CALLER_OF("omp taskwait"), TL_RAW_TASKS);
  else if (endpoint == SCOPE_BEGIN)
    tl_teams_arrive(TL_CALLER_OF("omp barrier"), TL_RAW_BARRIER);
  else if (team)
    tl_teams_depart(TL_RAW_DONE);
}

static void on_task_create(uint64_t *parent, const void *frame, uint64_t *task, int flags,
                           int has_dependences, const void *code) {
  *task = NOT_RUNNING;
  if (flags & TASK_EXPLICIT)
    tl_teams_make_task(TL_CALLER_OF("omp task"));
}

/* An untied task also leaves by a switch, to the task that it interrupted. */
static void on_task_schedule(uint64_t *prior, int status, uint64_t *next) {
  if (status == STATUS_EARLY_FULFILL || status == STATUS_LATE_FULFILL ||
      status == STATUS_TASKWAIT_COMPLETE || !next) {
    tl_teams_make_task(NULL);
  } else if ((status == STATUS_SWITCH || status == STATUS_YIELD) && *next == NOT_RUNNING) {
    *next = RUNNING;
    tl_teams_begin_task();
  } else if (*prior == RUNNING) {
    *prior = NOT_RUNNING;
    tl_teams_end_task();
  }
}

typedef void (*Callback)(void);

static int initialize(Callback (*look_up)(const char *), int device, uint64_t *data) {
  int (*set)(int, Callback) = (int (*)(int, Callback))look_up("ompt_set_callback");
  set(ON_THREAD_BEGIN, (Callback)on_thread_begin);
  set(ON_PARALLEL_BEGIN, (Callback)on_parallel_begin);
  set(ON_PARALLEL_END, (Callback)on_parallel_end);
  set(ON_IMPLICIT_TASK, (Callback)on_implicit_task);
  set(ON_SYNC_WAIT, (Callback)on_sync_wait);
  set(ON_TASK_CREATE, (Callback)on_task_create);
  set(ON_TASK_SCHEDULE, (Callback)on_task_schedule);
  return 1;
}

static void finalize(uint64_t *data) {
  runtime = NULL;
}

typedef struct {
  __typeof__(initialize) *initialize;
  __typeof__(finalize) *finalize;
  uint64_t data;
} Tool;

Tool *ompt_start_tool(unsigned version, const char *description);

/* A runtime takes one tool, so one that the user has asked for comes first. */
TL_WRAPPER Tool *ompt_start_tool(unsigned version, const char *description) {
  static Tool tool = {initialize, finalize};
  const char *others = tl_process_getenv("OMP_TOOL_LIBRARIES");
  return tl_process_connect() && !(others && *others) ? &tool : NULL;
}
