/* The calls that change what a descriptor stands for. */
#include "collector/calls.h"

#include <stdarg.h>

TL_WRAPPER int close(int fd) {
  tl_channels_forget(TL_CALLER, fd);
  return TL_REAL(close)(fd);
}

TL_WRAPPER int fclose(FILE *file) {
  if (file && file->_IO_write_ptr > file->_IO_write_base && tl_call_is_watched())
    tl_channels_signal(TL_CALLER, file->_fileno, TL_WRITING);
  tl_channels_forget(TL_CALLER, file ? file->_fileno : -1);
  return TL_REAL(fclose)(file);
}

static int made(int fd) {
  tl_channels_forget(NULL, fd);
  return fd;
}

static int made_two(int result, const int fds[2]) {
  if (result == 0) {
    made(fds[0]);
    made(fds[1]);
  }
  return result;
}

TL_WRAPPER int dup2(int from, int to) {
  return made(TL_REAL(dup2)(from, to));
}

TL_WRAPPER int dup3(int from, int to, int flags) {
  return made(TL_REAL(dup3)(from, to, flags));
}

TL_WRAPPER int eventfd(unsigned count, int flags) {
  return made(TL_REAL(eventfd)(count, flags));
}

TL_WRAPPER int pipe(int fds[2]) {
  return made_two(TL_REAL(pipe)(fds), fds);
}

TL_WRAPPER int pipe2(int fds[2], int flags) {
  return made_two(TL_REAL(pipe2)(fds, flags), fds);
}

TL_WRAPPER int socketpair(int domain, int type, int protocol, int fds[2]) {
  int result = TL_REAL(socketpair)(domain, type, protocol, fds);
  if (result == 0 && tl_process_mode() != TL_RAW_STOPPED)
    tl_channels_pair(fds[0], fds[1]);
  return result;
}

TL_WRAPPER int ioctl(int fd, unsigned long request, ...) {
  va_list list;
  va_start(list, request);
  void *argument = va_arg(list, void *);
  va_end(list);
  if (request == FIONBIO)
    tl_channels_forget_mode(fd);
  return TL_REAL(ioctl)(fd, request, argument);
}

TL_WRAPPER int epoll_ctl(int epoll_fd, int operation, int fd, struct epoll_event *event) {
  int result = TL_REAL(epoll_ctl)(epoll_fd, operation, fd, event);
  if (result == 0 && operation == EPOLL_CTL_ADD && tl_process_mode() != TL_RAW_STOPPED)
    tl_channels_watch(epoll_fd, fd);
  return result;
}
