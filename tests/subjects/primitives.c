/* usage: primitives NAME. main waits 100 ms in the call NAME, for a thread that lets it go. */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <time.h>

#define IS(text) (strcmp(name, text) == 0)
#define STARTS(text) (strncmp(name, text, strlen(text)) == 0)

static const char *name;
static atomic_bool held, arrived;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static once_flag c11_once = ONCE_FLAG_INIT;
static pthread_spinlock_t spinlock;
static pthread_barrier_t barrier;
static sem_t semaphore;
static mtx_t c11_mutex;
static cnd_t c11_condition;

static void linger(void) {
  held = 1;
  while (!arrived)
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

static void *waker(void *unused) {
  if (STARTS("pthread_mutex")) {
    pthread_mutex_trylock(&mutex);
    linger();
    pthread_mutex_unlock(&mutex);
  } else if (STARTS("mtx")) {
    mtx_trylock(&c11_mutex);
    linger();
    mtx_unlock(&c11_mutex);
  } else if (STARTS("pthread_rwlock")) {
    (strstr(name, "wrlock") ? pthread_rwlock_tryrdlock : pthread_rwlock_trywrlock)(&rwlock);
    linger();
    pthread_rwlock_unlock(&rwlock);
  } else if (STARTS("pthread_spin")) {
    pthread_spin_trylock(&spinlock);
    linger();
    pthread_spin_unlock(&spinlock);
  } else if (IS("pthread_once")) {
    pthread_once(&once, linger);
  } else if (IS("call_once")) {
    call_once(&c11_once, linger);
  } else {
    linger();
    pthread_cond_signal(&condition);
    cnd_broadcast(&c11_condition);
    sem_post(&semaphore);
    if (IS("pthread_barrier_wait"))
      pthread_barrier_wait(&barrier);
  }
  return unused;
}

#define CALL(function, ...)                                                                        \
  if (IS(#function))                                                                               \
  function(__VA_ARGS__)

int main(int argc, char **argv) {
  name = argc > 1 ? argv[1] : "";
  pthread_spin_init(&spinlock, 0);
  pthread_barrier_init(&barrier, NULL, 2);
  sem_init(&semaphore, 0, 0);
  mtx_init(&c11_mutex, mtx_timed);
  cnd_init(&c11_condition);
  if (STARTS("pthread_cond"))
    pthread_mutex_lock(&mutex);
  if (STARTS("cnd"))
    mtx_lock(&c11_mutex);
  pthread_t thread;
  pthread_create(&thread, NULL, waker, NULL);
  pthread_setname_np(thread, "the waker");
  while (!held)
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);

  const struct timespec late = {time(NULL) + 60};
  arrived = 1;
  CALL(pthread_mutex_lock, &mutex);
  CALL(pthread_mutex_timedlock, &mutex, &late);
  CALL(pthread_mutex_clocklock, &mutex, CLOCK_REALTIME, &late);
  CALL(mtx_lock, &c11_mutex);
  CALL(mtx_timedlock, &c11_mutex, &late);
  CALL(pthread_rwlock_rdlock, &rwlock);
  CALL(pthread_rwlock_timedrdlock, &rwlock, &late);
  CALL(pthread_rwlock_clockrdlock, &rwlock, CLOCK_REALTIME, &late);
  CALL(pthread_rwlock_wrlock, &rwlock);
  CALL(pthread_rwlock_timedwrlock, &rwlock, &late);
  CALL(pthread_rwlock_clockwrlock, &rwlock, CLOCK_REALTIME, &late);
  CALL(pthread_spin_lock, &spinlock);
  CALL(pthread_cond_wait, &condition, &mutex);
  CALL(pthread_cond_timedwait, &condition, &mutex, &late);
  CALL(pthread_cond_clockwait, &condition, &mutex, CLOCK_REALTIME, &late);
  CALL(cnd_wait, &c11_condition, &c11_mutex);
  CALL(cnd_timedwait, &c11_condition, &c11_mutex, &late);
  CALL(sem_wait, &semaphore);
  CALL(sem_timedwait, &semaphore, &late);
  CALL(sem_clockwait, &semaphore, CLOCK_REALTIME, &late);
  CALL(pthread_barrier_wait, &barrier);
  CALL(pthread_once, &once, abort);
  CALL(call_once, &c11_once, abort);
  CALL(pthread_join, thread, NULL);
  CALL(pthread_timedjoin_np, thread, NULL, &late);
  CALL(pthread_clockjoin_np, thread, NULL, CLOCK_REALTIME, &late);
  CALL(thrd_join, thread, NULL);
  if (!strstr(name, "join"))
    pthread_detach(thread);
  return 0;
}
