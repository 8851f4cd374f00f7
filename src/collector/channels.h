/* Descriptors through which one thread wakes another: pipes, socket pairs and eventfds. */
#pragma once

#include "collector/stack.h"

typedef enum {
  TL_READING,
  TL_WRITING,
} TlDirection;

#pragma GCC visibility push(hidden)
/* Call before a read or write, which may end another thread's call in the other direction. */
void tl_channels_signal(const TlCaller *caller, int fd, TlDirection direction);
/* Makes *mail the signal that would end a call in this direction, if that is the later one. */
void tl_channels_collect(int fd, TlDirection direction, TlRawMail *mail);
/* The same for all that an epoll descriptor watches. */
void tl_channels_collect_watched(int epoll_fd, TlRawMail *mail);
void tl_channels_watch(int epoll_fd, int fd);
void tl_channels_pair(int one, int other);
/* Call before fd is closed or replaced, or after it is made. With a caller, that is a signal. */
void tl_channels_forget(const TlCaller *caller, int fd);
/* Whether fd is a socket, pipe or eventfd with O_NONBLOCK, as far as is known. */
bool tl_channels_never_blocks(int fd);
/* Call when that flag changes. */
void tl_channels_forget_mode(int fd);
/* Signals the end of every channel, as the process exits. Call within the log. */
void tl_channels_close_all(void);
/* Sets an event's kind and object to those of fd, and writes a file's path if that is new. Call
 * within the log. */
void tl_channels_describe(int fd, TlRawEvent *event);
#pragma GCC visibility pop
