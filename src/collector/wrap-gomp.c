/* Regions, barriers and tasks in GCC's OpenMP runtime, which has no callbacks. The program's
 * functions are run through ours, to see when they begin and end. */
#include "collector/teams.h"

/* About what its default spin count comes to. */
#define USUAL_SPIN_NS 2000000

typedef struct {
  Word first_word; /* GOMP_parallel_reductions reads this one of the program's data */
  void (*body)(void *);
  void *data;
  const TlRuntime *runtime;
  uint64_t team;
} Region;

static void run_region(void *data) {
  const Region *region = data;
  tl_self.openmp = region->runtime;
  tl_teams_enter(region->team);
  region->body(region->data);
  tl_teams_arrive(NULL, TL_RAW_BARRIER);
}

#define FORK(name)                                                                                 \
  Word name(TL_WORDS);                                                                             \
  TL_WRAPPER Word name(TL_WORDS) {                                                                 \
    const TlRuntime *runtime = tl_teams_runtime(a), *outer = tl_self.openmp;                       \
    if (tl_teams_has_callbacks(runtime))                                                           \
      return runtime->functions[TL_OPENMP_##name](TL_PASS);                                        \
    Region region = {TL_OPENMP_##name == TL_OPENMP_GOMP_parallel_reductions ? *(Word *)b : 0,      \
                     (void (*)(void *))a, (void *)b, runtime,                                      \
                     tl_teams_fork(TL_CALLER, a, USUAL_SPIN_NS)};                                  \
    a = (Word)run_region;                                                                          \
    b = (Word)&region;                                                                             \
    Word result = runtime->functions[TL_OPENMP_##name](TL_PASS);                                   \
    tl_teams_join(region.team);                                                                    \
    tl_self.openmp = outer;                                                                        \
    return result;                                                                                 \
  }
TL_OPENMP_FORKS(FORK)

#define WAIT(name, kind, prepare, outcome)                                                         \
  Word name(TL_WORDS);                                                                             \
  TL_WRAPPER Word name(TL_WORDS) {                                                                 \
    const TlRuntime *runtime = tl_teams_runtime((Word)__builtin_return_address(0));                \
    if (tl_teams_has_callbacks(runtime))                                                           \
      return runtime->functions[TL_OPENMP_##name](TL_PASS);                                        \
    prepare;                                                                                       \
    tl_teams_arrive(TL_CALLER, kind);                                                              \
    Word result = runtime->functions[TL_OPENMP_##name](TL_PASS);                                   \
    tl_teams_depart(outcome);                                                                      \
    return result;                                                                                 \
  }
#define BARRIER(name) WAIT(name, TL_RAW_BARRIER, , TL_RAW_DONE)
#define TASK_WAIT(name) WAIT(name, TL_RAW_TASKS, , TL_RAW_DONE)
TL_OPENMP_BARRIERS(BARRIER)
TL_OPENMP_TASK_WAITS(TASK_WAIT)
/* The one thread that gets NULL runs the block, and meets the others in GOMP_single_copy_end. */
WAIT(GOMP_single_copy_start, TL_RAW_BARRIER, , result ? TL_RAW_DONE : TL_RAW_REFUSED)

/* A task's data has no room for anything of ours, so each task function gets a thunk to itself. */
#define N_THUNKS 512
static _Atomic Word bodies[N_THUNKS];

static __attribute__((noinline)) void run_task(void *data, size_t index) {
  tl_teams_begin_task();
  ((void (*)(void *))bodies[index])(data);
  tl_teams_end_task();
}

/* The numbers are octal. */
/* clang-format off */
#define BY_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define BY_64(X, n) BY_8(X, n##0) BY_8(X, n##1) BY_8(X, n##2) BY_8(X, n##3) \
                    BY_8(X, n##4) BY_8(X, n##5) BY_8(X, n##6) BY_8(X, n##7)
#define ALL(X) BY_64(X, 00) BY_64(X, 01) BY_64(X, 02) BY_64(X, 03) \
               BY_64(X, 04) BY_64(X, 05) BY_64(X, 06) BY_64(X, 07)
/* clang-format on */
#define THUNK(n)                                                                                   \
  static void thunk_##n(void *data) {                                                              \
    run_task(data, n);                                                                             \
  }
#define LISTED(n) thunk_##n,
ALL(THUNK)

static Word thunk_for(Word body) {
  static void (*const thunks[N_THUNKS])(void *) = {ALL(LISTED)};
  for (size_t tries = 0, index = body / 16 % N_THUNKS; tries < N_THUNKS; tries++) {
    Word found = bodies[index];
    if (!found && atomic_compare_exchange_strong(&bodies[index], &found, body))
      found = body;
    if (found == body)
      return (Word)thunks[index];
    index = (index + 1) % N_THUNKS;
  }
  return body;
}

/* These run, and wait for, the tasks that they make. */
WAIT(GOMP_taskloop, TL_RAW_TASKS, (tl_teams_make_task(TL_CALLER), a = thunk_for(a)), TL_RAW_DONE)
WAIT(GOMP_taskloop_ull, TL_RAW_TASKS, (tl_teams_make_task(TL_CALLER), a = thunk_for(a)),
     TL_RAW_DONE)

Word GOMP_task(TL_WORDS);
TL_WRAPPER Word GOMP_task(TL_WORDS) {
  const TlRuntime *runtime = tl_teams_runtime(a);
  if (!tl_teams_has_callbacks(runtime)) {
    tl_teams_make_task(TL_CALLER);
    a = thunk_for(a);
  }
  return runtime->functions[TL_OPENMP_GOMP_task](TL_PASS);
}
