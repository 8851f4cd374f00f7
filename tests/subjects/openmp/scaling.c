/* A fifth of its time on one thread is serial. */
#include "../spin.h"

int main(void) {
  nap(50);
#pragma omp parallel for
  for (int i = 0; i < 4; i++)
    nap(50);
  return 0;
}
