/* Prints rows as text, JSON or CSV as they come, in bounded memory.
 *
 *   g_autoptr(TlTable) table = tl_table_new(stdout, format, columns, G_N_ELEMENTS(columns));
 *   tl_table_add_row(table, (TlCell[]){tl_cell_text(name), tl_cell_time(impact)});
 *   tl_table_finish(table, error);
 */
#pragma once

#include "core/model/units.h"
#include "core/report/format.h"

#include <stdio.h>

typedef struct {
  const char *key;   /* for JSON and CSV: never translated */
  const char *title; /* for text; NULL to use the key */
} TlColumn;

typedef enum {
  TL_CELL_NULL, /* unknown: blank, or null in JSON */
  TL_CELL_INTEGER,
  TL_CELL_REAL,
  TL_CELL_TEXT,
  TL_CELL_TIME,  /* "1.25 ms" in text, else nanoseconds */
  TL_CELL_SHARE, /* "12.5%" in text, else the fraction */
} TlCellType;

typedef struct {
  TlCellType type;
  union {
    int64_t integer;
    double real;
    const char *text; /* any bytes */
  };
} TlCell;

static inline TlCell tl_cell_null(void) {
  return (TlCell){.type = TL_CELL_NULL};
}
static inline TlCell tl_cell_integer(int64_t value) {
  return (TlCell){.type = TL_CELL_INTEGER, .integer = value};
}
static inline TlCell tl_cell_real(double value) {
  return (TlCell){.type = TL_CELL_REAL, .real = value};
}
static inline TlCell tl_cell_text(const char *text) {
  return (TlCell){.type = text ? TL_CELL_TEXT : TL_CELL_NULL, .text = text};
}
static inline TlCell tl_cell_time(TlTime length) {
  return (TlCell){.type = TL_CELL_TIME, .integer = length};
}
static inline TlCell tl_cell_share(double fraction) {
  return (TlCell){.type = TL_CELL_SHARE, .real = fraction};
}

typedef struct TlTable TlTable;

/* Copies the columns. In text, the first thousand rows set their widths. */
TlTable *tl_table_new(FILE *out, TlFormat format, const TlColumn *columns, size_t n_columns);
void tl_table_free(TlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTable, tl_table_free)

/* Takes one cell a column. False once the output has failed, so that a long job can stop. */
bool tl_table_add_row(TlTable *table, const TlCell *cells);
/* Prints what is left. Fails if any of the table could not be written. */
bool tl_table_finish(TlTable *table, GError **error);
