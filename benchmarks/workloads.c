/* More that a profiler can be slow on than lockbench has.
 * usage: workloads NAME [OPERATIONS]     prints nanoseconds an operation */
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MANY_LOCKS (1 << 20)
#define MOST_THREADS 10000
#define APART static __attribute__((noinline))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, locks[MANY_LOCKS];
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t together;
static sem_t turns[MOST_THREADS];
static atomic_int word;
static int pipes[2][2];
static long each, n_threads;

/* A step takes about a nanosecond. */
static void work(int steps) {
  uint64_t x = 1;
  for (int i = 0; i < steps; i++) {
    x = x * 6364136223846793005U + 1;
    __asm__ volatile("" : "+r"(x)::"memory");
  }
}

static void hold(pthread_mutex_t *mutex, int steps) {
  pthread_mutex_lock(mutex);
  work(steps);
  pthread_mutex_unlock(mutex);
}

static uint32_t mix(long me, long turn) {
  return (uint32_t)((uint64_t)(turn * 1024 + me) * 0x9e3779b97f4a7c15U >> 32);
}

static void crowd(long me, long turn) {
  hold(&locks[mix(me, turn) % 16], 200);
  work(1000);
}

static void many_locks(long me, long turn) {
  hold(&locks[mix(me, turn) % MANY_LOCKS], 50);
}

/* The last twelve calls each take one of two ways, which makes 4,096 stacks. */
APART void descend(int depth, uint32_t way) {
  if (depth == 0) {
    hold(&lock, 400);
  } else if (depth <= 12 && way >> depth & 1) {
    descend(depth - 1, way);
    __asm__ volatile("nop");
  } else {
    descend(depth - 1, way);
  }
  __asm__ volatile("");
}

static void deep_stacks(long me, long turn) {
  descend(100, mix(me, turn));
}

static void rwlock(long me, long turn) {
  (turn % 10 ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&table);
  work(200);
  pthread_rwlock_unlock(&table);
  work(200);
}

/* Each operation is one wait. */
static void ring(long me, long turn) {
  sem_wait(&turns[me]);
  sem_post(&turns[(me + 1) % n_threads]);
}

/* The whole path of a wait, with its stack, for a call that the kernel refuses at once. */
static void no_wait(long me, long turn) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, NULL);
}

static void futex(long me, long turn) {
  while (word != me)
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, !me, NULL);
  word = !me;
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
}

static void pipe_turn(long me, long turn) {
  char byte = 0;
  if (write(pipes[!me][1], &byte, 1) != 1 || read(pipes[me][0], &byte, 1) != 1)
    abort();
}

static void io(long me, long turn) {
  static int zeros;
  char byte;
  zeros = zeros ? zeros : open("/dev/zero", O_RDONLY);
  if (read(zeros, &byte, 1) != 1)
    abort();
}

static void omp_region(long me, long turn) {
#pragma omp parallel num_threads(2)
  work(1);
}

static void omp_barrier(long me, long turn) {
  if (turn > 0)
    return;
#pragma omp parallel num_threads(2)
  for (long i = 0; i < each; i++) {
#pragma omp barrier
  }
}

static const struct Mode {
  const char *name;
  void (*turn)(long me, long turn);
  long threads, operations;
} modes[] = {{"64-threads", crowd, 64, 512000},
             {"1000-threads", crowd, 1000, 500000},
             {"million-locks", many_locks, 2, 4000000},
             {"deep-stacks", deep_stacks, 2, 400000},
             {"rwlock", rwlock, 2, 800000},
             {"ring", ring, 10, 60000},
             {"10000-ring", ring, MOST_THREADS, 100000},
             {"futex", futex, 2, 60000},
             {"pipe", pipe_turn, 2, 60000},
             {"io", io, 1, 1000000},
             {"no-wait", no_wait, 1, 1000000},
             {"omp-region", omp_region, 1, 200000},
             {"omp-barrier", omp_barrier, 1, 500000}},
  *mode;

static void *run(void *me) {
  pthread_barrier_wait(&together);
  for (long turn = 0; turn < each; turn++)
    mode->turn((long)me, turn);
  return NULL;
}

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv) {
  static pthread_t threads[MOST_THREADS];
  for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++)
    mode = strcmp(argv[1], modes[i].name) == 0 ? &modes[i] : mode;
  if (!mode || pipe(pipes[0]) || pipe(pipes[1])) {
    fputs("usage: workloads NAME [OPERATIONS]\n", stderr);
    return 2;
  }
  each = (argc > 2 ? atol(argv[2]) : mode->operations) / mode->threads;
  n_threads = mode->threads;
  for (long i = 0; i < n_threads; i++)
    sem_init(&turns[i], 0, i == 0);
  pthread_barrier_init(&together, NULL, (unsigned)mode->threads);
  double start = now_ns();
  for (long i = 0; i < mode->threads; i++)
    pthread_create(&threads[i], NULL, run, (void *)i);
  for (long i = 0; i < mode->threads; i++)
    pthread_join(threads[i], NULL);
  printf("%.1f\n", (now_ns() - start) / (double)(each * mode->threads));
  return 0;
}
