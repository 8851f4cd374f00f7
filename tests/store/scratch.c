#include "store/scratch.h"

#include "core/store/query.h"
#include "support/written-run.h"

#include <sqlite3.h>

char *scratch_list(void) {
  g_autoptr(GDir) folder = g_dir_open(scratch_folder(), 0, NULL);
  g_autoptr(GList) names = NULL;
  for (const char *name; (name = g_dir_read_name(folder));)
    names = g_list_insert_sorted(names, (void *)g_intern_string(name), (GCompareFunc)strcmp);
  GString *list = g_string_new(NULL);
  for (GList *name = names; name; name = name->next)
    g_string_append_printf(list, "%s%s", list->len ? " " : "", (const char *)name->data);
  return g_string_free(list, FALSE);
}

char *scratch_result(const char *name, uint32_t seed, uint32_t threads, uint64_t waits) {
  char *path = scratch_path(name);
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = written_run_random(shelf, seed, threads, waits);
  g_assert_true(tl_store_save(run, path, NULL));
  return path;
}

void scratch_edit(const char *path, const char *sql) {
  sqlite3 *database;
  char *message = NULL;
  sqlite3_open(path, &database);
  sqlite3_exec(database, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
  sqlite3_exec(database, sql, NULL, NULL, &message);
  g_assert_cmpstr(message, ==, NULL);
  sqlite3_close(database);
}

char *scratch_query(const char *path, const char *sql) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlQuery) query = tl_query_new(path, sql, &error);
  GString *text = g_string_new(NULL);
  for (const TlValue *row; query && (row = tl_query_next(query, &error));) {
    size_t n_columns;
    tl_query_columns(query, &n_columns);
    for (size_t i = 0; i < n_columns; i++) {
      g_string_append(text, i ? "|" : text->len ? "\n" : "");
      if (row[i].type == TL_VALUE_INTEGER)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, row[i].integer);
      else
        g_string_append(text, row[i].type == TL_VALUE_TEXT ? row[i].text : "NULL");
    }
  }
  if (error)
    g_string_printf(text, "error: %s", error->message);
  return g_string_free(text, FALSE);
}
