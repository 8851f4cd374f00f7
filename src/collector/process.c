#include "collector/process.h"

#include "collector/kernel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

extern void *__libc_stack_end;

static const _Atomic uint32_t closed_gate = TL_RAW_STOPPED;

TlProcess tl_process = {.gate = &closed_gate};

const char *tl_process_getenv(const char *name) {
  char **variables = environ;
  if (!variables) {
    long *argc = __libc_stack_end;
    variables = (char **)(argc + 1 + *argc + 1);
  }
  size_t length = strlen(name);
  for (; *variables; variables++)
    if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=')
      return *variables + length + 1;
  return NULL;
}

static void *map(size_t size, int flags, long fd) {
  long address = TL_KERNEL(mmap, NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);
  return address < 0 ? NULL : (void *)address;
}

static bool map_arena(const char *path) {
  long fd = TL_KERNEL(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return false;
  long size = TL_KERNEL(lseek, fd, 0, SEEK_END);
  TlRawHeader *header =
      size > (long)sizeof *header ? map((size_t)size, MAP_SHARED | MAP_NORESERVE, fd) : NULL;
  TL_KERNEL(close, fd);
  if (!header)
    return false;

  if (header->magic != TL_RAW_ARENA_MAGIC || header->blocks_offset > (uint64_t)size ||
      header->n_blocks > ((uint64_t)size - header->blocks_offset) / TL_RAW_BLOCK_SIZE) {
    TL_KERNEL(munmap, header, size);
    return false;
  }
  TL_KERNEL(madvise, header, size, MADV_DONTDUMP);
  tl_process.header = header;
  tl_process.blocks = (char *)header + header->blocks_offset;
  tl_process.n_blocks = header->n_blocks;
  tl_process.uses_counter = header->uses_counter;
  tl_process.times_all_holds = header->times_all_holds;
  tl_process.ticks_per_ms = header->ticks_per_ms;
  return true;
}

static bool connect_once(void) {
  static const char prefix[] = TL_ARENA_VARIABLE "=";
  const char *path = tl_process_getenv(TL_ARENA_VARIABLE);
  if (!path || sizeof prefix + strlen(path) > sizeof tl_process.arena_setting || !map_arena(path))
    return false;
  memcpy(mempcpy(tl_process.arena_setting, prefix, sizeof prefix - 1), path, strlen(path) + 1);

  size_t page = (size_t)getpagesize();
  tl_process.image = map(page, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (!tl_process.image)
    return false;
  TL_KERNEL(madvise, tl_process.image, page, MADV_WIPEONFORK);
  tl_process.gate = &tl_process.header->gate;
  return true;
}

bool tl_process_connect(void) {
  enum {
    NEW,
    UNAVAILABLE,
    CONNECTED
  };
  static _Atomic int state;
  int found = NEW;
  if (state == NEW && atomic_compare_exchange_strong(&state, &found, UNAVAILABLE)) {
    (void)TL_REAL(syscall);
    if (connect_once())
      state = CONNECTED;
  }
  return state == CONNECTED;
}

void tl_process_disconnect(void) {
  tl_process.gate = &closed_gate;
}

bool tl_process_begin_image(void) {
  uint32_t none = 0;
  if (*tl_process.image ||
      !atomic_compare_exchange_strong(tl_process.image, &none, ++tl_process.header->images))
    return false;

  if (tl_process.confined) {
    tl_process.parent_pid = tl_process.pid;
    tl_process.pid = 0; /* until its first thread, whose id it is, starts */
    return true;
  }
  struct stat pid_namespace = {0};
  TL_KERNEL(newfstatat, AT_FDCWD, "/proc/self/ns/pid", &pid_namespace, 0);
  tl_process.pid_namespace = pid_namespace.st_ino;
  tl_process.pid = (int32_t)TL_KERNEL(getpid);
  tl_process.parent_pid = (int32_t)TL_KERNEL(getppid);
  return true;
}

/* Touching a page that a full file system cannot supply raises SIGBUS; asking for it just fails. */
static bool is_backed(uint32_t index, char *block) {
  if (index < tl_process.header->backed)
    return true;
  size_t lead = (uintptr_t)block % (size_t)getpagesize();
  return !tl_process.confined &&
         TL_KERNEL(madvise, block - lead, lead + TL_RAW_BLOCK_SIZE, MADV_POPULATE_WRITE) == 0;
}

void *tl_process_claim_block(uint8_t state) {
  TlRawHeader *header = tl_process.header;
  uint32_t reached = header->reached, end = tl_process.n_blocks;
  if (state != TL_RAW_BLOCK_FREE && reached < end)
    end = reached;

  /* The lowest block is the one most likely to be mapped and in the cache already. */
  for (uint32_t index = 0; index < end; index++) {
    const char *states = (const char *)header->states;
    const char *found = memchr(states + index, state, end - index);
    if (!found)
      break;
    index = (uint32_t)(found - states);
    char *block = tl_process.blocks + (size_t)index * TL_RAW_BLOCK_SIZE;
    if (state == TL_RAW_BLOCK_FREE && !is_backed(index, block))
      break;
    uint8_t expected = state;
    if (atomic_compare_exchange_strong(&header->states[index], &expected, TL_RAW_BLOCK_CLAIMED)) {
      while (reached <= index &&
             !atomic_compare_exchange_weak(&header->reached, &reached, index + 1)) {
      }
      return block;
    }
  }
  return NULL;
}

void tl_process_set_block_state(const void *block, uint8_t state) {
  size_t index = (size_t)((const char *)block - tl_process.blocks) / TL_RAW_BLOCK_SIZE;
  atomic_store_explicit(&tl_process.header->states[index], state, memory_order_release);
}
