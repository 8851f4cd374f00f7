/* Tells a result from any other file. For the store's own use. */
#pragma once

#include "core/store/database.h"

/* A read-only connection to a whole result of a format that we know, and the file's size. */
sqlite3 *tl_result_file_open(const char *path, int64_t *size, GError **error);
