/* Runs one SQL statement on a result. It can read that result, and do nothing else. */
#pragma once

#include "core/model/run.h"
#include "core/store/value.h"

typedef struct TlQuery TlQuery;

TlQuery *tl_query_new(const char *path, const char *sql, GError **error);
void tl_query_free(TlQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlQuery, tl_query_free)

const TlRun *tl_query_run(const TlQuery *query);
/* The names of its columns: at least one, and no two alike. */
const char *const *tl_query_columns(const TlQuery *query, size_t *n_columns);
/* One value a column, lasting until the next call. NULL at the end, or on an error. */
const TlValue *tl_query_next(TlQuery *query, GError **error);

/* A line for each table, with its columns. */
char *tl_query_describe_tables(void);
