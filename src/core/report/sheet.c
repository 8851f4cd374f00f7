#include "core/report/sheet.h"

TlSheet *tl_sheet_new(const char *title, const TlColumn *columns) {
  TlSheet sheet = {
      title, g_array_new(false, false, sizeof(TlColumn)), g_array_new(false, false, sizeof(TlCell)),
      g_array_new(false, false, sizeof(TlSheetLink)), .texts = g_string_chunk_new(1024)};
  for (; columns->key; columns++)
    g_array_append_vals(sheet.columns, columns, 1);
  return g_memdup2(&sheet, sizeof sheet);
}

void tl_sheet_free(TlSheet *sheet) {
  g_array_unref(sheet->columns);
  g_array_unref(sheet->cells);
  g_array_unref(sheet->links);
  g_string_chunk_free(sheet->texts);
  g_free(sheet);
}

TlCell tl_sheet_text(TlSheet *sheet, char *text) {
  g_autofree char *taken = text;
  return tl_cell_text(taken ? g_string_chunk_insert(sheet->texts, taken) : NULL);
}

void tl_sheet_add_row(TlSheet *sheet, const TlCell *cells, TlSheetLink link) {
  g_array_append_vals(sheet->cells, cells, sheet->columns->len);
  g_array_append_val(sheet->links, link);
}

bool tl_sheet_print(const TlSheet *sheet, TlFormat format, FILE *out, GError **error) {
  g_autoptr(TlTable) table =
      tl_table_new(out, format, (const TlColumn *)sheet->columns->data, sheet->columns->len);
  for (guint row = 0; row < sheet->links->len && tl_table_add_row(table, tl_sheet_row(sheet, row));)
    row++;
  return tl_table_finish(table, error);
}
