/* One thread works among many that sleep where no wrapper sees, which makes each look at them dear.
 */
#define _GNU_SOURCE
#include "../spin.h"

#include <pthread.h>
#include <unistd.h>

static void *idle(void *nothing) {
  for (;;)
    pause();
}

__attribute__((noinline)) static void work(void) {
  for (double end = now_ms() + 2000; now_ms() < end;)
    for (volatile int i = 0; i < 100000; i++) {
    }
}

int main(void) {
  spin(50);
  for (int i = 0; i < 400; i++)
    pthread_create(&(pthread_t){0}, NULL, idle, NULL);
  work();
}
