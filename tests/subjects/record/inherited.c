/* Prints all that a process inherits besides its environment. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    if (action.sa_handler != SIG_DFL || sigismember(&mask, number))
      printf("signal %d ignored %d blocked %d\n", number, action.sa_handler == SIG_IGN,
             sigismember(&mask, number));
  }
  for (int fd = 0; fd < 1024; fd++)
    if (fcntl(fd, F_GETFD) >= 0)
      printf("descriptor %d flags %x\n", fd, (unsigned)fcntl(fd, F_GETFL));
  int subreaper = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &subreaper);
  printf("group %d umask %o subreaper %d\n", getpgrp(), umask(0), subreaper);
  for (int i = 0; i < argc; i++)
    printf("argument %s\n", argv[i]);
  return 0;
}
