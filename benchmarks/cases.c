/* usage: cases NAME [changed]. Programs with a switch that really makes the change which
 * accuracy.py asks Tautline to predict. Work is a count of operations, not a length of time. */
#include "cases.h"

static sem_t full, empty;

static void lock_turn(long me, long turn) {
  if (IS("busy-lock") || IS("busy-lock-one-cpu")) {
    hold(&first, changed, 2000, 0);
    work(300);
  } else if (IS("sleepy-lock")) {
    hold(&first, changed, 0, 2000);
    nap(1000);
  } else if (IS("decoy")) {
    hold(me < 2 ? &first : &second, me >= 2 && changed, 0, me < 2 ? 3000 : 800);
  } else if (IS("second-path")) {
    hold(me < 2 ? &first : &second, me < 2 && changed, 0, me < 2 ? 3000 : 2000);
  } else if (IS("next-lock")) {
    hold(&first, changed, 0, 2000);
    hold(&second, false, 0, 1200);
  } else if (IS("shorten")) {
    hold(&first, false, changed ? 1000 : 2000, 0);
    work(500);
  } else if (IS("split")) {
    uint32_t hash = (uint32_t)(turn * 4 + me + 1) * 0x9e3779b1U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    hold(changed ? &shards[(hash ^ hash >> 13) % 8] : &first, false, 0, 1500);
  } else if (IS("rwlock")) {
    if (!changed)
      (me ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&table);
    nap(me ? 1500 : 3000);
    if (!changed)
      pthread_rwlock_unlock(&table);
    nap(2000);
  } else if (IS("nested-locks")) {
    take(&first, changed);
    nap(1500);
    hold(&second, false, 0, 700);
    give(&first, changed);
  } else if (IS("mixed-lock")) {
    hold(&first, changed, 600, 1000);
    work(400);
  } else if (IS("quick-lock")) {
    for (int i = 0; i < 20; i++) {
      hold(&first, changed, 100, 0);
      work(20);
    }
  }
}

static void stage_turn(long me, long turn) {
  if (IS("slow-producer") || IS("slow-consumer") || IS("pipeline-two-cpus")) {
    bool is_slow = me == IS("slow-consumer");
    if (me)
      move(&queues[0], -1);
    (is_slow ? slow : other)(!is_slow ? 2000 : changed && !IS("pipeline-two-cpus") ? 1000 : 4000);
    if (!me)
      move(&queues[0], 1);
  } else if (IS("three-stages")) {
    if (me)
      move(&queues[me - 1], -1);
    me == 1 ? fetch(changed ? 2500 : 5000) : nap(me ? 1500 : 3000);
    if (me < 2)
      move(&queues[me], 1);
  } else if (IS("semaphores")) {
    sem_wait(me ? &full : &empty);
    me ? slow(changed ? 2000 : 4000) : other(1000);
    sem_post(me ? &empty : &full);
  } else if (IS("pool") && me == 0) {
    for (int i = 0; i < 3; i++)
      move(&queues[0], 1);
  } else if (IS("pool")) {
    move(&queues[0], -1);
    work(1500);
  } else if (IS("barrier") || IS("barrier-varying")) {
    work(changed ? 3000 : (IS("barrier") ? me : (me + turn) % 2) ? 4500 : 1500);
    pthread_barrier_wait(&meeting);
  } else if (IS("half-the-work")) {
    slow(changed ? 1000 : 3000);
    other(2000);
  } else if (IS("more-cpus") || IS("fewer-cpus")) {
    work(2000);
    hold(&first, false, 100, 0);
  }
}

static void *run(void *number) {
  for (long turn = 0; turn < 150; turn++) {
    lock_turn((long)number, turn);
    stage_turn((long)number, turn);
  }
  return NULL;
}

static void run_regions(void) {
  for (int turn = 0; turn < 20; turn++) {
    if (IS("omp-serial"))
      slow(changed ? 5000 : 20000);
#pragma omp parallel for num_threads(2) schedule(static) /* REGION */
    for (int i = 0; i < 8; i++) {
      if (IS("omp-critical") && !changed) {
#pragma omp critical(books)
        work(3000);
      } else {
        work(IS("omp-triangle") && !changed ? 750L * i + 375 : 3000);
      }
    }
  }
}

int main(int argc, char **argv) {
  name = argc > 1 ? argv[1] : "";
  changed = argc > 2;
  if (strncmp(name, "omp", 3) == 0) {
    run_regions();
    return 0;
  }
  long count = IS("three-stages") || IS("nested-locks") || IS("mixed-lock") ? 3
               : IS("sleepy-lock") || IS("decoy") || IS("second-path") || IS("next-lock") ||
                       IS("split") || IS("rwlock") || IS("pool") || IS("more-cpus")
                   ? 4
                   : 2;
  pthread_barrier_init(&meeting, NULL, 2);
  sem_init(&full, 0, 0);
  sem_init(&empty, 0, 4);
  pthread_t threads[4];
  for (long i = 0; i < count; i++)
    pthread_create(&threads[i], NULL, run, (void *)i);
  for (long i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
