/* One thread makes a certain wait by asking again, for a millisecond, for a lock that it holds. */
#pragma once

#include <pthread.h>
#include <time.h>

static inline struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_sec += (time.tv_nsec + 1000000) / 1000000000;
  time.tv_nsec = (time.tv_nsec + 1000000) % 1000000000;
  return time;
}

#define STALL(mutex)                                                                               \
  do {                                                                                             \
    struct timespec deadline = soon();                                                             \
    pthread_mutex_lock(mutex);                                                                     \
    pthread_mutex_timedlock(mutex, &deadline);                                                     \
    pthread_mutex_unlock(mutex);                                                                   \
  } while (0)
