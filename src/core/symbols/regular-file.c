/* Opens regular files only. */
#include "core/symbols/regular-file.h"

#include "core/symbols/host.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int tl_regular_file_open(const char *on_host) {
  g_autofree char *path = tl_host_path(on_host);
  /* Merely opening a device can have effects, so look first; then again, in case it was swapped. */
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return -1;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor >= 0 && (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

GBytes *tl_regular_file_read(const char *path, size_t limit) {
  int descriptor = tl_regular_file_open(path);
  if (descriptor < 0)
    return NULL;
  GBytes *bytes = NULL;
  off_t size = lseek(descriptor, 0, SEEK_END);
  if (size >= 0 && (size_t)size <= limit) {
    g_autofree char *data = g_malloc((size_t)size);
    if (pread(descriptor, data, (size_t)size, 0) == size)
      bytes = g_bytes_new_take(g_steal_pointer(&data), (size_t)size);
  }
  close(descriptor);
  return bytes;
}
