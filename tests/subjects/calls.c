/* usage: calls NAME. main blocks for 100 ms in that call, until another thread acts. */
#define _GNU_SOURCE
#include "spin.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/msg.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *name;
static int ends[2], pair[2], event, locked, queue;
static pthread_t first;
static char buffer[1 << 17] = "private";
static struct {
  long type;
  char text[8];
} message = {1};

static void *waker(void *unused) {
  nap(100);
  if (strcmp(name, "full_pipe") == 0)
    return read(ends[0], buffer, sizeof buffer) > 0 ? unused : buffer;
  ssize_t written = write(ends[1], "private\n", 8) + send(pair[1], "private", 7, 0);
  eventfd_write(event, (eventfd_t)written);
  flock(locked, LOCK_UN);
  msgsnd(queue, &message, 1, 0);
  pthread_kill(first, SIGUSR1);
  return unused;
}

#define CASE(chosen, call)                                                                         \
  if (strcmp(name, #chosen) == 0)                                                                  \
  result = (long)(call)

int main(int argc, char **argv) {
  name = argc > 1 ? argv[1] : "";
  first = pthread_self();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  if (pipe(ends) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0)
    return 1;
  event = eventfd(0, 0);
  queue = msgget(IPC_PRIVATE, 0600);
  locked = open("my lock", O_RDWR | O_CREAT, 0600);
  flock(locked, LOCK_EX);
  int epoll = epoll_create1(0);
  epoll_ctl(epoll, EPOLL_CTL_ADD, event, &(struct epoll_event){.events = EPOLLIN});
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(ends[0], &readable);
  FILE *stream = fdopen(ends[0], "r");
  for (int i = 0; i < 1000; i++)
    poll(&(struct pollfd){ends[1], POLLOUT}, 1, -1);

  pthread_t thread;
  pthread_create(&thread, NULL, waker, NULL);
  long result = -1;
  CASE(pipe, read(ends[0], buffer, 8));
  CASE(full_pipe, write(ends[1], buffer, sizeof buffer));
  CASE(stream_pipe, fgets(buffer, 20, stream));
  CASE(socket, recv(pair[0], buffer, 7, 0));
  CASE(eventfd, read(event, buffer, 8));
  CASE(poll, poll(&(struct pollfd){pair[0], POLLIN}, 1, -1));
  CASE(select_poll, select(ends[0] + 1, &readable, NULL, NULL, NULL));
  CASE(epoll_poll, epoll_wait(epoll, &(struct epoll_event){0}, 1, -1));
  CASE(file, flock(open("my lock", O_RDWR), LOCK_EX));
  CASE(queue, msgrcv(queue, &message, 8, 0, 0));
  CASE(signal, sigwaitinfo(&signals, NULL));
  pthread_join(thread, NULL);
  msgctl(queue, IPC_RMID, NULL);
  return result < 0;
}
