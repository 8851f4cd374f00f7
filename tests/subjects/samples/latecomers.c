/* Threads that exist for many of the recorder's looks before they first get the processor. */
#define _GNU_SOURCE
#include "../spin.h"

#include <pthread.h>
#include <sched.h>

#define THREADS 40

static pthread_t threads[THREADS];

static void *leave(void *unused) {
  return unused;
}

static void *hog(void *unused) {
  spin(200);
  return unused;
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  pthread_t busy;
  if (sched_setaffinity(0, sizeof one, &one) || pthread_create(&busy, NULL, hog, NULL) ||
      sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0}))
    return 1;
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, leave, NULL))
      return 1;
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  return pthread_join(busy, NULL);
}
