/* One certain wait: a thread wants a lock that the caller keeps until that thread sleeps on it. */
#pragma once

#include <pthread.h>
#include <unistd.h>

static void *take(void *lock) {
  pthread_mutex_lock(lock); /* WAIT LINE */
  pthread_mutex_unlock(lock);
  return NULL;
}

static void hand_over(pthread_mutex_t *lock) {
  enum {
    CONTENDED = 2
  };
  pthread_t thread;
  pthread_mutex_lock(lock);
  pthread_create(&thread, NULL, take, lock);
  while (__atomic_load_n(&lock->__data.__lock, __ATOMIC_ACQUIRE) != CONTENDED)
    usleep(100);
  usleep(2000);
  pthread_mutex_unlock(lock);
  pthread_join(thread, NULL);
}
