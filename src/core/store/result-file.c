/* Reads SQLite's file header before SQLite does, so that a foreign file is never parsed, and each
 * kind of wrong file gets its own explanation. */
#include "core/store/result-file.h"

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "SQLite format 3"

/* Its numbers are big-endian. */
typedef struct {
  char magic[sizeof MAGIC];
  uint16_t page_size; /* 1 stands for 65536 */
  uint8_t unused_1[10];
  uint32_t pages;
  uint8_t unused_2[28];
  uint32_t user_version;
  uint32_t unused_3;
  uint32_t application_id;
} Header;
G_STATIC_ASSERT(offsetof(Header, application_id) == 68);

static int64_t promised_size(const Header *header) {
  int64_t page_size = GUINT16_FROM_BE(header->page_size);
  return (page_size == 1 ? 65536 : page_size) * GUINT32_FROM_BE(header->pages);
}

static bool cannot_read(const char *name, GError **error) {
  int number = errno;
  g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(number), _("Cannot read “%s”: %s."),
              name, g_strerror(number));
  return false;
}

static bool check_header(int fd, const char *name, int64_t size, GError **error) {
  Header header = {0};
  if (pread(fd, &header, sizeof header, 0) < 0)
    return cannot_read(name, error);
  uint32_t version = GUINT32_FROM_BE(header.user_version);
  if (size == 0)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("“%s” is empty, so it is not a Tautline result."), name);
  else if (memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 || version == 0 ||
           GUINT32_FROM_BE(header.application_id) != TL_APPLICATION_ID)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("“%s” is not a Tautline result. “tautline record” makes one."), name);
  else if (version > TL_FORMAT_VERSION)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("“%s” has format %u, and this Tautline reads up to %d. Use a newer Tautline."),
                name, version, TL_FORMAT_VERSION);
  else if (size < promised_size(&header))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("“%s” is damaged: its end is missing. If it is a copy, copy it again."), name);
  else
    return true;
  return false;
}

static bool check_type(const struct stat *status, const char *name, GError **error) {
  if (S_ISDIR(status->st_mode))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                _("“%s” is a folder. A result is a file whose name ends in “.tautline”."), name);
  else if (!S_ISREG(status->st_mode))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                _("“%s” is a pipe or a device. Save the result as a file first."), name);
  return S_ISREG(status->st_mode);
}

static sqlite3 *open_checked(int fd, const char *name, int64_t *size, GError **error) {
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) {
    cannot_read(name, error);
    return NULL;
  }
  *size = status.st_size;
  if (!check_type(&status, name, error) || !check_header(fd, name, *size, error))
    return NULL;
  sqlite3 *database = tl_database_open(fd, false);
  if (!database)
    cannot_read(name, error);
  return database;
}

sqlite3 *tl_result_file_open(const char *path, int64_t *size, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  /* Opening a pipe would otherwise wait for its writer. */
  int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  sqlite3 *database = open_checked(fd, name, size, error);
  if (fd >= 0)
    close(fd);
  return database;
}
