/* One region for each way to lose time, for two threads. As a plug-in, its entry is run_all(). */
#include "../spin.h"

#include <omp.h>

static omp_lock_t guard;

static void unbalanced(void) {
#pragma omp parallel for schedule(dynamic) num_threads(2) /* IMBALANCE */
  for (int i = 0; i < 2; i++)
    nap(i ? 150 : 50);
}

static void meeting(void) {
#pragma omp parallel num_threads(2) /* MEETING */
  {
    nap(omp_get_thread_num() ? 110 : 10);
#pragma omp barrier /* BARRIER */
    nap(10);
  }
}

static void exclusive(void) {
#pragma omp parallel num_threads(2) /* EXCLUSIVE */
  {
#pragma omp critical(books) /* CRITICAL */
    nap(150);
    nap(1);
  }
}

static void locked(void) {
  omp_init_lock(&guard);
#pragma omp parallel num_threads(2) /* LOCKED */
  {
    if (!omp_test_lock(&guard))
      omp_set_lock(&guard); /* SET LOCK */
    nap(100);
    omp_unset_lock(&guard);
    nap(1);
  }
}

int run_all(void);
int run_all(void) {
  unbalanced();
  nap(100);
  meeting();
  exclusive();
  locked();
  return 0;
}

int main(void) {
  return run_all();
}
