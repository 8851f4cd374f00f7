/* A thread, named by the first argument, waits once for main's lock, inside gate.c's library. */
#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

void gate_pass(pthread_mutex_t *lock);

static pthread_mutex_t gate_lock = PTHREAD_MUTEX_INITIALIZER;

static void *visit(void *name) {
  pthread_setname_np(pthread_self(), name);
  gate_pass(&gate_lock); /* WAIT LINE */
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t visitor;
  pthread_mutex_lock(&gate_lock);
  pthread_create(&visitor, NULL, visit, argv[1]); /* CREATE LINE */
  /* glibc sets this to 2 once the lock has a waiter. */
  while (__atomic_load_n(&gate_lock.__data.__lock, __ATOMIC_RELAXED) != 2)
    usleep(1000);
  usleep(20000);
  pthread_mutex_unlock(&gate_lock); /* SIGNAL LINE */
  pthread_join(visitor, NULL);
  return 0;
}
