/* What opening a result shares with queries. For the store's own use. */
#pragma once

#include "core/model/run.h"
#include "core/store/database.h"
#include "core/store/value.h"

/* As tl_store_open(). Also lends the connection that the run's shelf owns. */
TlRun *tl_reader_open(const char *path, sqlite3 **database, GError **error);
/* A column of a statement's row. It lasts until the next step. */
TlValue tl_reader_value(sqlite3_stmt *statement, int column);
