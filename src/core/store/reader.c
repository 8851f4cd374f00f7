/* Reads a result's tables into a run, trusting nothing in the file.
 *
 * A crafted b-tree can visit one page without end, and many rows can share one long value. So rows
 * must be numbered 1, 2, 3..., and all values together may be no larger than the file.
 */
#include "core/store/reader.h"

#include "config.h"
#include "core/store/integrity.h"
#include "core/store/result-file.h"
#include "core/store/schema.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

/* Room for a thousand tables and views of the user's own. */
#define SCHEMA_STEPS 10000
#define LONGEST_DEFINITION (32 << 10)

typedef struct {
  sqlite3 *database;
  TlRun *run;
  int64_t bytes_left;
} Reader;

TlValue tl_reader_value(sqlite3_stmt *statement, int column) {
  sqlite3_value *value = sqlite3_column_value(statement, column);
  switch (sqlite3_value_type(value)) {
  case SQLITE_INTEGER:
    return tl_value_integer(sqlite3_value_int64(value));
  case SQLITE_FLOAT:
    return (TlValue){TL_VALUE_REAL, .real = sqlite3_value_double(value)};
  case SQLITE_TEXT: {
    TlValue text = tl_value_text((const char *)sqlite3_value_text(value));
    text.size = (size_t)sqlite3_value_bytes(value);
    return text;
  }
  case SQLITE_BLOB: {
    TlValue bytes = {TL_VALUE_BYTES, .text = sqlite3_value_blob(value)};
    bytes.size = (size_t)sqlite3_value_bytes(value);
    return bytes;
  }
  default:
    return (TlValue){TL_VALUE_NULL};
  }
}

static int stop(void *unused) {
  return true;
}

static bool read_schema(Reader *reader) {
  sqlite3 *database = reader->database;
  sqlite3_limit(database, SQLITE_LIMIT_LENGTH, (int)MIN(reader->bytes_left, INT_MAX));
  int usual_length = sqlite3_limit(database, SQLITE_LIMIT_SQL_LENGTH, LONGEST_DEFINITION);
  sqlite3_progress_handler(database, SCHEMA_STEPS, stop, NULL);
  bool read = tl_database_execute(database, "SELECT data FROM chunk_data LIMIT 0");
  sqlite3_progress_handler(database, 0, NULL, NULL);
  sqlite3_limit(database, SQLITE_LIMIT_SQL_LENGTH, usual_length);
  return read;
}

/* Their names: none for a missing table, and NULL if the file would compute any of them. */
static GStrv list_columns(sqlite3 *database, const char *table) {
  enum {
    NAME = 1,
    HIDDEN = 6
  };
  g_autofree char *sql = g_strdup_printf("PRAGMA table_xinfo(%s)", table);
  g_autoptr(sqlite3_stmt) columns = tl_database_prepare(database, sql);
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  int step;
  while ((step = sqlite3_step(columns)) == SQLITE_ROW && !sqlite3_column_int(columns, HIDDEN))
    g_strv_builder_add(names, (const char *)sqlite3_column_text(columns, NAME));
  return step == SQLITE_DONE ? g_strv_builder_end(names) : NULL;
}

/* Selects each row's number and its stored attributes, in order. */
static sqlite3_stmt *select_rows(sqlite3 *database, const TlPlainTable *table) {
  g_auto(GStrv) present = list_columns(database, table->name);
  if (!present)
    return NULL;
  if (!*present)
    return tl_database_prepare(database, "SELECT 0 WHERE 0");
  g_autoptr(GString) sql = g_string_new("SELECT rowid");
  for (const TlAttribute *attribute = table->attributes; attribute->name; attribute++) {
    bool found = g_strv_contains((const char *const *)present, attribute->name);
    if (tl_attribute_is_stored(attribute))
      g_string_append_printf(sql, ", %s", found ? attribute->name : "NULL");
  }
  g_string_append_printf(sql, " FROM %s NOT INDEXED", table->name);
  return tl_database_prepare(database, sql->str);
}

static bool take_value(Reader *reader, sqlite3_stmt *select, int column, TlValue *value) {
  *value = tl_reader_value(select, column);
  reader->bytes_left -= (int64_t)value->size;
  return reader->bytes_left >= 0;
}

static bool read_row(Reader *reader, sqlite3_stmt *select, const TlPlainTable *table, void *row) {
  int column = 1;
  TlValue value;
  for (const TlAttribute *attribute = table->attributes; attribute->name; attribute++)
    if (tl_attribute_is_stored(attribute) &&
        !(take_value(reader, select, column++, &value) &&
          tl_attribute_set(attribute, reader->run, row, &value)))
      return false;
  return true;
}

static bool read_table(Reader *reader, const TlPlainTable *table, GArray *rows) {
  g_autoptr(sqlite3_stmt) select = select_rows(reader->database, table);
  int step;
  for (int64_t id = 1; (step = sqlite3_step(select)) == SQLITE_ROW; id++) {
    g_array_set_size(rows, rows->len + 1);
    void *row = tl_schema_row(rows, rows->len - 1);
    memset(row, 0, g_array_get_element_size(rows));
    if (sqlite3_column_int64(select, 0) != id || !read_row(reader, select, table, row))
      return false;
  }
  return step == SQLITE_DONE;
}

static bool read_run(Reader *reader) {
  g_autoptr(sqlite3_stmt) select = select_rows(reader->database, &tl_schema_run);
  return sqlite3_step(select) == SQLITE_ROW &&
         read_row(reader, select, &tl_schema_run, reader->run) &&
         sqlite3_step(select) == SQLITE_DONE;
}

/* Parses "[3,1,2]". */
static bool read_frame_list(TlRun *run, TlStack *stack, const char *list) {
  stack->first = run->stack_frames->len;
  if (*list != '[')
    return false;
  if (g_str_equal(list, "[]"))
    return true;
  do {
    uint64_t number = 0;
    for (list++; g_ascii_isdigit(*list) && number <= UINT32_MAX; list++)
      number = number * 10 + (uint64_t)(*list - '0');
    if (number > TL_LAST_ID(run->frames))
      return false;
    g_array_append_vals(run->stack_frames, &(TlFrameId){(TlFrameId)number}, 1);
    stack->depth++;
  } while (*list == ',');
  return g_str_equal(list, "]");
}

static bool read_frame_lists(Reader *reader) {
  g_autoptr(sqlite3_stmt) select =
      tl_database_prepare(reader->database, "SELECT frame_ids FROM stacks NOT INDEXED");
  TlValue list;
  for (TlStackId id = 1; id <= TL_LAST_ID(reader->run->stacks); id++)
    if (sqlite3_step(select) != SQLITE_ROW || !take_value(reader, select, 0, &list) ||
        list.type != TL_VALUE_TEXT ||
        !read_frame_list(reader->run, tl_run_stack(reader->run, id), list.text))
      return false;
  return true;
}

/* Returns the name of the first table that is damaged, or NULL. */
static const char *read_tables(Reader *reader) {
  TlRun *run = reader->run;
  if (!read_schema(reader))
    return "sqlite_schema";
  if (!read_run(reader))
    return tl_schema_run.name;
  for (const TlPlainTable *table = tl_schema_tables; table->name; table++)
    if (!read_table(reader, table, tl_schema_rows(table, run)))
      return table->name;
  if (!read_frame_lists(reader))
    return "stacks";

  g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(TlChunkEntry));
  if (!tl_database_execute(reader->database, "SELECT data_id FROM chunks LIMIT 0") ||
      !read_table(reader, &tl_schema_chunks, chunks))
    return tl_schema_chunks.name;
  const char *damaged = tl_integrity_find_damage(run, chunks);
  if (damaged)
    return damaged;
  for (guint i = 0; i < chunks->len; i++) {
    const TlChunkEntry *entry = &g_array_index(chunks, TlChunkEntry, i);
    tl_stream_add_chunk(tl_run_open_stream(run, entry->stream, entry->thread), &entry->chunk);
  }
  tl_run_seal(run);
  return NULL;
}

TlRun *tl_reader_open(const char *path, sqlite3 **database, GError **error) {
  Reader reader = {NULL};
  reader.database = *database = tl_result_file_open(path, &reader.bytes_left, error);
  if (!reader.database)
    return NULL;
  g_autoptr(TlShelf) shelf = tl_database_into_shelf(reader.database);
  g_autoptr(TlRun) run = reader.run = tl_run_new(shelf);
  const char *damaged = read_tables(&reader);
  if (!damaged)
    return g_steal_pointer(&run);

  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
              _("“%s” is damaged, in its table “%s”. Get another copy, or record again."), name,
              damaged);
  return NULL;
}

TlRun *tl_store_open(const char *path, GError **error) {
  sqlite3 *database;
  return tl_reader_open(path, &database, error);
}

bool tl_store_check_kind(const char *path, GError **error) {
  int64_t size;
  g_autoptr(sqlite3) database = tl_result_file_open(path, &size, error);
  return database;
}
