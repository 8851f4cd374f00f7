/* A server that never ends and keeps making threads, processes and locks. One request in 2,500
 * takes 80 ms longer, and one thread waits from the start. */
#define _GNU_SOURCE
#include "spin.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t requests, never;

static void *nothing(void *unused) {
  return unused;
}

static void *sleeper(void *unused) {
  sem_wait(&never); /* OLD WAIT */
  return unused;
}

static void *worker(void *unused) {
  for (long request = 1; sem_wait(&requests) == 0; request++) {
    pthread_mutex_t lock;
    pthread_t helper;
    pthread_mutex_init(&lock, NULL);
    pthread_create(&helper, NULL, nothing, NULL);
    pthread_join(helper, NULL);
    pthread_mutex_destroy(&lock);
    if (request % 2500 == 0)
      nap(80);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  sem_init(&requests, 0, 0); /* INIT LINE */
  sem_init(&never, 0, 0);
  pthread_create(&thread, NULL, sleeper, NULL);
  pthread_create(&thread, NULL, worker, NULL); /* CREATE LINE */
  pthread_setname_np(thread, "old hand");
  for (long turn = 0;; turn++) {
    sem_post(&requests);
    nap(0.5);
    if (turn % 50 == 0 && (vfork() == 0 ? execl("/bin/true", "true", NULL) : wait(NULL)) < 0)
      abort();
  }
}
