/* The tables of a result, as docs/results.md lists them. For the store's own use. */
#pragma once

#include "core/store/attribute.h"

/* A table in the file. */
typedef struct {
  const char *name;
  const TlAttribute *attributes;
  size_t rows;   /* where in a TlRun its array is */
  bool numbered; /* the array has a blank row 0, and the table a column id */
} TlPlainTable;

/* One for each of a run's arrays. A NULL name ends them. */
extern const TlPlainTable tl_schema_tables[];
/* Its one row is the TlRun. */
extern const TlPlainTable tl_schema_run;
/* Each stream's chunks, in order. Its rows are TlChunkEntry. */
extern const TlPlainTable tl_schema_chunks;

typedef struct {
  uint32_t stream; /* TlStreamKind */
  TlThreadId thread;
  TlChunk chunk;
} TlChunkEntry;

/* A table that only a query has. Its columns thread_id, object_id, start_ns, end_ns and time_ns
 * narrow its scans. */
typedef struct {
  const char *name;
  const TlAttribute *attributes;
  TlStreamKind kind;
} TlEventTable;

/* A NULL name ends them. */
extern const TlEventTable tl_schema_event_tables[];

static inline GArray *tl_schema_rows(const TlPlainTable *table, const TlRun *run) {
  return G_STRUCT_MEMBER(GArray *, run, table->rows);
}

static inline void *tl_schema_row(GArray *rows, uint32_t index) {
  return rows->data + (size_t)index * g_array_get_element_size(rows);
}
