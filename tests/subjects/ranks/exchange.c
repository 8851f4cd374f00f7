/* Rank 0 waits 100 ms for the last rank, in each way in turn. */
#include "../spin.h"

#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size, number = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int last = size - 1;
  double lag = rank == last ? 100 : 0;
  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);

  nap(lag);
  MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* ALLREDUCE */
  nap(lag);
  if (rank == last)
    MPI_Send(&number, 1, MPI_INT, last, 0, reversed); /* SEND */
  if (rank == 0)
    MPI_Recv(&number, 1, MPI_INT, 0, 0, reversed, MPI_STATUS_IGNORE); /* RECEIVE */
  nap(lag);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == last)
    MPI_Isend(&number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  if (rank == 0)
    MPI_Irecv(&number, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a null request may be waited for */
  MPI_Wait(&request, MPI_STATUS_IGNORE); /* WAIT LINE */
  nap(lag);
  MPI_Bcast(&number, 1, MPI_INT, 0, reversed); /* BROADCAST */
  MPI_Comm_free(&reversed);
  return MPI_Finalize();
}
