#include "core/record/pace.h"

#include <pthread.h>

#define TRIES 5
#define LOCKS 256
#define SYSTEM_CALLS 8

TlTime tl_pace_processor_time(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * TL_SECOND + time.tv_nsec;
}

TlRawPace tl_pace_measure(void) {
  /* glibc spares any other mutex its atomic operations while a process has one thread. */
  pthread_mutexattr_t shared;
  pthread_mutexattr_init(&shared);
  pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_mutex_t mutex;
  pthread_mutex_init(&mutex, &shared);

  TlRawPace least = {UINT16_MAX, UINT16_MAX};
  for (int try = 0; try < TRIES; try++) {
    uint64_t start = tl_raw_monotonic_ns();
    for (int i = 0; i < LOCKS; i++) {
      pthread_mutex_lock(&mutex);
      pthread_mutex_unlock(&mutex);
    }
    uint64_t middle = tl_raw_monotonic_ns();
    for (int i = 0; i < SYSTEM_CALLS; i++)
      tl_pace_processor_time();
    uint64_t end = tl_raw_monotonic_ns();
    least.lock_ns = (uint16_t)MIN(least.lock_ns, (middle - start) / LOCKS);
    least.system_call_ns = (uint16_t)MIN(least.system_call_ns, (end - middle) / SYSTEM_CALLS);
  }
  pthread_mutex_destroy(&mutex);
  return least;
}
