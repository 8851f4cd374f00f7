/* Writes results: in one transaction, into a draft that gets its name last. */
#include "config.h"
#include "core/store/database.h"
#include "core/store/draft.h"
#include "core/store/schema.h"
#include "core/store/store.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

struct TlStoreWriter {
  char *path;
  TlDraft draft;
  TlShelf *shelf;
  sqlite3 *database; /* the shelf's */
};

static bool fail(const char *path, int number, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  if (number == EEXIST)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("“%s” already exists. Choose another name, or remove it first."), name);
  else
    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(number), _("Cannot write “%s”: %s."),
                name, g_strerror(number));
  return false;
}

static bool fail_in_database(const TlStoreWriter *writer, GError **error) {
  int number = tl_database_failure(writer->database);
  return fail(writer->path, number ? number : EIO, error);
}

static bool check_name_is_free(const char *path, GError **error) {
  struct stat status;
  if (lstat(path, &status) == 0)
    return fail(path, S_ISDIR(status.st_mode) ? EISDIR : EEXIST, error);
  return (errno == ENOENT && *path) || fail(path, errno, error);
}

bool tl_store_check_new(const char *path, GError **error) {
  if (!check_name_is_free(path, error))
    return false;
  TlDraft draft;
  bool started = tl_draft_start(&draft, path) || fail(path, errno, error);
  tl_draft_clear(&draft);
  return started;
}

static TlStoreWriter *start_writer(const char *path, GError **error) {
  g_autoptr(TlStoreWriter) writer = g_new0(TlStoreWriter, 1);
  writer->path = g_strdup(path);
  if (!tl_draft_start(&writer->draft, path) ||
      !(writer->database = tl_database_open(writer->draft.fd, true))) {
    fail(path, errno, error);
    return NULL;
  }
  writer->shelf = tl_database_into_shelf(writer->database);
  g_autofree char *sql =
      g_strdup_printf("PRAGMA page_size = 2048; PRAGMA journal_mode = OFF; BEGIN; PRAGMA "
                      "application_id = %d; PRAGMA user_version = %d;"
                      "CREATE TABLE chunk_data(id INTEGER PRIMARY KEY, data BLOB)",
                      TL_APPLICATION_ID, TL_FORMAT_VERSION);
  if (!tl_database_execute(writer->database, sql)) {
    fail_in_database(writer, error);
    return NULL;
  }
  return g_steal_pointer(&writer);
}

TlStoreWriter *tl_store_writer_new(const char *path, GError **error) {
  return check_name_is_free(path, error) ? start_writer(path, error) : NULL;
}

void tl_store_writer_free(TlStoreWriter *writer) {
  g_clear_pointer(&writer->shelf, tl_shelf_unref);
  tl_draft_clear(&writer->draft);
  g_free(writer->path);
  g_free(writer);
}

TlShelf *tl_store_writer_shelf(TlStoreWriter *writer) {
  return writer->shelf;
}

/* Returns the statement that adds a row to it. SQLite numbers the rows as the run does. */
static sqlite3_stmt *create_table(sqlite3 *database, const TlPlainTable *table) {
  g_autoptr(GString) sql = g_string_new(NULL);
  g_string_printf(sql, "CREATE TABLE %s(%s", table->name,
                  table->numbered ? "id INTEGER PRIMARY KEY, " : "");
  tl_attributes_declare(table->attributes, sql);
  if (!tl_database_execute(database, g_string_append_c(sql, ')')->str))
    return NULL;
  g_string_printf(sql, "INSERT INTO %s VALUES (%s", table->name, table->numbered ? "NULL, " : "");
  for (const TlAttribute *attribute = table->attributes; attribute->name; attribute++)
    g_string_append(sql, attribute[1].name ? "?, " : "?)");
  return tl_database_prepare(database, sql->str);
}

static int bind_value(sqlite3_stmt *insert, int place, const TlValue *value) {
  switch (value->type) {
  case TL_VALUE_INTEGER:
    return sqlite3_bind_int64(insert, place, value->integer);
  case TL_VALUE_TEXT:
    return sqlite3_bind_text(insert, place, value->text, -1,
                             value->to_free ? g_free : SQLITE_STATIC);
  case TL_VALUE_BYTES:
    return sqlite3_bind_blob64(insert, place, value->size ? value->text : "", value->size,
                               SQLITE_STATIC);
  default:
    return sqlite3_bind_null(insert, place);
  }
}

static bool add_row(sqlite3_stmt *insert, const TlPlainTable *table, const TlRun *run, uint32_t id,
                    const void *row) {
  for (int i = 0; table->attributes[i].name; i++) {
    TlValue value = tl_attribute_get(&table->attributes[i], run, id, row);
    if (bind_value(insert, i + 1, &value) != SQLITE_OK)
      return false;
  }
  return sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
}

static bool write_table(sqlite3 *database, const TlPlainTable *table, const TlRun *run,
                        GArray *rows) {
  g_autoptr(sqlite3_stmt) insert = create_table(database, table);
  bool written = insert;
  for (uint32_t id = table->numbered; written && id < rows->len; id++)
    written = add_row(insert, table, run, id, tl_schema_row(rows, id));
  return written;
}

static bool write_tables(sqlite3 *database, const TlRun *run, GArray *chunks) {
  g_autoptr(sqlite3_stmt) insert = create_table(database, &tl_schema_run);
  bool written = insert && add_row(insert, &tl_schema_run, run, 0, run);
  for (const TlPlainTable *table = tl_schema_tables; written && table->name; table++)
    written = write_table(database, table, run, tl_schema_rows(table, run));
  /* Knowing that threads are few, SQLite joins them to their events a thread at a time. */
  return written && write_table(database, &tl_schema_chunks, run, chunks) &&
         tl_database_execute(database, "ANALYZE threads; COMMIT");
}

static GArray *list_chunks(const TlRun *run) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(TlChunkEntry));
  for (TlStreamKind kind = 0; kind < TL_N_STREAM_KINDS; kind++) {
    for (TlThreadId thread = 0; thread <= TL_LAST_ID(run->threads); thread++) {
      size_t n_chunks;
      const TlChunk *chunks = tl_stream_chunks(tl_run_stream(run, kind, thread), &n_chunks);
      for (size_t i = 0; i < n_chunks; i++)
        g_array_append_vals(entries, &(TlChunkEntry){kind, thread, chunks[i]}, 1);
    }
  }
  return entries;
}

static bool copy_chunks(TlShelf *from, TlShelf *to, GArray *entries) {
  for (guint i = 0; i < entries->len; i++) {
    TlChunk *chunk = &g_array_index(entries, TlChunkEntry, i).chunk;
    g_autoptr(GBytes) packed = tl_shelf_get(from, chunk->key);
    if (!packed || !(chunk->key = tl_shelf_put(to, packed)))
      return false;
  }
  return true;
}

static bool write_run(TlStoreWriter *writer, const TlRun *run, GError **error) {
  g_autoptr(GArray) chunks = list_chunks(run);
  tl_shelf_settle(run->shelf);
  bool shelved = run->shelf == writer->shelf || copy_chunks(run->shelf, writer->shelf, chunks);
  if (tl_database_failure(writer->database))
    return fail_in_database(writer, error);
  if (!shelved) {
    g_autofree char *name = g_filename_display_name(writer->path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("“%s” was not written, because some of the run’s events are damaged."), name);
    return false;
  }
  return write_tables(writer->database, run, chunks) || fail_in_database(writer, error);
}

bool tl_store_writer_finish(TlStoreWriter *writer, const TlRun *run, GError **error) {
  return write_run(writer, run, error) && tl_store_writer_finish_as(writer, writer->path, error);
}

bool tl_store_writer_finish_as(TlStoreWriter *writer, const char *path, GError **error) {
  return tl_draft_publish(&writer->draft, path) || fail(path, errno, error);
}

bool tl_store_save(const TlRun *run, const char *path, GError **error) {
  g_autoptr(TlStoreWriter) writer = tl_store_writer_new(path, error);
  return writer && tl_store_writer_finish(writer, run, error);
}

bool tl_store_rewrite(const TlRun *run, const char *path, GError **error) {
  /* A link to a result stays a link, and a result that was made read-only stays as it is. */
  g_autofree char *real = realpath(path, NULL);
  if (!real || access(real, W_OK) != 0)
    return fail(path, errno, error);
  g_autoptr(TlStoreWriter) writer = start_writer(real, error);
  return writer && write_run(writer, run, error) &&
         (tl_draft_replace(&writer->draft, real) || fail(path, errno, error));
}
