#include "store/walk.h"

#include "core/analysis/critical-path.h"
#include "core/analysis/lanes/preview.h"
#include "core/model/names.h"
#include "core/report/summary.h"
#include "core/store/query.h"
#include "core/store/store.h"
#include "support/written-run.h"

#include <unistd.h>

static void check_name(char *name) {
  g_assert_true(g_utf8_validate(name, -1, NULL));
  g_free(name);
}

static void walk_names(const TlRun *run) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    check_name(tl_run_thread_name(run, id));
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    check_name(tl_run_object_name(run, id));
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++) {
    check_name(tl_run_function_name(run, id));
    check_name(tl_run_location_name(run, id));
  }
}

static void walk_streams(const TlRun *run) {
  for (TlStreamKind kind = 0; kind < TL_N_STREAM_KINDS; kind++) {
    for (TlThreadId thread = 0; thread <= TL_LAST_ID(run->threads); thread++) {
      g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, kind, thread), -1);
      TlTime last = 0;
      for (const void *record; (record = tl_cursor_next(&cursor));) {
        g_assert_cmpint(tl_layout_end(tl_stream_kind_layout(kind), record), >=, last);
        last = tl_layout_end(tl_stream_kind_layout(kind), record);
      }
    }
  }
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlStream) path = tl_stream_new(TL_STREAM_PATH, shelf);
  tl_critical_path_walk(run, run->last_thread, run->wall, path);
  g_autoptr(TlStream) merged = tl_critical_path_to(run, run->last_thread, run->wall - 1, NULL);
}

static void ignore_span(const TlSpan *span, void *data) {}

static void walk_lanes(TlRun *run) {
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  TlLayerOrder order = {.lanes = lanes, .path = (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0)};
  g_autoptr(TlLayer) activity = tl_layer_build(TL_LAYER_ACTIVITY, &order);
  order.activity = activity;
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++) {
    g_autoptr(TlLayer) layer = tl_layer_build(kind, &order);
    g_autoptr(TlLayer) preview =
        tl_preview_exists(kind, &order) ? tl_preview_build(kind, &order) : NULL;
    for (TlLaneId lane = 0; lane < 2 * lanes->table->len; lane++)
      tl_track_sample(tl_layer_track(lane % 2 ? preview : layer, lane / 2), (TlRange){0, run->wall},
                      run->wall / 50 + 1, ignore_span, NULL);
  }
  for (TlLaneId lane = 0; lane < lanes->table->len; lane++)
    check_name(tl_lanes_name(lanes, lane));
}

/* All of them would take ten times as long as the rest, so the file's bytes choose one. */
static void walk_profile(TlRun *run, const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  g_autoptr(GRand) random = g_rand_new_with_seed(g_bytes_hash(bytes));
  TlProfileQuery query = TL_PROFILE_QUERY_ALL;
  g_autoptr(TlSummary) summary = tl_summary_new(run, &query, NULL);
  check_name(tl_summary_text(summary));
  query.scope = g_rand_boolean(random) ? TL_SCOPE_PATH : TL_SCOPE_THREADS;
  query.primary = (TlGrouping)g_rand_int_range(random, 1, TL_N_GROUPINGS);
  query.secondary = (TlGrouping)g_rand_int_range(random, 0, TL_N_GROUPINGS);
  tl_profile_unref(tl_profile_new(run, &query, NULL));
}

/* Asking for several objects makes a scan build its index. */
static void walk_tables(const char *path) {
  g_autoptr(TlQuery) query = tl_query_new(
      path,
      "SELECT max(function || waker_file || module || outcome) FROM waits UNION ALL "
      "SELECT max(category || state || class || other_file) FROM critical_path UNION ALL "
      "SELECT count(*) FROM critical_path WHERE object_id IN (1, 2, 3) AND end_ns > 9 UNION ALL "
      "SELECT max(held_ns) FROM holds WHERE object_id IN (1, 2) UNION ALL "
      "SELECT max(kind) FROM marks UNION ALL SELECT max(class) FROM concurrency",
      NULL);
  while (query && tl_query_next(query, NULL))
    continue;
}

WalkOutcome walk_result(const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = tl_store_open(path, &error);
  if (!run) {
    g_assert_nonnull(strstr(error->message, path));
    return WALK_REFUSED;
  }
  walk_names(run);
  walk_streams(run);
  walk_lanes(run);
  walk_profile(run, path);
  walk_tables(path);
  return tl_shelf_is_damaged(run->shelf) ? WALK_PARTIAL : WALK_WHOLE;
}

typedef struct {
  uint8_t kind, thread, record, field, shift;
  int8_t amount;
  uint8_t relative, unused;
} Edit;

static void edit_record(const TlLayout *layout, char *record, const Edit *edit) {
  const TlField *field = &layout->fields[edit->field % layout->n_fields];
  uint64_t value = 0;
  if (edit->relative % 4)
    memcpy(&value, record + field->offset, field->size);
  /* Most ids would be out of range, and most times out of order, if shifted far. */
  unsigned most = field->type == TL_FIELD_NUMBER ? 64 : field->type == TL_FIELD_TIME ? 12 : 1;
  value += (uint64_t)(edit->amount % 4) << (edit->shift % most);
  memcpy(record + field->offset, &value, field->size);
}

static void forge_stream(TlRun *run, TlStreamKind kind, TlThreadId thread, const Edit *edits,
                         size_t n_edits) {
  const TlLayout *layout = tl_stream_kind_layout(kind);
  g_autoptr(TlStream) real = g_steal_pointer((TlStream **)&run->streams[kind]->pdata[thread]);
  g_auto(TlCursor) cursor = tl_cursor_at(real, -1);
  uint64_t index = 0;
  for (const void *original; (original = tl_cursor_next(&cursor)); index++) {
    g_autofree char *record = g_memdup2(original, layout->size);
    for (const Edit *edit = edits; edit < edits + n_edits; edit++)
      if (edit->kind % TL_N_STREAM_KINDS == kind &&
          edit->record % tl_stream_length(real) == index &&
          (thread == 0 || edit->thread % TL_LAST_ID(run->threads) == thread - 1))
        edit_record(layout, record, edit);
    tl_stream_append(tl_run_open_stream(run, kind, thread), record);
  }
}

void walk_save_forgery(const char *path, const uint8_t *edits, size_t size) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = written_run_random(shelf, 1, 4, 40);
  for (TlStreamKind kind = 0; kind < TL_N_STREAM_KINDS; kind++)
    for (TlThreadId thread = 0; thread < run->streams[kind]->len; thread++)
      forge_stream(run, kind, thread, (const Edit *)edits, size / sizeof(Edit));
  tl_run_seal(run);
  unlink(path);
  g_assert_true(tl_store_save(run, path, NULL));
}
