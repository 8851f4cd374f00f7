/* Waits on locks inside C's kinds of static variable, one of them from an inlined function. */
#include "stall.h"

typedef struct {
  long hits;
  pthread_mutex_t lock;
} Shard;

struct {
  int size;
  Shard shards[4];
  union {
    char padding[64];
    pthread_mutex_t padded;
  };
} cache; /* CACHE DEFINITION */

static pthread_mutex_t grid[2][3];

static inline __attribute__((always_inline)) void visit(Shard *shard) {
  STALL(&shard->lock); /* SHARD WAIT */
  shard->hits++;
}

static __attribute__((noinline)) void count(int times) {
  static pthread_mutex_t guard; /* GUARD DEFINITION */
  while (times-- > 0)
    STALL(&guard); /* GUARD WAIT */
}

static void *worker(void *unused) { /* WORKER ENTRY */
  visit(&cache.shards[3]);          /* SHARD CALL */
  STALL(&cache.padded);
  STALL(&grid[1][2]);
  count(2);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  return pthread_join(thread, NULL);
}
