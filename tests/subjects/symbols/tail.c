/* At -O2, rest() ends in a jump, and so is on no stack. either() has two, and stays unknown. */
#include <time.h>

static const struct timespec moment = {0, 1000000};

__attribute__((noinline)) void rest(void) {
  nanosleep(&moment, NULL); /* TAIL WAIT */
}

__attribute__((noinline)) void either(int choice) {
  if (choice)
    nanosleep(&moment, NULL);
  else
    clock_nanosleep(CLOCK_MONOTONIC, 0, &moment, NULL);
}

int main(int argc, char **argv) {
  rest();
  either(argc); /* EITHER CALL */
  return 0;
}
