/* tautline query: runs SQL on a result. */
#include "core/store/query.h"

#include "cli/command.h"
#include "config.h"
#include "core/report/table.h"

#include <glib/gi18n.h>

/* Bytes become hexadecimal text, kept in texts. */
static TlCell to_cell(const TlValue *value, GPtrArray *texts) {
  switch (value->type) {
  case TL_VALUE_INTEGER:
    return tl_cell_integer(value->integer);
  case TL_VALUE_REAL:
    return tl_cell_real(value->real);
  case TL_VALUE_TEXT:
    return tl_cell_text(value->text);
  case TL_VALUE_BYTES: {
    GString *digits = g_string_new(NULL);
    for (size_t i = 0; i < value->size; i++)
      g_string_append_printf(digits, "%02x", (guchar)value->text[i]);
    g_ptr_array_add(texts, g_string_free(digits, FALSE));
    return tl_cell_text(texts->pdata[texts->len - 1]);
  }
  default:
    return tl_cell_null();
  }
}

static bool print_rows(TlQuery *query, TlFormat format, GError **error) {
  size_t n_columns;
  const char *const *names = tl_query_columns(query, &n_columns);
  g_autofree TlColumn *columns = g_new0(TlColumn, n_columns);
  for (size_t i = 0; i < n_columns; i++)
    columns[i].key = names[i];
  g_autoptr(TlTable) table = tl_table_new(stdout, format, columns, n_columns);

  g_autofree TlCell *cells = g_new(TlCell, n_columns);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  for (const TlValue *row; (row = tl_query_next(query, error)); g_ptr_array_set_size(texts, 0)) {
    for (size_t i = 0; i < n_columns; i++)
      cells[i] = to_cell(&row[i], texts);
    if (!tl_table_add_row(table, cells))
      break;
  }
  return !*error && tl_table_finish(table, error);
}

int tl_query_main(int argc, char **argv) {
  g_autofree char *keyword = NULL;
  g_autofree char *tables = tl_query_describe_tables();
  g_autofree char *description = g_strdup_printf(
      "%s\n%s\n%s\n  tautline query FILE 'SELECT name, impact_ns FROM objects ORDER BY 2 DESC'\n",
      _("Tables (times are nanoseconds from the start of the run; the unknown is NULL):"), tables,
      _("Example:"));
  const TlSyntax syntax = {.operands = _("FILE SQL"),
                           .description = description,
                           .options = (GOptionEntry[]){TL_FORMAT_OPTION(&keyword), {NULL}},
                           .least = 2,
                           .most = 2};
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;

  g_autoptr(GError) error = NULL;
  g_autoptr(TlQuery) query = NULL;
  TlFormat format;
  if (!tl_command_choose_format(keyword, &format, &error) ||
      !(query = tl_query_new(argv[1], argv[2], &error)) || !print_rows(query, format, &error))
    return tl_command_fail(error);
  return tl_command_check_damage(tl_query_run(query), argv[1]);
}
