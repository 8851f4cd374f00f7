/* Two threads wake each other as fast as they can, for the rounds given or, with 0, until stdin
 * ends. Prints its pid first and "done" last. */
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static sem_t ping, pong;

static void *answer(void *unused) {
  for (;;) {
    sem_wait(&ping);
    sem_post(&pong);
  }
  return unused;
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  pthread_t thread;
  sem_init(&ping, 0, 0);
  sem_init(&pong, 0, 0);
  pthread_create(&thread, NULL, answer, NULL);
  printf("%d\n", getpid());
  fflush(stdout);
  for (long i = 0; rounds ? i < rounds : poll(&(struct pollfd){0, POLLIN, 0}, 1, 0) == 0; i++) {
    sem_post(&ping);
    sem_wait(&pong);
  }
  puts("done");
  return 0;
}
