/* usage: helpers signal|cancel. Two threads queue for a lock. A helper waits all the while, until
 * main dismisses it in that way. */
#include "spin.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t work_lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t signals;

static void linger(void *unused) {
  nap(2); /* so that the join has to wait */
}

static void *help(void *by_signal) {
  pthread_cleanup_push(linger, NULL);
  if (by_signal)
    sigwaitinfo(&signals, NULL);
  else
    sleep(60);
  pthread_cleanup_pop(1);
  return NULL;
}

static void *work(void *unused) {
  pthread_mutex_lock(&work_lock);
  nap(150);
  pthread_mutex_unlock(&work_lock);
  return unused;
}

int main(int argc, char **argv) {
  void *by_signal = argc > 1 && strcmp(argv[1], "signal") == 0 ? argv : NULL;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  pthread_t helper, worker;
  pthread_create(&helper, NULL, help, by_signal);
  pthread_create(&worker, NULL, work, NULL);
  work(NULL);
  pthread_join(worker, NULL);
  if (by_signal)
    pthread_kill(helper, SIGUSR1);
  else
    pthread_cancel(helper);
  return pthread_join(helper, NULL);
}
