/* A small table in memory, which the command prints and the window draws. */
#pragma once

#include "core/analysis/profile/place.h"
#include "core/report/table.h"

#include <math.h>

/* Where a row leads. Any part may be missing. */
typedef struct {
  TlStackId stack;
  TlObjectId object;
  TlPlace place;
} TlSheetLink;

typedef struct {
  const char *title;
  GArray *columns; /* TlColumn */
  GArray *cells;   /* TlCell, a row after another */
  GArray *links;   /* TlSheetLink, one a row */
  /* These columns are the parts of one stacked bar. */
  guint first_part, n_parts;
  GStringChunk *texts;
} TlSheet;

/* columns end with one that has no key. The title and the columns' texts must outlive it. */
TlSheet *tl_sheet_new(const char *title, const TlColumn *columns);
void tl_sheet_free(TlSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSheet, tl_sheet_free)

/* Takes text, and keeps it as long as the sheet. */
TlCell tl_sheet_text(TlSheet *sheet, char *text);
void tl_sheet_add_row(TlSheet *sheet, const TlCell *cells, TlSheetLink link);
bool tl_sheet_print(const TlSheet *sheet, TlFormat format, FILE *out, GError **error);

static inline const TlCell *tl_sheet_row(const TlSheet *sheet, guint row) {
  return &g_array_index(sheet->cells, TlCell, (size_t)row * sheet->columns->len);
}
static inline TlCell tl_cell_known_time(TlTime time) {
  return time < 0 ? tl_cell_null() : tl_cell_time(time);
}
/* To two decimal places. */
static inline TlCell tl_cell_ratio(double top, double bottom) {
  return bottom > 0 ? tl_cell_real(round(100 * top / bottom) / 100) : tl_cell_null();
}
