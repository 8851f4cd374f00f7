/* A plug-in whose caller waits on a semaphore that nobody posts. */
#include <semaphore.h>
#include <time.h>

static sem_t plugin_semaphore;
static volatile int result;

void run_plugin(void);

void run_plugin(void) {
  struct timespec until;
  sem_init(&plugin_semaphore, 0, 0);
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += 50000000;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  result = sem_timedwait(&plugin_semaphore, &until);
}
