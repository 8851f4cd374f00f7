/* What the store's tests share: files of their own, and ways to question and to spoil them. */
#pragma once

#include "core/store/store.h"
#include "support/scratch-folder.h"

/* The names in the folder, sorted, with spaces between. */
char *scratch_list(void);
/* Saves a random run under name, and returns the path. */
char *scratch_result(const char *name, uint32_t seed, uint32_t threads, uint64_t waits);
/* Runs SQL on a file with stock SQLite, which is allowed to write. */
void scratch_edit(const char *path, const char *sql);
/* A query's rows, one a line, with "|" between values; or "error: " and the message. */
char *scratch_query(const char *path, const char *sql);

#define assert_query(path, sql, expected)                                                          \
  G_STMT_START {                                                                                   \
    g_autofree char *answer = scratch_query(path, sql);                                            \
    g_assert_cmpstr(answer, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END
