/* Shows SQLite a run's streams as tables. For the store's own use. */
#pragma once

#include "core/model/run.h"
#include "core/store/database.h"

/* Adds every event table to the connection that run's shelf owns. */
void tl_virtual_tables_add(sqlite3 *database, const TlRun *run);
