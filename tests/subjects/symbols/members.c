/* Locks on the heap, reached in ways that do and do not tell which member they are. */
#include "../spin.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
  pthread_mutex_t head_lock, tail_lock;
} Queue;

struct server {
  Queue *queue;
  pthread_mutex_t lock;
};

static __attribute__((noinline)) void hold_any(struct server *server, pthread_mutex_t *lock) {
  pthread_mutex_lock(lock);
  nap(server ? 20 : 0);
  pthread_mutex_unlock(lock);
}

static void *work(void *data) {
  struct server *server = data;
  pthread_mutex_lock(&server->queue->tail_lock);
  nap(20);
  pthread_mutex_unlock(&server->queue->tail_lock);
  pthread_mutex_lock(&server->lock);
  nap(40);
  pthread_mutex_unlock(&server->lock);
  for (int i = 0; i < 5; i++)
    hold_any(server, &server->queue->head_lock);
  return NULL;
}

int main(void) {
  static struct server *server;
  server = calloc(1, sizeof *server);
  server->queue = calloc(1, sizeof *server->queue);
  pthread_t thread;
  pthread_create(&thread, NULL, work, server);
  work(server);
  return pthread_join(thread, NULL);
}
