/* Keeps a run in a result: one SQLite file, as docs/results.md describes it.
 *
 * Errors are G_IO_ERRORs whose message is one whole line that names the file.
 */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

/* Reads a result's tables and checks them: the file may come from anyone. Events stay in the file
 * until a cursor needs them, so damage to them shows later, in tl_shelf_is_damaged(). The run goes
 * on reading the file that it opened, even if that is replaced or removed. */
TlRun *tl_store_open(const char *path, GError **error);

/* Whether path holds a result of a format that we know, judging by its first bytes and its size. */
bool tl_store_check_kind(const char *path, GError **error);

/* Whether a new result could be made at path. Leaves nothing behind. Fails with G_IO_ERROR_EXISTS
 * if anything has that name. */
bool tl_store_check_new(const char *path, GError **error);

/* Writes any sealed run as a new result. Never replaces a file. */
bool tl_store_save(const TlRun *run, const char *path, GError **error);

/* Replaces the result at path with run, which may have been opened from it. The file is either
 * wholly old or wholly new at every instant, and keeps its permissions. */
bool tl_store_rewrite(const TlRun *run, const char *path, GError **error);

/* A result in the making, in a nameless file in the folder of its path. Freeing an unfinished one
 * removes it.
 *
 *   g_autoptr(TlStoreWriter) writer = tl_store_writer_new(path, error);
 *   g_autoptr(TlRun) run = tl_run_new(tl_store_writer_shelf(writer));
 *   ... import and analyse ...
 *   tl_store_writer_finish(writer, run, error);
 */
typedef struct TlStoreWriter TlStoreWriter;

TlStoreWriter *tl_store_writer_new(const char *path, GError **error);
void tl_store_writer_free(TlStoreWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStoreWriter, tl_store_writer_free)

/* Chunks put here go straight into the file. A run on it can still be read once the writer is
 * finished and freed. The writer keeps its reference. */
TlShelf *tl_store_writer_shelf(TlStoreWriter *writer);

/* Adds a sealed run's tables and gives the file its name. If another file has taken that name
 * meanwhile, fails with G_IO_ERROR_EXISTS: try tl_store_writer_finish_as() then. */
bool tl_store_writer_finish(TlStoreWriter *writer, const TlRun *run, GError **error);
/* After G_IO_ERROR_EXISTS, tries another name in the same folder. */
bool tl_store_writer_finish_as(TlStoreWriter *writer, const char *path, GError **error);
