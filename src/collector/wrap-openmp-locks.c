/* Critical sections, locks and ordered blocks, in either OpenMP runtime. Most have no form that
 * only tries, so each is written as a wait, and import drops those that met nobody. */
#include "collector/locks.h"
#include "collector/teams.h"

#define REAL(name) runtime->functions[TL_OPENMP_##name](TL_PASS)

/* One of these may call another within its runtime, and that must not count again. */
#define WRAP(name, body)                                                                           \
  Word name(TL_WORDS);                                                                             \
  TL_WRAPPER Word name(TL_WORDS) {                                                                 \
    const TlRuntime *runtime = tl_teams_runtime((Word)__builtin_return_address(0));                \
    if (tl_self.enclosed & 1)                                                                      \
      return REAL(name);                                                                           \
    Word result = 0;                                                                               \
    body;                                                                                          \
    return result;                                                                                 \
  }
#define ENCLOSED(name)                                                                             \
  (tl_self.enclosed |= 1, result = REAL(name), tl_self.enclosed &= ~UINT64_C(1))
#define LOCK(kind, address) ((TlObject){(const void *)(address), kind})

#define TAKE(name, kind, address)                                                                  \
  WRAP(name, TlWait wait = {.caller = TL_CALLER}; wait.object = LOCK(kind, address);               \
       tl_wait_begin(&wait); ENCLOSED(name); tl_locks_end_wait(&wait, 0))
#define RELEASE(name, kind, address)                                                               \
  WRAP(name, TlRelease release = {TL_CALLER}; release.lock = LOCK(kind, address);                  \
       tl_holds_before_release(&release); ENCLOSED(name); tl_holds_after_release(&release))

/* The constructs without a variable go by their function's place in the runtime's table. */
#define UNNAMED(name) &runtime->functions[TL_OPENMP_##name]

TAKE(GOMP_critical_start, TL_RAW_CRITICAL, UNNAMED(GOMP_critical_start))
RELEASE(GOMP_critical_end, TL_RAW_CRITICAL, UNNAMED(GOMP_critical_start))
TAKE(GOMP_critical_name_start, TL_RAW_CRITICAL, a)
RELEASE(GOMP_critical_name_end, TL_RAW_CRITICAL, a)
TAKE(GOMP_atomic_start, TL_RAW_CRITICAL, UNNAMED(GOMP_atomic_start))
RELEASE(GOMP_atomic_end, TL_RAW_CRITICAL, UNNAMED(GOMP_atomic_start))
TAKE(GOMP_ordered_start, TL_RAW_ORDERED_BLOCK, UNNAMED(GOMP_ordered_start))
RELEASE(GOMP_ordered_end, TL_RAW_ORDERED_BLOCK, UNNAMED(GOMP_ordered_start))
TAKE(__kmpc_critical, TL_RAW_CRITICAL, c)
TAKE(__kmpc_critical_with_hint, TL_RAW_CRITICAL, c)
RELEASE(__kmpc_end_critical, TL_RAW_CRITICAL, c)
TAKE(__kmpc_ordered, TL_RAW_ORDERED_BLOCK, UNNAMED(GOMP_ordered_start))
RELEASE(__kmpc_end_ordered, TL_RAW_ORDERED_BLOCK, UNNAMED(GOMP_ordered_start))

/* A try that succeeds is a wait of no length, so that import sees every hold begin. */
static void note_taken(const TlCaller *caller, Word lock) {
  TlWait wait = {.caller = caller, .object = LOCK(TL_RAW_OPENMP_LOCK, lock)};
  tl_wait_begin(&wait);
  tl_locks_end_wait(&wait, 0);
}

#define LOCKS(ending)                                                                              \
  TAKE(omp_set_##ending, TL_RAW_OPENMP_LOCK, a)                                                    \
  RELEASE(omp_unset_##ending, TL_RAW_OPENMP_LOCK, a)                                               \
  WRAP(omp_test_##ending, ENCLOSED(omp_test_##ending); if ((int)result) note_taken(TL_CALLER, a))  \
  WRAP(omp_init_##ending, ENCLOSED(omp_init_##ending);                                             \
       tl_wait_note(TL_CALLER, TL_RAW_INIT, LOCK(TL_RAW_OPENMP_LOCK, a)))

LOCKS(lock)
LOCKS(lock_)
LOCKS(nest_lock)
LOCKS(nest_lock_)
