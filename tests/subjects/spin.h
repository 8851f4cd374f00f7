/* Busy for a length of wall time, so that planted answers hold on a loaded machine too. */
#pragma once

#include <time.h>

static inline double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline void spin(double ms) {
  for (double end = now_ms() + ms; now_ms() < end;) {
  }
}

static inline void nap(double ms) {
  long ns = (long)(ms * 1e6);
  struct timespec length = {ns / 1000000000, ns % 1000000000};
  nanosleep(&length, NULL);
}
