#include "collector/channels.h"

#include "collector/kernel.h"

#include <fcntl.h>
#include <sys/stat.h>

#define MOST_FDS 4096
#define MOST_WATCHED 64

typedef struct {
  uint64_t file;    /* a number for it; 0 until it is looked at */
  uint64_t in, out; /* the channels that it reads and writes, or 0 */
  uint8_t kind;
  bool path_written;
  enum __attribute__((packed)) {
    MODE_UNKNOWN,
    MODE_BLOCKING,
    MODE_NON_BLOCKING
  } mode;
} Descriptor;

static Descriptor descriptors[MOST_FDS];
static _Atomic uint64_t watched[MOST_WATCHED]; /* 1 + an epoll descriptor, above one in it */
static _Atomic size_t n_watched;               /* none from this one on has been used */

static Descriptor look_at(int fd) {
  struct stat status = {0};
  if (tl_process.confined || TL_KERNEL(fstat, fd, &status) != 0)
    return (Descriptor){1, .kind = TL_RAW_DEVICE};
  uint64_t file = (status.st_ino ^ (uint64_t)status.st_dev << 40) << 2 | 2;
  if (S_ISFIFO(status.st_mode))
    return (Descriptor){file, file, file, TL_RAW_PIPE};
  if (S_ISSOCK(status.st_mode))
    return (Descriptor){file, .kind = TL_RAW_SOCKET};
  if (status.st_mode & S_IFMT)
    return (Descriptor){file, .kind = TL_RAW_FILE};
  /* All eventfds, and their like, share one inode. */
  file = ((uint64_t)tl_process.pid << 32 | (uint32_t)fd) << 2;
  return (Descriptor){file, file, file, TL_RAW_EVENT_FD};
}

static const Descriptor *find(int fd) {
  static const Descriptor none;
  if ((unsigned)fd >= MOST_FDS)
    return &none;
  if (TL_UNLIKELY(!descriptors[fd].file))
    descriptors[fd] = look_at(fd);
  return &descriptors[fd];
}

/* Of the two that a channel may use, the one that it does, or else the one unused for longer. */
static volatile TlRawMail *mailbox(uint64_t channel) {
  size_t index = channel * 0x9e3779b97f4a7c15U >> (64 - TL_RAW_MAILBOX_BITS);
  volatile TlRawMail *one = &tl_process.header->mailboxes[index],
                     *other = &tl_process.header->mailboxes[index ^ 1];
  return one->channel == channel || (other->channel != channel && one->time <= other->time) ? one
                                                                                            : other;
}

/* Data in a channel has its number, and room in it the next. */
static uint64_t made_by(const Descriptor *descriptor, TlDirection direction) {
  return direction == TL_WRITING ? descriptor->out : descriptor->in + 1;
}

static void post(uint64_t channel, uint32_t stack) {
  volatile TlRawMail *box = mailbox(channel);
  box->channel = 0;
  box->thread = tl_self.number;
  box->stack = stack;
  box->time = tl_process_now();
  box->channel = channel;
}

void tl_channels_signal(const TlCaller *caller, int fd, TlDirection direction) {
  const Descriptor *descriptor = find(fd);
  if (descriptor->in && tl_log_enter(TL_RAW_RECORDING)) {
    post(made_by(descriptor, direction), tl_stack_capture(caller));
    tl_log_leave();
  }
}

void tl_channels_collect(int fd, TlDirection direction, TlRawMail *mail) {
  const Descriptor *descriptor = find(fd);
  uint64_t channel = direction == TL_READING ? descriptor->in : descriptor->out + 1;
  TlRawMail found = *mailbox(channel);
  if (descriptor->in && found.channel == channel && found.thread != tl_self.number &&
      found.time > mail->time)
    *mail = found;
}

static uint64_t pair_of(int epoll_fd, int fd) {
  return ((uint64_t)epoll_fd + 1) << 32 | (uint32_t)fd;
}

void tl_channels_watch(int epoll_fd, int fd) {
  for (size_t i = 0; i < MOST_WATCHED && find(fd)->in; i++) {
    uint64_t none = 0;
    for (size_t n = n_watched; n <= i && !atomic_compare_exchange_weak(&n_watched, &n, i + 1);) {
    }
    if (watched[i] == pair_of(epoll_fd, fd) ||
        atomic_compare_exchange_strong(&watched[i], &none, pair_of(epoll_fd, fd)))
      return;
  }
}

void tl_channels_collect_watched(int epoll_fd, TlRawMail *mail) {
  for (size_t i = 0, n = n_watched; i < n; i++) {
    uint64_t pair = watched[i];
    if (pair >> 32 == (uint64_t)epoll_fd + 1)
      tl_channels_collect((int)(uint32_t)pair, TL_READING, mail);
  }
}

void tl_channels_pair(int one, int other) {
  if ((unsigned)one >= MOST_FDS || (unsigned)other >= MOST_FDS)
    return;
  descriptors[one] = look_at(one);
  descriptors[other] = look_at(other);
  descriptors[one].in = descriptors[other].out = descriptors[one].file;
  descriptors[other].in = descriptors[one].out = descriptors[other].file;
}

void tl_channels_forget(const TlCaller *caller, int fd) {
  if ((unsigned)fd >= MOST_FDS || !descriptors[fd].file)
    return;
  if (descriptors[fd].in && caller && tl_log_is_recording())
    tl_channels_signal(caller, fd, TL_WRITING);
  for (size_t i = 0; i < MOST_WATCHED && descriptors[fd].in; i++)
    if ((uint32_t)watched[i] == (uint32_t)fd)
      watched[i] = 0;
  descriptors[fd] = (Descriptor){0};
}

bool tl_channels_never_blocks(int fd) {
  /* Another descriptor or process may share the flag. A prime, so that each has its turn. */
  enum {
    USES_BETWEEN_LOOKS = 61
  };
  if ((unsigned)fd >= MOST_FDS || find(fd)->kind == TL_RAW_FILE)
    return false;
  Descriptor *descriptor = &descriptors[fd];
  if (descriptor->mode == MODE_UNKNOWN || ++tl_self.modes_trusted % USES_BETWEEN_LOOKS == 0) {
    long flags = TL_KERNEL(fcntl, fd, F_GETFL);
    descriptor->mode = flags >= 0 && flags & O_NONBLOCK ? MODE_NON_BLOCKING : MODE_BLOCKING;
  }
  return descriptor->mode == MODE_NON_BLOCKING;
}

void tl_channels_forget_mode(int fd) {
  if ((unsigned)fd < MOST_FDS && descriptors[fd].mode)
    descriptors[fd].mode = MODE_UNKNOWN;
}

void tl_channels_close_all(void) {
  find(STDOUT_FILENO);
  for (int fd = STDOUT_FILENO; fd < 64; fd++)
    if (descriptors[fd].in && fd != STDERR_FILENO)
      post(descriptors[fd].out, 0);
}

static void write_path(int fd, uint64_t file) {
  char link[32] = "/proc/thread-self/fd/", path[256];
  size_t digits = fd > 999 ? 4 : fd > 99 ? 3 : fd > 9 ? 2 : 1;
  for (char *place = link + strlen(link) + digits; digits-- > 0; fd /= 10)
    *--place = (char)('0' + fd % 10);
  long length = TL_KERNEL(readlinkat, AT_FDCWD, link, path, sizeof path);
  if (length > 0)
    tl_log_write_payload((TlRawEvent){.type = TL_RAW_PATH, .object = file}, path, (size_t)length,
                         "", 1);
}

void tl_channels_describe(int fd, TlRawEvent *event) {
  /* Libc may have closed and reused it unseen. */
  Descriptor now = look_at(fd);
  if ((unsigned)fd < MOST_FDS) {
    if (descriptors[fd].file != now.file)
      descriptors[fd] = now;
    if (now.kind == TL_RAW_FILE && !descriptors[fd].path_written)
      write_path(fd, now.file);
    descriptors[fd].path_written = true;
    if (descriptors[fd].mode == MODE_NON_BLOCKING)
      descriptors[fd].mode = MODE_UNKNOWN;
  }
  event->kind = now.kind;
  event->object = now.file;
}
