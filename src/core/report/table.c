/* Lays rows out. Text holds its first rows back to measure them; JSON and CSV hold nothing. */
#include "core/report/table.h"

#include "config.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#define MEASURED_ROWS 1000
#define MEASURED_BYTES (4 << 20)
/* One long name overflows its column rather than push every other row off the screen. */
#define WIDEST_COLUMN 80
#define GAP 2
#define BUFFER_BYTES (64 << 10)

typedef struct {
  char *heading; /* in JSON, all that comes before the value */
  size_t width;
  bool numeric;
} Column;

struct TlTable {
  FILE *out;
  TlFormat format;
  Column *columns;
  size_t n_columns;
  uint64_t n_rows;
  GString *buffer;
  GString *held; /* in text, the cells not yet laid out, each ending in a zero byte */
  int failure;   /* an errno */
};

static void flush(TlTable *table) {
  GString *buffer = table->buffer;
  if (!table->failure && fwrite(buffer->str, 1, buffer->len, table->out) != buffer->len)
    table->failure = errno;
  g_string_truncate(buffer, 0);
}

/* printf would take most of a large query's time. */
static void append_integer(GString *out, int64_t value) {
  char digits[24];
  char *const end = digits + sizeof digits;
  char *first = end;
  uint64_t left = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do {
    *--first = (char)('0' + left % 10);
  } while (left /= 10);
  if (value < 0)
    *--first = '-';
  g_string_append_len(out, first, end - first);
}

static void append_cell(TlFormat format, GString *out, const TlCell *cell) {
  bool real = cell->type == TL_CELL_REAL || cell->type == TL_CELL_SHARE;
  if (cell->type == TL_CELL_NULL || (real && !isfinite(cell->real))) {
    g_string_append(out, format == TL_FORMAT_JSON ? "null" : "");
  } else if (cell->type == TL_CELL_TEXT) {
    tl_format_append(format, out, cell->text);
  } else if (cell->type == TL_CELL_TIME && format == TL_FORMAT_TEXT) {
    g_autofree char *length = tl_time_format(cell->integer);
    g_string_append(out, length);
  } else if (cell->type == TL_CELL_SHARE && format == TL_FORMAT_TEXT) {
    g_string_append_printf(out, "%.1f%%", 100 * cell->real);
  } else if (real) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.15g", cell->real));
  } else {
    append_integer(out, cell->integer);
  }
}

static size_t width_on_screen(const char *text) {
  size_t width = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar c = (guchar)*text < 0x80 ? 0 : g_utf8_get_char(text);
    width += !c ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
  }
  return width;
}

static void hold(TlTable *table, Column *column, const TlCell *cell) {
  size_t start = table->held->len;
  append_cell(TL_FORMAT_TEXT, table->held, cell);
  if (table->n_rows < MEASURED_ROWS) {
    size_t width = width_on_screen(table->held->str + start);
    column->width = CLAMP(width, column->width, WIDEST_COLUMN);
    column->numeric |= cell->type != TL_CELL_NULL && cell->type != TL_CELL_TEXT;
  }
  g_string_append_c(table->held, '\0');
}

static void lay_out_held_rows(TlTable *table) {
  const char *cell = table->held->str;
  while (cell < table->held->str + table->held->len) {
    size_t blanks = 0; /* owed, so that no line ends in spaces */
    for (size_t i = 0; i < table->n_columns; i++, cell += strlen(cell) + 1) {
      const Column *column = &table->columns[i];
      size_t width = width_on_screen(cell);
      size_t padding = column->width - MIN(width, column->width);
      blanks += column->numeric ? padding : 0;
      for (; *cell && blanks; blanks--)
        g_string_append_c(table->buffer, ' ');
      g_string_append(table->buffer, cell);
      blanks += GAP + (column->numeric ? 0 : padding);
    }
    g_string_append_c(table->buffer, '\n');
  }
  g_string_truncate(table->held, 0);
}

static void add_text_row(TlTable *table, const TlCell *cells) {
  for (size_t i = 0; i < table->n_columns; i++)
    hold(table, &table->columns[i], &cells[i]);
  if (table->n_rows >= MEASURED_ROWS || table->held->len > MEASURED_BYTES)
    lay_out_held_rows(table);
}

static void add_csv_row(TlTable *table, const TlCell *cells) {
  for (size_t i = 0; i < table->n_columns; i++) {
    append_cell(TL_FORMAT_CSV, table->buffer, &cells[i]);
    g_string_append_c(table->buffer, i + 1 < table->n_columns ? ',' : '\n');
  }
}

static void add_json_row(TlTable *table, const TlCell *cells) {
  g_string_append(table->buffer, table->n_rows ? ",\n" : "[\n");
  for (size_t i = 0; i < table->n_columns; i++) {
    g_string_append(table->buffer, table->columns[i].heading);
    append_cell(TL_FORMAT_JSON, table->buffer, &cells[i]);
  }
  g_string_append_c(table->buffer, '}');
}

TlTable *tl_table_new(FILE *out, TlFormat format, const TlColumn *columns, size_t n_columns) {
  TlTable *table = g_new(TlTable, 1);
  *table = (TlTable){.out = out,
                     .format = format,
                     .columns = g_new0(Column, n_columns),
                     .n_columns = n_columns,
                     .buffer = g_string_new(NULL),
                     .held = g_string_new(NULL)};
  g_autofree TlCell *headings = g_new(TlCell, n_columns);
  for (size_t i = 0; i < n_columns; i++) {
    bool titled = format == TL_FORMAT_TEXT && columns[i].title;
    headings[i] = tl_cell_text(titled ? columns[i].title : columns[i].key);
    GString *heading = g_string_new(i ? ", " : "  {");
    tl_format_append(TL_FORMAT_JSON, heading, columns[i].key);
    table->columns[i].heading = g_string_free(g_string_append(heading, ": "), FALSE);
  }
  if (format == TL_FORMAT_TEXT)
    add_text_row(table, headings);
  else if (format == TL_FORMAT_CSV)
    add_csv_row(table, headings);
  return table;
}

void tl_table_free(TlTable *table) {
  for (size_t i = 0; i < table->n_columns; i++)
    g_free(table->columns[i].heading);
  g_free(table->columns);
  g_string_free(table->buffer, TRUE);
  g_string_free(table->held, TRUE);
  g_free(table);
}

bool tl_table_add_row(TlTable *table, const TlCell *cells) {
  if (table->format == TL_FORMAT_TEXT)
    add_text_row(table, cells);
  else if (table->format == TL_FORMAT_CSV)
    add_csv_row(table, cells);
  else
    add_json_row(table, cells);
  table->n_rows++;
  if (table->buffer->len > BUFFER_BYTES)
    flush(table);
  return !table->failure;
}

bool tl_table_finish(TlTable *table, GError **error) {
  lay_out_held_rows(table);
  if (table->format == TL_FORMAT_JSON)
    g_string_append(table->buffer, table->n_rows ? "\n]\n" : "[]\n");
  flush(table);
  if (!table->failure && fflush(table->out) != 0)
    table->failure = errno;
  if (table->failure)
    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(table->failure),
                _("Cannot write the output: %s."), g_strerror(table->failure));
  return !table->failure;
}
