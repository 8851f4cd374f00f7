/* Checks how a result's rows fit together, so that no file can lead its reader out of bounds or
 * round in circles. Single values were checked as they were read. */
#include "core/store/integrity.h"

#include "core/store/schema.h"

/* Linux allows 8192. */
#define MOST_CPUS 65536

static bool row_refers_within(const TlPlainTable *table, const TlRun *run, const void *row) {
  for (const TlAttribute *attribute = table->attributes; attribute->name; attribute++)
    if (attribute->type == TL_AS_ID && !tl_attribute_refers_within(attribute, run, row))
      return false;
  return true;
}

static bool rows_refer_within(const TlPlainTable *table, const TlRun *run, GArray *rows) {
  for (guint i = 0; i < rows->len; i++)
    if (!row_refers_within(table, run, tl_schema_row(rows, i)))
      return false;
  return true;
}

/* Whether following the id at parent_offset always ends at row 0. */
static bool is_forest(GArray *rows, size_t parent_offset) {
  g_autofree uint32_t *reached_from = g_new0(uint32_t, rows->len);
  for (uint32_t start = 1; start < rows->len; start++) {
    uint32_t id = start;
    for (; id && !reached_from[id];
         id = G_STRUCT_MEMBER(uint32_t, tl_schema_row(rows, id), parent_offset))
      reached_from[id] = start;
    if (reached_from[id] == start)
      return false;
  }
  return true;
}

static bool threads_are_sound(const TlRun *run) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlThread *thread = tl_run_thread(run, id);
    if (thread->created > thread->start || thread->start > thread->end || thread->end > run->wall)
      return false;
  }
  return is_forest(run->threads, offsetof(TlThread, creator));
}

static bool processes_are_sound(const TlRun *run) {
  for (TlProcessId id = 1; id <= TL_LAST_ID(run->processes); id++)
    if (tl_run_process(run, id)->start > tl_run_process(run, id)->end)
      return false;
  return is_forest(run->processes, offsetof(TlProcess, parent));
}

static bool cpu_changes_are_sound(const TlRun *run) {
  for (guint i = 0; i < run->cpu_changes->len; i++) {
    const TlCpuChange *change = &g_array_index(run->cpu_changes, TlCpuChange, i);
    if (change->cpus > MOST_CPUS || (i && change->time < change[-1].time))
      return false;
  }
  return true;
}

static bool have_text(GArray *rows, size_t offset) {
  for (guint i = 0; i < rows->len; i++)
    if (!G_STRUCT_MEMBER(const char *, tl_schema_row(rows, i), offset))
      return false;
  return true;
}

static bool chunk_follows(const TlChunkEntry *entry, const TlChunkEntry *previous) {
  if (entry->stream != previous->stream)
    return entry->stream > previous->stream;
  if (entry->thread != previous->thread)
    return entry->thread > previous->thread;
  return entry->chunk.end >= previous->chunk.end;
}

/* Each has data of its own, or a small file could stand for any number of events. */
static bool chunks_are_sound(const TlRun *run, GArray *entries) {
  g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; i < entries->len; i++) {
    TlChunkEntry *entry = &g_array_index(entries, TlChunkEntry, i);
    TlChunk *chunk = &entry->chunk;
    if (entry->stream >= TL_N_STREAM_KINDS || chunk->count == 0 ||
        chunk->count > TL_CHUNK_RECORDS || chunk->start > chunk->end || chunk->key <= 0 ||
        !g_hash_table_add(keys, &chunk->key) || (i && !chunk_follows(entry, entry - 1)))
      return false;
  }
  return rows_refer_within(&tl_schema_chunks, run, entries);
}

const char *tl_integrity_find_damage(const TlRun *run, GArray *chunks) {
  for (const TlPlainTable *table = tl_schema_tables; table->name; table++)
    if (!rows_refer_within(table, run, tl_schema_rows(table, run)))
      return table->name;
  if (!row_refers_within(&tl_schema_run, run, run) || run->cpus > MOST_CPUS)
    return tl_schema_run.name;
  if (!threads_are_sound(run))
    return "threads";
  if (!processes_are_sound(run))
    return "processes";
  if (!cpu_changes_are_sound(run))
    return "cpu_changes";
  if (!have_text(run->sources, offsetof(TlSource, path)))
    return "sources";
  if (!have_text(run->diagnostics, offsetof(TlDiagnostic, text)))
    return "diagnostics";
  return chunks_are_sound(run, chunks) ? NULL : tl_schema_chunks.name;
}
