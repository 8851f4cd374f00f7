/* At -O2 these functions end in jumps, and so are on no stack. */
#include <time.h>

#define APART __attribute__((noinline))

static const struct timespec moment = {0, 1000000};

APART void rest(void) {
  nanosleep(&moment, NULL); /* TAIL WAIT */
}

APART void either(int choice) {
  if (choice == 1)
    rest();
  else
    clock_nanosleep(CLOCK_MONOTONIC, 0, &moment, NULL); /* CHOSEN WAIT */
}

APART void uncertain(int choice) {
  if (choice == 1)
    rest();
  else
    nanosleep(&moment, NULL);
}

int main(int argc, char **argv) {
  either(argc);
  either(argc + 1);
  uncertain(argc); /* UNCERTAIN CALL */
  return 0;
}
