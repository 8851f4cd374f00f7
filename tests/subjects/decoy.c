/* ledger_lock bounds the run. log_lock has several times as much waiting, all of it off the
 * critical path. Holders sleep, so the answer does not depend on how many processors are free. */
#include <pthread.h>
#include <time.h>

enum {
  TELLERS = 2,
  AUDITORS = 8
};

static pthread_mutex_t ledger_lock;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER; /* DEFINITION LINE */

static void nap(long microseconds) {
  nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

/* When optimised, it ends with a jump to the unlock, and leaves no return address of its own. */
static __attribute__((noinline)) void post_transfer(void) {
  pthread_mutex_lock(&ledger_lock); /* WAIT LINE */
  nap(10000);
  pthread_mutex_unlock(&ledger_lock); /* SIGNAL LINE */
}

static void *teller(void *unused) { /* ENTRY LINE */
  for (int i = 0; i < 20; i++) {
    post_transfer();
    nap(1000);
  }
  return NULL;
}

static void *auditor(void *unused) {
  for (int i = 0; i < 6; i++) {
    pthread_mutex_lock(&log_lock);
    nap(5000);
    pthread_mutex_unlock(&log_lock);
    nap(500);
  }
  return NULL;
}

int main(void) {
  pthread_t tellers[TELLERS], auditors[AUDITORS];
  pthread_mutex_init(&ledger_lock, NULL); /* INIT LINE */
  for (int i = 0; i < TELLERS; i++)
    pthread_create(&tellers[i], NULL, teller, NULL); /* CREATE LINE */
  for (int i = 0; i < AUDITORS; i++)
    pthread_create(&auditors[i], NULL, auditor, NULL);
  for (int i = 0; i < TELLERS; i++)
    pthread_join(tellers[i], NULL); /* JOIN LINE */
  for (int i = 0; i < AUDITORS; i++)
    pthread_join(auditors[i], NULL);
  pthread_mutex_destroy(&ledger_lock); /* DESTROY LINE */
  return 0;
}
