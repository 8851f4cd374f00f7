/* Gives SQLite a descriptor instead of a path.
 *
 * SQLite's own file layer cannot write a file that has no name yet, refuses paths over 512 bytes,
 * and trusts whatever journal lies beside a file. A result is written once and then only read, so
 * reading and writing at an offset is all that it needs.
 */
#include "core/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define VFS_NAME "tautline"
/* Several times a chunk that did not compress at all. */
#define LARGEST_CHUNK (1 << 20)

typedef struct {
  sqlite3_file base;
  int fd;
  int failure;
  bool writable;
} File;

static int fail(File *file, int code) {
  if (!file->failure)
    file->failure = errno;
  return code;
}

static int file_close(sqlite3_file *base) {
  close(((File *)base)->fd);
  return SQLITE_OK;
}

static int file_read(sqlite3_file *base, void *bytes, int length, sqlite3_int64 offset) {
  File *file = (File *)base;
  ssize_t got = TEMP_FAILURE_RETRY(pread(file->fd, bytes, (size_t)length, offset));
  if (got < 0)
    return fail(file, SQLITE_IOERR_READ);
  memset((char *)bytes + got, 0, (size_t)(length - got));
  return got == length ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int file_write(sqlite3_file *base, const void *bytes, int length, sqlite3_int64 offset) {
  File *file = (File *)base;
  for (ssize_t done = 0, put; done < length; done += put) {
    put = TEMP_FAILURE_RETRY(
        pwrite(file->fd, (const char *)bytes + done, (size_t)(length - done), offset + done));
    if (put < 0)
      return fail(file, SQLITE_IOERR_WRITE);
  }
  return SQLITE_OK;
}

static int file_truncate(sqlite3_file *base, sqlite3_int64 size) {
  File *file = (File *)base;
  return ftruncate(file->fd, size) == 0 ? SQLITE_OK : fail(file, SQLITE_IOERR_TRUNCATE);
}

static int file_size(sqlite3_file *base, sqlite3_int64 *size) {
  File *file = (File *)base;
  struct stat status;
  if (fstat(file->fd, &status) != 0)
    return fail(file, SQLITE_IOERR_FSTAT);
  *size = status.st_size;
  return SQLITE_OK;
}

static int file_do_nothing(sqlite3_file *base, int argument) {
  return SQLITE_OK;
}

static int file_is_locked(sqlite3_file *base, int *locked) {
  *locked = false;
  return SQLITE_OK;
}

static int file_control(sqlite3_file *base, int operation, void *argument) {
  if (operation != SQLITE_FCNTL_LAST_ERRNO)
    return SQLITE_NOTFOUND;
  *(int *)argument = ((File *)base)->failure;
  return SQLITE_OK;
}

static int file_characteristics(sqlite3_file *base) {
  return ((File *)base)->writable ? SQLITE_IOCAP_POWERSAFE_OVERWRITE : SQLITE_IOCAP_IMMUTABLE;
}

static const sqlite3_io_methods file_methods = {
    .iVersion = 1,
    .xClose = file_close,
    .xRead = file_read,
    .xWrite = file_write,
    .xTruncate = file_truncate,
    .xSync = file_do_nothing,
    .xFileSize = file_size,
    .xLock = file_do_nothing,
    .xUnlock = file_do_nothing,
    .xCheckReservedLock = file_is_locked,
    .xFileControl = file_control,
    .xDeviceCharacteristics = file_characteristics,
};

/* The name is a descriptor's number. Files without one are scratch space for large sorts. */
static int vfs_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *base, int flags, int *out) {
  sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
  if (!name)
    return usual->xOpen(usual, name, base, flags, out);
  int fd =
      flags & SQLITE_OPEN_MAIN_DB ? fcntl((int)strtol(name, NULL, 10), F_DUPFD_CLOEXEC, 3) : -1;
  *(File *)base = (File){
      .base = {fd < 0 ? NULL : &file_methods}, .fd = fd, .writable = flags & SQLITE_OPEN_READWRITE};
  if (out)
    *out = flags;
  return fd < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int vfs_find_nothing(sqlite3_vfs *vfs, const char *name, int flags, int *found) {
  *found = false;
  return SQLITE_OK;
}

static int vfs_keep_name(sqlite3_vfs *vfs, const char *name, int size, char *full_name) {
  g_strlcpy(full_name, name, (size_t)size);
  return SQLITE_OK;
}

static void *register_vfs(void *unused) {
  static sqlite3_vfs vfs;
  vfs = *sqlite3_vfs_find(NULL);
  vfs.zName = VFS_NAME;
  vfs.szOsFile = MAX(vfs.szOsFile, (int)sizeof(File));
  vfs.xOpen = vfs_open;
  vfs.xAccess = vfs_find_nothing;
  vfs.xFullPathname = vfs_keep_name;
  sqlite3_vfs_register(&vfs, false);
  return NULL;
}

sqlite3 *tl_database_open(int fd, bool writable) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, register_vfs, NULL);

  g_autofree char *name = g_strdup_printf("%d", fd);
  g_autoptr(sqlite3) database = NULL;
  int flags = SQLITE_OPEN_NOMUTEX | (writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
  if (sqlite3_open_v2(name, &database, flags, VFS_NAME) != SQLITE_OK)
    return NULL;
  sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, false, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, false, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_TRIGGER, false, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, false, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, false, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, !writable, NULL);
  sqlite3_drop_modules(database, (const char *[]){"json_each", "json_tree", NULL});
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  tl_database_execute(database, "PRAGMA cell_size_check = ON");
  return g_steal_pointer(&database);
}

sqlite3_stmt *tl_database_prepare(sqlite3 *database, const char *sql) {
  sqlite3_stmt *statement = NULL;
  sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
  return statement;
}

bool tl_database_execute(sqlite3 *database, const char *sql) {
  return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

int tl_database_failure(sqlite3 *database) {
  int failure = 0;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_LAST_ERRNO, &failure);
  return failure;
}

typedef struct {
  sqlite3 *database;
  sqlite3_stmt *insert; /* these two are made on first use */
  sqlite3_blob *blob;
} Keeper;

static bool put_chunk(void *data, int64_t key, GBytes *packed) {
  Keeper *keeper = data;
  if (!keeper->insert)
    keeper->insert = tl_database_prepare(keeper->database, "INSERT INTO chunk_data VALUES (?, ?)");
  /* After a failed write there is no journal to go back to. */
  if (!keeper->insert || tl_database_failure(keeper->database))
    return false;
  sqlite3_bind_int64(keeper->insert, 1, key);
  sqlite3_bind_blob64(keeper->insert, 2, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed),
                      SQLITE_STATIC);
  sqlite3_step(keeper->insert);
  return sqlite3_reset(keeper->insert) == SQLITE_OK;
}

static GBytes *get_chunk(void *data, int64_t key) {
  Keeper *keeper = data;
  if (!keeper->blob || sqlite3_blob_reopen(keeper->blob, key) != SQLITE_OK) {
    sqlite3_blob_close(keeper->blob);
    if (sqlite3_blob_open(keeper->database, "main", "chunk_data", "data", key, false,
                          &keeper->blob) != SQLITE_OK)
      return NULL;
  }
  int size = sqlite3_blob_bytes(keeper->blob);
  g_autofree char *bytes = size <= LARGEST_CHUNK ? g_malloc((size_t)size) : NULL;
  bool whole = bytes && sqlite3_blob_read(keeper->blob, bytes, size, 0) == SQLITE_OK;
  return whole ? g_bytes_new_take(g_steal_pointer(&bytes), (size_t)size) : NULL;
}

static void close_database(void *data) {
  g_autofree Keeper *keeper = data;
  sqlite3_finalize(keeper->insert);
  sqlite3_blob_close(keeper->blob);
  sqlite3_close(keeper->database);
}

TlShelf *tl_database_into_shelf(sqlite3 *database) {
  static const TlShelfKeeper functions = {put_chunk, get_chunk, close_database};
  return tl_shelf_new(&functions, g_memdup2(&(Keeper){database}, sizeof(Keeper)));
}
