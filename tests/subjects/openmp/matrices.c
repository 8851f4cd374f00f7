/* Multiplies matrices through whichever BLAS it is linked to. */
#include <stdio.h>

#define N 1200

void cblas_dgemm(int order, int turn_a, int turn_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);

static double a[N * N], b[N * N], c[N * N];

int main(void) {
  enum {
    ROW_MAJOR = 101,
    AS_IS = 111
  };
  for (int i = 0; i < N * N; i++)
    a[i] = b[i] = i % 7;
  for (int turn = 0; turn < 12; turn++)
    cblas_dgemm(ROW_MAJOR, AS_IS, AS_IS, N, N, N, 1, a, N, b, N, 1, c, N);
  printf("%.0f\n", c[N + 1]);
  return 0;
}
