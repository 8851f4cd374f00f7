/* Which lanes are shown, and in what order: grouping, sorting, folding, pinning and filtering. */
#pragma once

#include "core/analysis/lanes/layer.h"

typedef enum {
  TL_SORT_NATURAL, /* threads as they started, objects by impact */
  TL_SORT_NAME,
  TL_SORT_PATH,
  TL_SORT_WAITING,
} TlLaneSort;

typedef enum {
  TL_LANE_FOLDED = 1 << 0,
  TL_LANE_PINNED = 1 << 1, /* at the top, in either grouping and whatever the filters */
  TL_LANE_HIDDEN = 1 << 2,
} TlLaneFlags;

typedef struct {
  bool by_object;
  bool path_only; /* only lanes that the path touches */
  TlLaneSort sort;
  char *search; /* part of the name of a lane or of its group, in any case; or NULL */
  const GArray
      *filters; /* TlFilter, or NULL; those on threads, processes, objects and types count */
} TlArrangement;

typedef struct {
  TlLaneId lane;
  uint8_t depth;
  bool open; /* a group whose members follow */
} TlRow;

typedef struct {
  TlLanes *lanes;
  GArray *shown;  /* TlRow, from the top */
  guint n_pinned; /* the first rows */
  uint8_t *flags; /* TlLaneFlags by lane. Change them at will, then arrange */
  int *row_of;    /* by lane: its row, else that of the folded group that holds it, else -1 */
  char **names, **plain_names;
} TlRows;

/* Launchers and large families start folded. */
TlRows *tl_rows_new(TlLanes *lanes);
void tl_rows_free(TlRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRows, tl_rows_free)

/* Layers that are not there yet may be NULL. O(lanes x log lanes). */
void tl_rows_arrange(TlRows *rows, const TlArrangement *arrangement,
                     TlLayer *const layers[TL_N_LAYERS]);

static inline const TlRow *tl_rows_get(const TlRows *rows, int row) {
  return &g_array_index(rows->shown, TlRow, row);
}
/* Lasts as long as rows. */
const char *tl_rows_name(TlRows *rows, TlLaneId lane);
/* Unfolds and unhides whatever keeps lane from having a row of its own. */
void tl_rows_uncover(TlRows *rows, TlLaneId lane);
void tl_rows_flag_all(TlRows *rows, TlLaneFlags flag, bool set);
guint tl_rows_count_flagged(const TlRows *rows, TlLaneFlags flag);
