/* Reading, writing, polling and the like. What is transferred is never looked at. */
#include "collector/calls.h"
#include "collector/waits.h"

#include <errno.h>
#include <stdarg.h>

#undef fread_unlocked
#undef fwrite_unlocked

static TlRawOutcome outcome_of(bool failed) {
  return !failed ? TL_RAW_DONE : errno == EINTR ? TL_RAW_INTERRUPTED : TL_RAW_TIMED_OUT;
}

/* may_block, before and collect are of the arguments, and the last two also of result and call. */
#define CALL(Type, name, parameters, arguments, may_block, kind, fd, before, collect, failed)      \
  TL_TAIL Type name##_watched(TL_LIST parameters) {                                                \
    TlCall call = {TL_CALLER_OF(#name)};                                                           \
    before;                                                                                        \
    tl_call_begin(&call, kind);                                                                    \
    Type result = TL_REAL(name)(TL_LIST arguments);                                                \
    if (TL_UNLIKELY(tl_call_blocked(&call, fd))) {                                                 \
      collect;                                                                                     \
      tl_call_write(&call, kind, fd, failed);                                                      \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
  TL_WRAPPER Type name(TL_LIST parameters) {                                                       \
    return tl_call_is_watched() && (may_block) ? name##_watched(TL_LIST arguments)                 \
                                               : TL_REAL(name)(TL_LIST arguments);                 \
  }

#define ON_CHANNEL(Type, name, direction, fd, may_block, parameters, arguments, failed)            \
  CALL(Type, name, parameters, arguments, may_block, TL_RAW_DEVICE, fd,                            \
       tl_channels_signal(call.caller, fd, direction),                                             \
       tl_channels_collect(fd, direction, &call.mail), failed)
#define TRANSFER(name, direction, parameters, arguments)                                           \
  ON_CHANNEL(ssize_t, name, direction, fd, true, (int fd, TL_LIST parameters),                     \
             (fd, TL_LIST arguments), outcome_of(result < 0))
#define ON_FILE(Type, name, parameters, arguments)                                                 \
  CALL(Type, name, parameters, arguments, true, TL_RAW_DEVICE, fd, , , outcome_of(result < 0))
#define PLAIN(Type, name, kind, parameters, arguments)                                             \
  CALL(Type, name, parameters, arguments, true, kind, -1, , , outcome_of(result < 0))

/* clang-format off */
TRANSFER(read, TL_READING, (void *to, size_t size), (to, size))
TRANSFER(__read_chk, TL_READING, (void *to, size_t size, size_t room), (to, size, room))
TRANSFER(readv, TL_READING, (const struct iovec *parts, int count), (parts, count))
TRANSFER(recv, TL_READING, (void *to, size_t size, int flags), (to, size, flags))
TRANSFER(recvfrom, TL_READING, (void *to, size_t size, int flags, __SOCKADDR_ARG from, socklen_t *length), (to, size, flags, from, length))
TRANSFER(recvmsg, TL_READING, (struct msghdr *message, int flags), (message, flags))
TRANSFER(write, TL_WRITING, (const void *from, size_t size), (from, size))
TRANSFER(writev, TL_WRITING, (const struct iovec *parts, int count), (parts, count))
TRANSFER(send, TL_WRITING, (const void *from, size_t size, int flags), (from, size, flags))
TRANSFER(sendto, TL_WRITING, (const void *from, size_t size, int flags, __CONST_SOCKADDR_ARG to, socklen_t length), (from, size, flags, to, length))
TRANSFER(sendmsg, TL_WRITING, (const struct msghdr *message, int flags), (message, flags))
ON_CHANNEL(int, eventfd_read, TL_READING, fd, true, (int fd, eventfd_t *value), (fd, value), outcome_of(result < 0))
ON_CHANNEL(int, eventfd_write, TL_WRITING, fd, true, (int fd, eventfd_t value), (fd, value), outcome_of(result < 0))

ON_FILE(ssize_t, pread, (int fd, void *to, size_t size, off_t at), (fd, to, size, at))
ON_FILE(ssize_t, pread64, (int fd, void *to, size_t size, off64_t at), (fd, to, size, at))
ON_FILE(ssize_t, pwrite, (int fd, const void *from, size_t size, off_t at), (fd, from, size, at))
ON_FILE(ssize_t, pwrite64, (int fd, const void *from, size_t size, off64_t at), (fd, from, size, at))
ON_FILE(int, fsync, (int fd), (fd))
ON_FILE(int, fdatasync, (int fd), (fd))
ON_FILE(int, flock, (int fd, int operation), (fd, operation))
ON_FILE(int, lockf, (int fd, int command, off_t length), (fd, command, length))
PLAIN(int, accept, TL_RAW_SOCKET, (int fd, __SOCKADDR_ARG from, socklen_t *length), (fd, from, length))
PLAIN(int, accept4, TL_RAW_SOCKET, (int fd, __SOCKADDR_ARG from, socklen_t *length, int flags), (fd, from, length, flags))
PLAIN(int, connect, TL_RAW_SOCKET, (int fd, __CONST_SOCKADDR_ARG to, socklen_t length), (fd, to, length))

PLAIN(ssize_t, mq_receive, TL_RAW_QUEUE, (mqd_t queue, char *to, size_t size, unsigned *priority), (queue, to, size, priority))
PLAIN(ssize_t, mq_timedreceive, TL_RAW_QUEUE, (mqd_t queue, char *to, size_t size, unsigned *priority, const struct timespec *deadline), (queue, to, size, priority, deadline))
PLAIN(int, mq_send, TL_RAW_QUEUE, (mqd_t queue, const char *from, size_t size, unsigned priority), (queue, from, size, priority))
PLAIN(ssize_t, msgrcv, TL_RAW_QUEUE, (int queue, void *to, size_t size, long type, int flags), (queue, to, size, type, flags))
PLAIN(int, msgsnd, TL_RAW_QUEUE, (int queue, const void *from, size_t size, int flags), (queue, from, size, flags))
PLAIN(int, sigwait, TL_RAW_SIGNALS, (const sigset_t *set, int *number), (set, number))
PLAIN(int, sigwaitinfo, TL_RAW_SIGNALS, (const sigset_t *set, siginfo_t *info), (set, info))
PLAIN(int, sigtimedwait, TL_RAW_SIGNALS, (const sigset_t *set, siginfo_t *info, const struct timespec *limit), (set, info, limit))

/* A stream reaches the kernel through libc's own calls, which pass no wrapper. */
#define HAS_INPUT(size) ((size_t)(file->_IO_read_end - file->_IO_read_ptr) >= (size))
#define HAS_ROOM(size) (file->_IO_write_end - file->_IO_write_ptr > (ptrdiff_t)(size))
#define STREAM(Type, name, direction, suffices, parameters, arguments) \
  ON_CHANNEL(Type, name, direction, file->_fileno, file && file->_fileno >= 0 && !(suffices), parameters, arguments, TL_RAW_DONE)
STREAM(size_t, fread, TL_READING, HAS_INPUT(size * count), (void *to, size_t size, size_t count, FILE *file), (to, size, count, file))
STREAM(size_t, fread_unlocked, TL_READING, HAS_INPUT(size * count), (void *to, size_t size, size_t count, FILE *file), (to, size, count, file))
STREAM(size_t, fwrite, TL_WRITING, HAS_ROOM(size * count), (const void *from, size_t size, size_t count, FILE *file), (from, size, count, file))
STREAM(size_t, fwrite_unlocked, TL_WRITING, HAS_ROOM(size * count), (const void *from, size_t size, size_t count, FILE *file), (from, size, count, file))
STREAM(char *, fgets, TL_READING, HAS_INPUT(128), (char *to, int size, FILE *file), (to, size, file))
STREAM(ssize_t, getdelim, TL_READING, HAS_INPUT(128), (char **to, size_t *size, int end, FILE *file), (to, size, end, file))
STREAM(ssize_t, __getdelim, TL_READING, HAS_INPUT(128), (char **to, size_t *size, int end, FILE *file), (to, size, end, file))
STREAM(int, __overflow, TL_WRITING, false, (FILE *file, int byte), (file, byte))
STREAM(int, __uflow, TL_READING, false, (FILE *file), (file))
STREAM(int, fflush, TL_WRITING, file->_IO_write_ptr == file->_IO_write_base, (FILE *file), (file))
/* clang-format on */

static void collect_polled(const struct pollfd *fds, nfds_t count, TlRawMail *mail) {
  for (nfds_t i = 0; i < count; i++)
    if (fds[i].revents)
      tl_channels_collect(fds[i].fd, fds[i].revents & POLLOUT ? TL_WRITING : TL_READING, mail);
}

static void collect_selected(int count, const fd_set *set, TlDirection direction, TlRawMail *mail) {
  for (int fd = 0; set && fd < count && fd < FD_SETSIZE; fd++)
    if (FD_ISSET(fd, set))
      tl_channels_collect(fd, direction, mail);
}

#define POLL(name, may_block, collect, parameters, arguments)                                      \
  CALL(int, name, parameters, arguments, may_block, TL_RAW_POLL, -1, , if (result > 0)(collect),   \
       result == 0 ? TL_RAW_TIMED_OUT : outcome_of(result < 0))
#define POLLED collect_polled(fds, count, &call.mail)
#define SELECTED                                                                                   \
  (collect_selected(count, in, TL_READING, &call.mail),                                            \
   collect_selected(count, out, TL_WRITING, &call.mail))
#define WATCHED tl_channels_collect_watched(fd, &call.mail)

/* clang-format off */
POLL(poll, limit, POLLED, (struct pollfd *fds, nfds_t count, int limit), (fds, count, limit))
POLL(__poll_chk, limit, POLLED, (struct pollfd *fds, nfds_t count, int limit, size_t room), (fds, count, limit, room))
POLL(ppoll, true, POLLED, (struct pollfd *fds, nfds_t count, const struct timespec *limit, const sigset_t *mask), (fds, count, limit, mask))
POLL(select, true, SELECTED, (int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *limit), (count, in, out, errors, limit))
POLL(pselect, true, SELECTED, (int count, fd_set *in, fd_set *out, fd_set *errors, const struct timespec *limit, const sigset_t *mask), (count, in, out, errors, limit, mask))
POLL(epoll_wait, limit, WATCHED, (int fd, struct epoll_event *events, int room, int limit), (fd, events, room, limit))
POLL(epoll_pwait, limit, WATCHED, (int fd, struct epoll_event *events, int room, int limit, const sigset_t *mask), (fd, events, room, limit, mask))
/* clang-format on */

#define FCNTL(name)                                                                                \
  TL_WRAPPER int name(int fd, int command, ...) {                                                  \
    va_list list;                                                                                  \
    va_start(list, command);                                                                       \
    void *argument = va_arg(list, void *);                                                         \
    va_end(list);                                                                                  \
    TlCall call = {TL_CALLER};                                                                     \
    if ((command == F_SETLKW || command == F_OFD_SETLKW) && tl_call_is_watched())                  \
      tl_call_begin(&call, TL_RAW_DEVICE);                                                         \
    int result = TL_REAL(name)(fd, command, argument);                                             \
    if (command == F_SETFL)                                                                        \
      tl_channels_forget_mode(fd);                                                                 \
    if (tl_call_blocked(&call, -1))                                                                \
      tl_call_write(&call, TL_RAW_DEVICE, fd, outcome_of(result < 0));                             \
    return result;                                                                                 \
  }
FCNTL(fcntl)
FCNTL(fcntl64)
