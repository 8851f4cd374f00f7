/* A healthy pool: three workers share out jobs of uneven length, and seldom meet at the queue. */
#include <pthread.h>
#include <time.h>

#define JOBS 200
#define WORKERS 3

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_moved = PTHREAD_COND_INITIALIZER;
static int put, taken;

static long processor_us(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static void *worker(void *unused) {
  for (;;) {
    pthread_mutex_lock(&queue_lock);
    while (taken == put)
      pthread_cond_wait(&queue_moved, &queue_lock);
    int job = taken++;
    pthread_cond_broadcast(&queue_moved);
    pthread_mutex_unlock(&queue_lock); /* TAKEN */
    if (job >= JOBS)
      return NULL;
    for (long end = processor_us() + 300 + job * 7919L % 1500; processor_us() < end;) {
    }
  }
}

int main(void) {
  pthread_t workers[WORKERS];
  for (int i = 0; i < WORKERS; i++)
    pthread_create(&workers[i], NULL, worker, NULL);
  nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
  for (int job = 0; job < JOBS + WORKERS; job++) {
    pthread_mutex_lock(&queue_lock);
    while (put - taken == 4)
      pthread_cond_wait(&queue_moved, &queue_lock);
    put++;
    pthread_cond_broadcast(&queue_moved);
    pthread_mutex_unlock(&queue_lock);
  }
  for (int i = 0; i < WORKERS; i++)
    pthread_join(workers[i], NULL);
  return 0;
}
