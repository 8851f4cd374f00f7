/* usage: later-cases NAME [changed]. As cases.c, for the cases that replay was not built on. */
#include "cases.h"

static long scatter(long me, long turn, long range) {
  return (long)((uint64_t)(turn * 8 + me + 1) * 0xbf58476d1ce4e5b9U >> 40) % range;
}

static void bank(long me, long turn) {
  work(200 + scatter(me, turn, 400));
  hold(&first, changed, 500 + scatter(me, turn + 500, 1500), 0);
}

static void logger(long me, long turn) {
  work(800);
  hold(&first, false, 0, changed ? 700 : 3000);
}

static void idle_decoy(long me, long turn) {
  if (me == 0)
    work(4000);
  else
    hold(&second, changed, 0, 500);
}

static void two_locks_both(long me, long turn) {
  hold(&first, changed, 0, 1400);
  hold(&second, changed, 200, 900);
}

static void split_busy(long me, long turn) {
  for (long i = 0; i < 4; i++) {
    hold(changed ? &shards[scatter(me, 4 * turn + i, 4)] : &first, false, 500, 0);
    work(100);
  }
}

static void reader_cache(long me, long turn) {
  (me ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&table);
  work((me ? 1200 : 2400) / (changed ? 3 : 1));
  pthread_rwlock_unlock(&table);
  work(600);
}

static void pool(long me, long turn) {
  static _Atomic long jobs;
  for (int i = 0; me == 0 && i < 3; i++)
    move(&queues[0], 1);
  if (me == 0)
    return;
  move(&queues[0], -1);
  if (IS("uneven-pool")) {
    work(200 + scatter(0, jobs++, 3000));
  } else {
    slow(changed ? 1500 : 3000);
    other(500);
  }
}

static void disk_stage(long me, long turn) {
  if (me == 0) {
    fetch(changed ? 1000 : 4000);
    move(&queues[0], 1);
  } else {
    move(&queues[0], -1);
    work(3000);
  }
}

static void phases(long me, long turn) {
  work(1000 + scatter(me, turn, 2000));
  pthread_barrier_wait(&meeting);
}

static void three_at_a_barrier(long me, long turn) {
  nap(changed ? 2000 : 1000 * (1 + me));
  pthread_barrier_wait(&meeting);
}

static void omp_steps(long me, long turn) {
  work(500);
#pragma omp parallel for num_threads(2) schedule(static) /* REGION */
  for (int i = 0; i < 4; i++)
    work(changed ? 1000 : i == 0 ? 2500 : 500);
}

static const struct Case {
  const char *name;
  void (*turn)(long me, long turn);
  long threads;
} cases[] = {{"bank", bank, 2},
             {"logger", logger, 3},
             {"idle-decoy", idle_decoy, 4},
             {"two-locks-both", two_locks_both, 3},
             {"split-busy", split_busy, 2},
             {"reader-cache", reader_cache, 2},
             {"uneven-pool", pool, 4},
             {"pool-faster-jobs", pool, 4},
             {"disk-stage", disk_stage, 2},
             {"phases-one-cpu", phases, 2},
             {"three-at-a-barrier", three_at_a_barrier, 3},
             {"omp-steps", omp_steps, 1}},
  *chosen;

static void *run(void *number) {
  for (long turn = 0; turn < 150; turn++)
    chosen->turn((long)number, turn);
  return NULL;
}

int main(int argc, char **argv) {
  name = argc > 1 ? argv[1] : "";
  changed = argc > 2;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    chosen = IS(cases[i].name) ? &cases[i] : chosen;
  if (!chosen)
    return 2;
  pthread_t threads[4];
  pthread_barrier_init(&meeting, NULL, (unsigned)chosen->threads);
  for (long i = 0; i < chosen->threads; i++)
    pthread_create(&threads[i], NULL, run, (void *)i);
  for (long i = 0; i < chosen->threads; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
