#include "collector/mappings.h"

#include "collector/kernel.h"
#include "collector/log.h"

#include <fcntl.h>

#define REMEMBERED 128

/* A mapping's start, with bit 0 set if it is shared, or else 0; and its end. */
static struct { _Atomic uintptr_t start, end; } known[REMEMBERED];
static _Atomic uint32_t n_found;

static uint32_t count_known(void) {
  return n_found < REMEMBERED ? n_found : REMEMBERED;
}

/* A line of /proc/PID/maps: "start-end permissions offset major:minor inode path". */
enum {
  START,
  END,
  PERMISSIONS,
  OFFSET,
  MAJOR,
  MINOR,
  INODE,
  PATH
};

/* Reads the line that covers address. Inodes are only compared, so they too are read as hex. */
static bool read_line(long fd, uintptr_t address, uint64_t fields[PATH]) {
  char buffer[512] = "";
  size_t field = START;
  for (long size; (size = TL_KERNEL(read, fd, buffer, sizeof buffer)) > 0;) {
    for (const char *c = buffer; c < buffer + size; c++) {
      if (*c == '\n') {
        if (address < fields[END])
          return address >= fields[START];
        memset(fields, 0, PATH * sizeof *fields);
        field = START;
      } else if (field == PERMISSIONS && *c != ' ') {
        fields[field] = *c == 's';
      } else if (field < PATH && (*c == ' ' || *c == '-' || *c == ':')) {
        field++;
      } else if (field < PATH) {
        fields[field] = fields[field] * 16 + (uint64_t)(*c <= '9' ? *c - '0' : *c - 'a' + 10);
      }
    }
  }
  return false;
}

static __attribute__((noinline)) bool look_up(uintptr_t address) {
  uint64_t fields[PATH] = {0};
  long fd = TL_KERNEL(openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
  if (fd < 0 || !read_line(fd, address, fields)) {
    fields[START] = address & ~(uintptr_t)4095;
    fields[END] = fields[START] + 4096;
    fields[PERMISSIONS] = 0;
  }
  if (fd >= 0)
    TL_KERNEL(close, fd);

  bool shared = fields[PERMISSIONS];
  uint64_t file[] = {fields[MAJOR] << 32 | fields[MINOR], fields[INODE]};
  if (shared && !tl_log_write_payload((TlRawEvent){.type = TL_RAW_MAPPING,
                                                   .time = tl_process_now(),
                                                   .object = fields[START],
                                                   .value = fields[END],
                                                   .extra = fields[OFFSET]},
                                      file, sizeof file, NULL, 0))
    return true;

  uint32_t slot = n_found++ % REMEMBERED;
  known[slot].start = 0;
  known[slot].end = fields[END];
  known[slot].start = fields[START] | shared;
  return shared;
}

bool tl_mappings_announce(uintptr_t address) {
  for (uint32_t i = 0, count = count_known(); i < count; i++) {
    uintptr_t start = known[i].start;
    if (start && address >= (start & ~(uintptr_t)1) && address < known[i].end)
      return start & 1;
  }
  return tl_process.confined || look_up(address);
}

static void forget(const void *address, size_t size) {
  for (uint32_t i = 0, count = count_known(); i < count; i++)
    if (known[i].start <= (uintptr_t)address + size && (uintptr_t)address < known[i].end)
      known[i].start = 0;
}

TL_WRAPPER int munmap(void *address, size_t size) {
  forget(address, size);
  return TL_REAL(munmap)(address, size);
}

TL_WRAPPER int shmdt(const void *address) {
  forget(address, 1);
  return TL_REAL(shmdt)(address);
}

TL_WRAPPER int sem_close(sem_t *semaphore) {
  forget(semaphore, 1);
  return TL_REAL(sem_close)(semaphore);
}
