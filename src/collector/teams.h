/* OpenMP's events, whichever runtime tells of them. */
#pragma once

#include "collector/runtimes.h"
#include "collector/waits.h"

/* clang-format off */
#define TL_OPENMP_FORKS(X) \
  X(GOMP_parallel) X(GOMP_parallel_reductions) X(GOMP_parallel_sections) \
  X(GOMP_parallel_loop_static) X(GOMP_parallel_loop_dynamic) X(GOMP_parallel_loop_guided) \
  X(GOMP_parallel_loop_runtime) X(GOMP_parallel_loop_nonmonotonic_dynamic) \
  X(GOMP_parallel_loop_nonmonotonic_guided) X(GOMP_parallel_loop_nonmonotonic_runtime) \
  X(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
#define TL_OPENMP_BARRIERS(X) \
  X(GOMP_barrier) X(GOMP_barrier_cancel) X(GOMP_loop_end) X(GOMP_loop_end_cancel) \
  X(GOMP_sections_end) X(GOMP_sections_end_cancel) X(GOMP_single_copy_end)
#define TL_OPENMP_TASK_WAITS(X) X(GOMP_taskwait) X(GOMP_taskwait_depend) X(GOMP_taskgroup_end)
#define TL_OPENMP_FUNCTIONS(X) \
  TL_OPENMP_FORKS(X) TL_OPENMP_BARRIERS(X) TL_OPENMP_TASK_WAITS(X) \
  X(GOMP_single_copy_start) X(GOMP_task) X(GOMP_taskloop) X(GOMP_taskloop_ull) \
  X(GOMP_critical_start) X(GOMP_critical_end) X(GOMP_critical_name_start) \
  X(GOMP_critical_name_end) X(GOMP_atomic_start) X(GOMP_atomic_end) \
  X(GOMP_ordered_start) X(GOMP_ordered_end) \
  X(omp_set_lock) X(omp_unset_lock) X(omp_test_lock) X(omp_init_lock) \
  X(omp_set_lock_) X(omp_unset_lock_) X(omp_test_lock_) X(omp_init_lock_) \
  X(omp_set_nest_lock) X(omp_unset_nest_lock) X(omp_test_nest_lock) X(omp_init_nest_lock) \
  X(omp_set_nest_lock_) X(omp_unset_nest_lock_) X(omp_test_nest_lock_) X(omp_init_nest_lock_) \
  X(__kmpc_critical) X(__kmpc_critical_with_hint) X(__kmpc_end_critical) \
  X(__kmpc_ordered) X(__kmpc_end_ordered)
/* clang-format on */

#define TL_OPENMP_INDEX(name) TL_OPENMP_##name,
typedef enum {
  TL_OPENMP_FUNCTIONS(TL_OPENMP_INDEX) TL_OPENMP_N_FUNCTIONS
} TlOpenmpFunction;

#pragma GCC visibility push(hidden)
/* The runtime that the code at address uses. */
const TlRuntime *tl_teams_runtime(uintptr_t address);

/* Returns a number for the new team. outlined is the region's function, or 0 if it is not known. */
uint64_t tl_teams_fork(const TlCaller *caller, uintptr_t outlined, uint64_t usual_spin_ns);
void tl_teams_enter(uint64_t team);
void tl_teams_join(uint64_t team);
/* kind is TL_RAW_BARRIER or TL_RAW_TASKS. At a region's end there is no caller, and no departure.
 */
void tl_teams_arrive(const TlCaller *caller, TlRawKind kind);
void tl_teams_depart(TlRawOutcome outcome);
void tl_teams_make_task(const TlCaller *caller);
void tl_teams_begin_task(void);
void tl_teams_end_task(void);
/* Says whether the thread now waits within the runtime. */
void tl_teams_set_waiting(bool waiting);
#pragma GCC visibility pop

/* LLVM's and Intel's tell of regions, barriers and tasks themselves: see ompt.c. */
static inline bool tl_teams_has_callbacks(const TlRuntime *runtime) {
  return runtime->functions[TL_OPENMP___kmpc_critical];
}
