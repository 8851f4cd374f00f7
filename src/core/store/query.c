/* Compiles a user's SQL against a result, and refuses whatever is not a question. */
#include "core/store/query.h"

#include "config.h"
#include "core/store/reader.h"
#include "core/store/schema.h"
#include "core/store/virtual-table.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define HELP_WIDTH 96
#define HELP_INDENT 19

struct TlQuery {
  TlRun *run;
  sqlite3 *database; /* the run's */
  sqlite3_stmt *statement;
  GPtrArray *columns;
  TlValue *row;
};

/* Writing is refused by the statement's own account and by the connection. These two kinds claim
 * to be read-only, and some pragmas act while they are compiled. */
static int authorize(void *unused, int action, const char *name, const char *argument,
                     const char *schema, const char *trigger) {
  if (action == SQLITE_PRAGMA)
    return g_ascii_strcasecmp(name, "table_info") == 0 ? SQLITE_OK : SQLITE_DENY;
  return action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

static bool fail(const TlQuery *query, GError **error) {
  const char *message = sqlite3_errmsg(query->database);
  if (g_str_has_prefix(message, "no such table") || g_str_has_prefix(message, "no such column"))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("The query failed: %s. “tautline query --help” lists tables and columns."),
                message);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("The query failed: %s."),
                message);
  return false;
}

static bool refuse(const char *message, GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, message);
  return false;
}

/* Nothing but blanks, comments and semicolons. */
static bool is_blank(sqlite3 *database, const char *sql) {
  g_autoptr(sqlite3_stmt) statement = NULL;
  return sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK && !statement;
}

static bool compile(TlQuery *query, const char *sql, GError **error) {
  int status = sqlite3_prepare_v2(query->database, sql, -1, &query->statement, &sql);
  if (status != SQLITE_OK && status != SQLITE_AUTH)
    return fail(query, error);
  if (status == SQLITE_OK && !query->statement)
    return refuse(_("The query is empty. Try “SELECT * FROM objects”."), error);
  if (status == SQLITE_AUTH || !sqlite3_stmt_readonly(query->statement) ||
      !sqlite3_column_count(query->statement))
    return refuse(_("A query can only read its result. Use SELECT."), error);
  return is_blank(query->database, sql) ||
         refuse(_("A query is one statement, but more follows its semicolon."), error);
}

/* A second "name" becomes "name:1", as in a subquery, or JSON would lose one of them. */
static void name_columns(TlQuery *query) {
  query->columns = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < sqlite3_column_count(query->statement); i++) {
    const char *given = sqlite3_column_name(query->statement, i);
    GString *name = g_string_new(given);
    for (unsigned n = 1;
         g_ptr_array_find_with_equal_func(query->columns, name->str, g_str_equal, NULL); n++)
      g_string_printf(name, "%s:%u", given, n);
    g_ptr_array_add(query->columns, g_string_free(name, FALSE));
  }
}

TlQuery *tl_query_new(const char *path, const char *sql, GError **error) {
  g_autoptr(TlQuery) query = g_new0(TlQuery, 1);
  query->run = tl_reader_open(path, &query->database, error);
  if (!query->run)
    return NULL;
  tl_virtual_tables_add(query->database, query->run);
  /* Values that the user's SQL builds may well be larger than the file. */
  sqlite3_limit(query->database, SQLITE_LIMIT_LENGTH, INT_MAX);
  sqlite3_set_authorizer(query->database, authorize, NULL);
  if (!compile(query, sql, error))
    return NULL;
  name_columns(query);
  query->row = g_new(TlValue, query->columns->len);
  return g_steal_pointer(&query);
}

void tl_query_free(TlQuery *query) {
  sqlite3_finalize(query->statement);
  g_clear_pointer(&query->run, tl_run_unref);
  g_clear_pointer(&query->columns, g_ptr_array_unref);
  g_free(query->row);
  g_free(query);
}

const TlRun *tl_query_run(const TlQuery *query) {
  return query->run;
}

const char *const *tl_query_columns(const TlQuery *query, size_t *n_columns) {
  *n_columns = query->columns->len;
  return (const char *const *)query->columns->pdata;
}

const TlValue *tl_query_next(TlQuery *query, GError **error) {
  int step = sqlite3_step(query->statement);
  if (step != SQLITE_ROW) {
    if (step != SQLITE_DONE)
      fail(query, error);
    return NULL;
  }
  for (guint i = 0; i < query->columns->len; i++)
    query->row[i] = tl_reader_value(query->statement, (int)i);
  return query->row;
}

static void describe(GString *text, const char *table, bool numbered,
                     const TlAttribute *attributes) {
  size_t line = text->len;
  g_string_append_printf(text, "  %-*s%s", HELP_INDENT - 2, table, numbered ? " id," : "");
  for (const TlAttribute *attribute = attributes; attribute->name; attribute++) {
    if (text->len - line + strlen(attribute->name) > HELP_WIDTH) {
      line = text->len;
      g_string_append_printf(text, "\n%*s", HELP_INDENT, "");
    }
    g_string_append_printf(text, " %s%c", attribute->name, attribute[1].name ? ',' : '\n');
  }
}

char *tl_query_describe_tables(void) {
  GString *text = g_string_new(NULL);
  describe(text, tl_schema_run.name, false, tl_schema_run.attributes);
  for (const TlEventTable *table = tl_schema_event_tables; table->name; table++)
    describe(text, table->name, false, table->attributes);
  for (const TlPlainTable *table = tl_schema_tables; table->name; table++)
    describe(text, table->name, table->numbered, table->attributes);
  return g_string_free(text, FALSE);
}
