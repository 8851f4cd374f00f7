/* usage: server requests|frames [fixed].
 *
 * requests: a pool serves a request every 4 ms until it is stopped, while a timer thread now and
 * then holds the cache's lock for 30 ms. frames: 1,000 frames, of which one takes 50 ms longer. */
#include "spin.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER,
                       queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_came = PTHREAD_COND_INITIALIZER;
static int waiting;
static bool fixed;

static __attribute__((noinline)) void serve(void) {
  if (!fixed)
    pthread_mutex_lock(&cache_lock); /* REQUEST WAITS */
  spin(0.01);
  if (!fixed)
    pthread_mutex_unlock(&cache_lock);
  spin(1);
}

static void *worker(void *unused) {
  for (;;) {
    pthread_mutex_lock(&queue_lock);
    while (!waiting)
      pthread_cond_wait(&work_came, &queue_lock);
    waiting--;
    pthread_mutex_unlock(&queue_lock);
    serve();
  }
  return unused;
}

static void *clients(void *unused) {
  for (;;) {
    nap(4);
    pthread_mutex_lock(&queue_lock);
    waiting++;
    pthread_cond_signal(&work_came);
    pthread_mutex_unlock(&queue_lock);
  }
  return unused;
}

static void *timer(void *unused) {
  for (int tick = 1;; tick++) {
    nap(20);
    pthread_mutex_lock(&cache_lock);
    if (tick % 10 == 0)
      nap(30);
    pthread_mutex_unlock(&cache_lock); /* TIMER RELEASES */
  }
  return unused;
}

static __attribute__((noinline)) void load_level(void) {
  usleep(50000); /* HITCH */
  spin(0.01);
}

int main(int argc, char **argv) {
  fixed = argc > 2;
  if (argc > 1 && strcmp(argv[1], "frames") == 0) {
    for (int frame = 0; frame < 1000; frame++) {
      spin(0.3);
      if (frame == 600)
        load_level();
      usleep(700); /* VSYNC */
    }
    return 0;
  }
  pthread_t thread;
  for (int i = 0; i < 10; i++)
    pthread_create(&thread, NULL, i == 0 ? clients : i == 1 ? timer : worker, NULL);
  pause();
  return 0;
}
