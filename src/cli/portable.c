/* The command of a folder made by scripts/bundle. It is linked statically, and starts the real one
 * with the loader and libraries beside that, so that it needs nothing of the system. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  enum {
    OWN_FAILURE = 125,
    OWN_WORDS = 4
  };
  char self[PATH_MAX] = "", *libraries, *loader, *command;
  char **words = calloc((size_t)argc + OWN_WORDS, sizeof *words);
  if (!words || readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
    perror("tautline: /proc/self/exe");
    return OWN_FAILURE;
  }
  if (asprintf(&libraries, "%.*s/lib", (int)(strrchr(self, '/') - self), self) < 0 ||
      asprintf(&loader, "%s/ld.so", libraries) < 0 ||
      asprintf(&command, "%s/tautline", libraries) < 0)
    return OWN_FAILURE;
  memcpy(words, (char *[OWN_WORDS]){loader, (char[]){"--library-path"}, libraries, command},
         OWN_WORDS * sizeof *words);
  memcpy(words + OWN_WORDS, argv + 1, (size_t)argc * sizeof *words);
  execv(loader, words);
  perror(loader);
  return OWN_FAILURE;
}
