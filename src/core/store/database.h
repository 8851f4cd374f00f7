/* SQLite on a file that is already open, with its guard up. For the store's own use. */
#pragma once

#include "core/model/shelf.h"

#include <sqlite3.h>

#define TL_APPLICATION_ID 0x54617574 /* "Taut" */
/* Goes up with each release that adds a table, a column, a keyword or a kind of stream. */
#define TL_FORMAT_VERSION 2

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* A connection with its own copy of fd, for one thread at a time, or NULL with errno set. It takes
 * no locks, keeps no journal, and runs none of the file's views, triggers or virtual tables. */
sqlite3 *tl_database_open(int fd, bool writable);
/* NULL if sql does not compile. */
sqlite3_stmt *tl_database_prepare(sqlite3 *database, const char *sql);
bool tl_database_execute(sqlite3 *database, const char *sql);
/* The errno of the first read or write that failed, or 0. */
int tl_database_failure(sqlite3 *database);

/* A shelf in the table chunk_data. It takes the connection over, and closes it when it is freed. */
TlShelf *tl_database_into_shelf(sqlite3 *database);
