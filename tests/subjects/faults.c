/* usage: faults NAME [twin]. Each has one fault, and its twin is much the same without it. */
#define _GNU_SOURCE
#include "spin.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define IS(text) (strcmp(name, text) == 0)
#define TIMES(count) for (int turn = 0; turn < (count); turn++)

static const char *name;
static bool twin;
static pthread_mutex_t locks[16], left = PTHREAD_MUTEX_INITIALIZER,
                                  right = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turns[16];
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t in_line[8]; /* each is handed to its waiters strictly in turn */
static pthread_barrier_t meeting, start;
static sem_t full, empty;
static atomic_int done;
static long whose;

static __attribute__((noinline)) void hot_loop(double ms) {
  for (double end = now_ms() + ms; now_ms() < end;)
    for (volatile int i = 0; i < 20000; i++) { /* HOT LINE */
    }
}

static void with_lock(long me) {
  pthread_mutex_t *lock = &locks[twin ? me : 0];
  int count = IS("lock taken often") ? 60000 : 40;
  TIMES(count) {
    pthread_mutex_lock(lock);
    IS("blocking under lock") ? nap(2) : IS("lock held long") ? hot_loop(4) : spin(0.002);
    pthread_mutex_unlock(lock);
    spin(count > 40 ? 0.0005 : 0.3);
  }
}

static void in_turn(long me) {
  TIMES(200) {
    pthread_mutex_lock(&left);
    while (whose != me)
      pthread_cond_wait(&turns[twin ? me : 0], &left);
    whose = (me + 1) % 8;
    pthread_cond_broadcast(&turns[twin ? whose : 0]);
    spin(0.1); /* those woken queue for the mutex */
    pthread_mutex_unlock(&left);
  }
}

static void read_or_write(long me) {
  if (me == 0) {
    nap(10);
    pthread_rwlock_wrlock(&table);
    pthread_rwlock_unlock(&table);
    nap(150);
    return;
  }
  nap((double)me * 0.7);
  TIMES(70) {
    pthread_rwlock_rdlock(&table);
    nap(twin ? 0.05 : 2);
    pthread_rwlock_unlock(&table);
    if (twin)
      nap(2);
  }
}

static void hang(long me) {
  pthread_mutex_lock(me && !twin ? &right : &left); /* FIRST LOCK */
  nap(30);
  if (IS("abandoned lock") && me && !twin)
    return;
  pthread_mutex_lock(me && !twin ? &left : &right); /* SECOND LOCK */
  pthread_mutex_unlock(&right);
  pthread_mutex_unlock(&left);
}

static void *run(void *number) {
  long me = (long)number;
  if (IS("deadlock") || IS("abandoned lock")) {
    hang(me);
  } else if (strstr(name, "lock")) {
    with_lock(me);
  } else if (IS("broadcast")) {
    in_turn(me);
  } else if (IS("starvation")) {
    read_or_write(me);
  } else if (IS("convoy")) {
    pthread_barrier_wait(&start);
    TIMES(3000) {
      pthread_mutex_lock(&in_line[twin ? me : 0]);
      spin(0.001);
      pthread_mutex_unlock(&in_line[twin ? me : 0]);
    }
  } else if (IS("imbalance")) {
    TIMES(20) {
      nap(twin ? 6 : me ? 10 : 2);
      pthread_barrier_wait(&meeting);
    }
  } else if (IS("slow stage")) {
    TIMES(40) {
      sem_wait(me ? &full : &empty);
      spin(twin ? 3 : me ? 5 : 1);
      sem_post(me ? &empty : &full);
    }
  } else if (!IS("thread churn") || twin) {
    spin(100);
  }
  done++;
  return NULL;
}

static void run_threads(long count) {
  pthread_t threads[16];
  for (long i = 0; i < count; i++)
    pthread_create(&threads[i], NULL, run, (void *)i);
  while (IS("polling") && !twin && done < count)
    nap(1);
  for (long i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  name = argc > 1 ? argv[1] : "";
  twin = argc > 2;
  pthread_barrier_init(&meeting, NULL, 2);
  pthread_barrier_init(&start, NULL, 8);
  pthread_mutexattr_t inheriting;
  pthread_mutexattr_init(&inheriting);
  pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
  TIMES(8)
  pthread_mutex_init(&in_line[turn], &inheriting);
  sem_init(&full, 0, 0);
  sem_init(&empty, 0, 4);
  if (IS("serial") && !twin)
    hot_loop(200);
  if (IS("blocking") && !twin)
    nap(200);
  if (IS("tiny regions")) {
    TIMES(twin ? 10 : 30000) {
#pragma omp parallel num_threads(2)
      spin(twin ? 10 : 0.0005);
    }
    return 0;
  }
  TIMES(IS("thread churn") && !twin ? 1000 : 1)
  run_threads(IS("broadcast") || IS("convoy") || (IS("over-subscription") && !twin) ? 8
              : IS("starvation")                                                    ? 4
                                                                                    : 2);
  return 0;
}
