/* usage: modes fcntl|ioctl. Reads much from a pipe that does not block, makes it one that does by
 * that call, and then waits on it 30 times, each for some microseconds. */
#define _GNU_SOURCE
#include "spin.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int requests[2], replies[2];

/* It runs only while main is blocked. */
static void *answer(void *unused) {
  for (char byte; read(requests[0], &byte, 1) == 1;) {
    spin(0.01);
    if (write(replies[1], &byte, 1) != 1)
      break;
  }
  return unused;
}

int main(int argc, char **argv) {
  static char buffer[1 << 16];
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  if (argc < 2 || sched_setaffinity(0, sizeof one, &one) || pipe(requests) ||
      pipe2(replies, O_NONBLOCK))
    return 1;
  pthread_t thread;
  pthread_create(&thread, NULL, answer, NULL);
  pthread_setschedparam(thread, SCHED_IDLE, &(struct sched_param){0});
  nap(5);
  for (int i = 0; i < 10; i++)
    if (write(replies[1], buffer, sizeof buffer) != read(replies[0], buffer, sizeof buffer))
      return 1;

  if (strcmp(argv[1], "ioctl") == 0 ? ioctl(replies[0], FIONBIO, &(int){0})
                                    : fcntl(replies[0], F_SETFL, 0))
    return 1;
  for (int i = 0; i < 30; i++)
    if (write(requests[1], buffer, 1) != 1 || read(replies[0], buffer, 1) != 1)
      return 1;
  return 0;
}
