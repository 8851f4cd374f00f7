/* Copies stdin to stdout, and waits on echo_lock once a line, so that a test can pace it. With a
 * plug-in as its argument, it first runs that. */
#include "handover.h"

#include <dlfcn.h>
#include <stdio.h>

static pthread_mutex_t echo_lock = PTHREAD_MUTEX_INITIALIZER;

int main(int argc, char **argv) {
  if (argc > 1)
    ((void (*)(void))dlsym(dlopen(argv[1], RTLD_NOW), "run_plugin"))(); /* PLUGIN LINE */
  for (int byte; (byte = getchar()) != EOF;) {
    if (byte == '\n')
      hand_over(&echo_lock);
    putchar(byte);
    fflush(stdout);
  }
  return 0;
}
