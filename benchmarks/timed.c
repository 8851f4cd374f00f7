/* usage: timed FILE PROGRAM [ARG...]. Runs the program and writes its nanoseconds to FILE. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct timespec start, end;
  pid_t child;
  int status = 1;
  clock_gettime(CLOCK_MONOTONIC, &start);
  if (argc < 3 || posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ) != 0)
    return 127;
  waitpid(child, &status, 0);
  clock_gettime(CLOCK_MONOTONIC, &end);
  FILE *file = fopen(argv[1], "w");
  if (!file)
    return 1;
  fprintf(file, "%ld\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
  return fclose(file) != 0 || status != 0;
}
