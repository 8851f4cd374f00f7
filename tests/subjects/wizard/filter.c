/* Copies its input to its output in capitals, after one wait for a lock that a second thread holds.
 * An argument names a library to load first. */
#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int held;

static void *hold(void *unused) {
  pthread_mutex_lock(&output_lock);
  held = 1;
  usleep(200 * 1000);
  pthread_mutex_unlock(&output_lock);
  return NULL;
}

int main(int argc, char **argv) {
  if (argc > 1 && dlopen(argv[1], RTLD_NOW) == NULL)
    return 1;
  pthread_t holder;
  pthread_create(&holder, NULL, hold, NULL);
  while (!held)
    ;
  pthread_mutex_lock(&output_lock); /* WAIT LINE */
  for (int c = getchar(); c != EOF; c = getchar())
    putchar(toupper(c));
  pthread_mutex_unlock(&output_lock);
  return pthread_join(holder, NULL);
}
