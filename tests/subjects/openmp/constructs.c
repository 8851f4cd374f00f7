/* Every other construct, each with a result to check. Tasks sleep 200 ms in all. */
#include "../spin.h"

#include <omp.h>
#include <stdio.h>

static long sum;

static void loops(void) {
#pragma omp parallel num_threads(3)
  {
#pragma omp for schedule(guided) reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
      sum += i;
#pragma omp for schedule(runtime) ordered
    for (int i = 0; i < 9; i++) {
#pragma omp ordered
      sum = sum * 2 + i;
    }
    int copied = 0;
#pragma omp single copyprivate(copied)
    copied = 7;
    static long double wide;
#pragma omp atomic
    wide += copied;
#pragma omp barrier
#pragma omp sections
    {
#pragma omp section
      printf("%Lg\n", wide);
#pragma omp section
      sum++;
    }
  }
}

static void nested(void) {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2) /* OUTER */
  {
#pragma omp parallel num_threads(2) /* INNER */
    nap(20);
    nap(1);
  }
#pragma omp parallel if (sum < 0) /* SERIALISED */
  nap(20);
}

static void tasks(void) {
  int first = 0;
#pragma omp parallel num_threads(2) /* TASKS */
#pragma omp single
  {
#pragma omp taskgroup
    {
#pragma omp task depend(out : first)
      {
        nap(50);
        first = 1;
      }
#pragma omp task depend(in : first) untied
      {
        nap(50);
        sum += first;
      }
    }
#pragma omp taskloop num_tasks(10)
    for (int i = 0; i < 10; i++)
      nap(10);
#pragma omp taskwait
  }
}

static void reductions_and_cancelling(void) {
#pragma omp parallel num_threads(2) reduction(task, + : sum)
  {
#pragma omp task in_reduction(+ : sum)
    sum += 5;
  }
#pragma omp parallel num_threads(2)
  {
#pragma omp cancel parallel
#pragma omp barrier
  }
}

int main(void) {
  loops();
  nested();
  tasks();
  reductions_and_cancelling();
  printf("%ld\n", sum);
  return 0;
}
