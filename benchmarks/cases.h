/* What the programs for accuracy.py are made of. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define IS(text) (strcmp(name, text) == 0)
#define FUNCTION static __attribute__((noinline, unused)) void

static const char *name;
static bool changed;
static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t shards[8];
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t meeting;
static _Thread_local volatile uint64_t sink;

/* A unit is about a microsecond. */
static inline __attribute__((always_inline)) void work(long units) {
  uint64_t x = 1;
  for (long i = 0; i < 700 * units; i++) {
    x = x * 6364136223846793005U + 1;
    __asm__ volatile("" : "+r"(x));
  }
  sink = x;
}

static inline void nap(long microseconds) {
  nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

static inline void take(pthread_mutex_t *lock, bool removed) {
  if (!removed)
    pthread_mutex_lock(lock);
}

static inline void give(pthread_mutex_t *lock, bool removed) {
  if (!removed)
    pthread_mutex_unlock(lock);
}

static inline void hold(pthread_mutex_t *lock, bool removed, long units, long sleep) {
  take(lock, removed);
  work(units);
  if (sleep)
    nap(sleep);
  give(lock, removed);
}

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t moved;
  int items;
} Queue;
static Queue queues[2] = {{PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER},
                          {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}};

static inline void move(Queue *queue, int by) {
  pthread_mutex_lock(&queue->lock);
  while (queue->items + by < 0 || queue->items + by > 4)
    pthread_cond_wait(&queue->moved, &queue->lock);
  queue->items += by;
  pthread_cond_broadcast(&queue->moved);
  pthread_mutex_unlock(&queue->lock);
}

FUNCTION slow(long units) {
  work(units);
}

FUNCTION other(long units) {
  work(units + 1);
}

FUNCTION fetch(long microseconds) {
  nap(microseconds);
  sink++;
}
