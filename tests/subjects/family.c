/* usage: family HOW. Starts a child in that way, which holds a process-shared lock for 100 ms while
 * the parent waits for it, and then takes another 50 ms to end. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  pthread_mutex_t lock;
  atomic_bool held, arrived;
} Shared;

static Shared *map_shared(void) {
  int fd = open("shared", O_RDWR | O_CREAT, 0600);
  if (fd < 0 || ftruncate(fd, sizeof(Shared)) != 0)
    abort();
  return mmap(NULL, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

static int be_child(void) {
  Shared *shared = map_shared();
  pthread_mutex_lock(&shared->lock);
  shared->held = 1;
  while (!shared->arrived)
    usleep(100);
  usleep(100000);
  pthread_mutex_unlock(&shared->lock); /* CHILD RELEASES */
  usleep(50000);
  return 0;
}

static void start_child(const char *how, char *self) {
  char *words[] = {self, "child", NULL}, command[4096];
  snprintf(command, sizeof command, "'%s' child &", self);
  pid_t pid;
  if (strcmp(how, "fork") == 0) {
    if (fork() == 0)
      _exit(be_child());
  } else if (strcmp(how, "vfork") == 0) {
    /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork): it is what is tested */
    if (vfork() == 0) {
      execv(self, words);
      _exit(1);
    }
  } else if (strcmp(how, "cleared") == 0) {
    if (fork() == 0)
      execve(self, words, (char *[]){NULL});
  } else if (strcmp(how, "posix_spawn") == 0) {
    posix_spawn(&pid, self, NULL, NULL, words, environ);
  } else if (system(command) != 0) {
    abort();
  }
}

int main(int argc, char **argv) {
  if (argc < 2 || strcmp(argv[1], "child") == 0)
    return be_child();
  Shared *shared = map_shared();
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutex_init(&shared->lock, &attributes);
  start_child(argv[1], argv[0]);
  while (!shared->held)
    usleep(100);
  shared->arrived = 1;
  pthread_mutex_lock(&shared->lock); /* PARENT WAITS */
  pthread_mutex_unlock(&shared->lock);
  wait(NULL);
  return 0;
}
