/* A library that waits on its caller's behalf. */
#include <pthread.h>

void gate_pass(pthread_mutex_t *lock);

void gate_pass(pthread_mutex_t *lock) {
  pthread_mutex_lock(lock); /* LIBRARY LINE */
  pthread_mutex_unlock(lock);
}
