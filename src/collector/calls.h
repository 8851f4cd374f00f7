/* Calls that may or may not block, such as a read. One costs two readings of the clock, and is
 * written, as it ends, only if the kernel says that the thread slept in it. */
#pragma once

#include "collector/channels.h"

typedef struct {
  const TlCaller *caller;
  uint64_t since; /* 0 if it is not watched */
  TlRawMail mail;
} TlCall;

#pragma GCC visibility push(hidden)
/* kind is what the call counts as if it never returns. */
void tl_call_begin(TlCall *call, TlRawKind kind);
/* Whether the thread slept since tl_call_begin(). If so, collect the mail and write the call. */
bool tl_call_blocked(TlCall *call, int fd);
/* A call on a descriptor takes its kind from that. For any other, fd is negative in both. */
void tl_call_write(const TlCall *call, TlRawKind kind, int fd, TlRawOutcome outcome);
#pragma GCC visibility pop

static inline bool tl_call_is_watched(void) {
  return !(tl_self.enclosed & 1) &&
         (TL_LIKELY(tl_log_is_recording()) || tl_process_mode() == TL_RAW_RECORDING);
}
