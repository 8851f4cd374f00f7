/* Waits in code that the compiler moves out of its function, for OpenMP. */
#include "stall.h"

static pthread_mutex_t lock;

static __attribute__((noinline)) void relax(void) {
#pragma omp parallel num_threads(1)
  STALL(&lock); /* REGION WAIT */
}

int main(void) {
  relax();
  return 0;
}
