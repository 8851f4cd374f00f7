/* Prints a letter for each SIGINT or SIGTERM, and lives on until stdin ends. */
#include <signal.h>
#include <unistd.h>

static void note(int number) {
  if (write(STDOUT_FILENO, number == SIGINT ? "I\n" : "T\n", 2) < 0)
    _exit(1);
}

int main(void) {
  signal(SIGINT, note);
  signal(SIGTERM, note);
  char byte = '\n';
  if (write(STDOUT_FILENO, &byte, 1) < 0)
    return 1;
  while (read(STDIN_FILENO, &byte, 1) > 0)
    continue;
  return 0;
}
