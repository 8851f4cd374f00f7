/* Ranks leave a collective call at nearly one instant, so the median difference between their exits
 * is that between their clocks. It is then held within what the calls that synchronise allow:
 * nobody leaves one before another has come. */
#include "config.h"

#include "core/analysis/merge.h"

#include "core/analysis/analysis.h"

#include <glib/gi18n.h>

#define MOST_ROUNDS 65536
#define WORLD 1

typedef struct {
  TlTime arrival, exit;
  bool synchronises;
} Round;

struct TlMerge {
  TlRun *into;
  GArray *reference; /* the first run's Round */
  GArray *offsets;   /* TlTime, by run */
  TlTime least_offset;
  guint added;
  GHashTable *rows; /* modules, frames, stacks and objects, by what makes two the same */
  bool unaligned;
};

TlMerge *tl_merge_new(TlRun *into) {
  into->complete = true;
  into->exit_status = 0;
  return g_memdup2(&(TlMerge){into, NULL, g_array_new(false, false, sizeof(TlTime)),
                              .rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
                   sizeof(TlMerge));
}

void tl_merge_free(TlMerge *merge) {
  g_clear_pointer(&merge->reference, g_array_unref);
  g_array_unref(merge->offsets);
  g_hash_table_unref(merge->rows);
  g_free(merge);
}

int32_t tl_merge_rank_of(const TlRun *run) {
  int32_t rank = -1;
  for (TlProcessId id = 1; id <= TL_LAST_ID(run->processes); id++) {
    int32_t own = tl_run_process(run, id)->rank;
    if (own >= 0 && rank >= 0 && own != rank)
      return -1;
    rank = MAX(rank, own);
  }
  return rank;
}

static bool synchronises(const TlRun *run, TlStackId stack) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  const char *called = depth ? tl_run_frame(run, frames[0])->function : NULL;
  return called && (g_str_has_prefix(called, "MPI_All") || g_str_equal(called, "MPI_Barrier"));
}

static GArray *read_rounds(const TlRun *run) {
  GArray *rounds = g_array_new(false, false, sizeof(Round));
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads) && !rounds->len; id++) {
    g_auto(TlCursor) marks = tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, id), -1);
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    for (const TlMark *mark; rounds->len < MOST_ROUNDS && (mark = tl_cursor_next(&marks));) {
      if (mark->kind != TL_MARK_MEET || mark->value != WORLD)
        continue;
      tl_cursor_seek(&waits, mark->time);
      const TlWait *wait = tl_cursor_next(&waits);
      Round round = {mark->time, wait && wait->start <= mark->time ? wait->end : mark->time + 1,
                     synchronises(run, mark->stack)};
      g_array_append_val(rounds, round);
    }
  }
  return rounds;
}

void tl_merge_align(TlMerge *merge, const TlRun *run) {
  g_autoptr(GArray) rounds = read_rounds(run);
  if (!merge->reference)
    merge->reference = g_array_ref(rounds);
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(TlTime));
  g_autoptr(GArray) sure = g_array_new(false, false, sizeof(TlTime));
  TlTime least = -TL_TIME_MAX, most = TL_TIME_MAX;
  for (guint i = 0; i < MIN(rounds->len, merge->reference->len); i++) {
    const Round *own = &g_array_index(rounds, Round, i);
    const Round *other = &g_array_index(merge->reference, Round, i);
    g_array_append_vals(own->synchronises ? sure : all, &(TlTime){other->exit - own->exit}, 1);
    least = own->synchronises ? MAX(least, other->arrival - own->exit) : least;
    most = own->synchronises ? MIN(most, other->exit - own->arrival) : most;
  }
  GArray *differences = sure->len ? sure : all;
  g_array_sort(differences, tl_time_compare);
  TlTime offset = differences->len ? g_array_index(differences, TlTime, differences->len / 2) : 0;
  offset = least <= most ? CLAMP(offset, least, most) : offset;
  merge->unaligned |= !differences->len;
  merge->least_offset = MIN(merge->least_offset, offset);
  g_array_append_val(merge->offsets, offset);
}

/* What each of one run's numbers becomes. */
typedef struct {
  TlMerge *merge;
  const TlRun *from;
  TlTime offset;
  uint32_t processes, threads, regions; /* added to each */
  uint32_t *modules, *frames, *stacks, *objects;
} Move;

/* The id of the row with this key, which it takes; 0 if that is new, and will be next. */
static uint32_t find_row(Move *move, const GArray *table, char *key) {
  uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(move->merge->rows, key));
  g_hash_table_insert(move->merge->rows, key, GUINT_TO_POINTER(id ? id : table->len));
  return id;
}

static uint32_t shifted(uint32_t id, uint32_t by) {
  return id ? id + by : 0;
}

static const char *text_of(const char *text) {
  return text ? text : "";
}

static void move_code(Move *move) {
  TlRun *into = move->merge->into;
  const TlRun *from = move->from;
  for (TlModuleId id = 1; id <= TL_LAST_ID(from->modules); id++) {
    TlModule row = *tl_run_module(from, id);
    row.path = tl_run_intern(into, row.path);
    row.build_id = tl_run_intern(into, row.build_id);
    uint32_t same =
        find_row(move, into->modules, g_strdup_printf("m%p %p", row.path, row.build_id));
    move->modules[id] = same ? same : tl_run_add_module(into, &row);
  }
  for (TlFrameId id = 1; id <= TL_LAST_ID(from->frames); id++) {
    TlFrame row = *tl_run_frame(from, id);
    row.module = move->modules[row.module];
    row.function = tl_run_intern(into, row.function);
    row.full_name = tl_run_intern(into, row.full_name);
    row.file = tl_run_intern(into, row.file);
    uint32_t same = find_row(move, into->frames,
                             g_strdup_printf("f%u %" G_GUINT64_FORMAT " %p %u", row.module,
                                             row.address, row.function, row.line));
    move->frames[id] = same ? same : tl_run_add_frame(into, &row);
  }
  for (TlStackId id = 1; id <= TL_LAST_ID(from->stacks); id++) {
    uint32_t depth;
    const TlFrameId *old = tl_run_stack_frames(from, id, &depth);
    g_autofree TlFrameId *frames = g_new(TlFrameId, depth);
    for (uint32_t i = 0; i < depth; i++)
      frames[i] = move->frames[old[i]];
    g_autofree char *packed = g_base64_encode((const guchar *)frames, depth * sizeof *frames);
    uint32_t same = find_row(move, into->stacks, g_strconcat("s", packed, NULL));
    move->stacks[id] = same ? same : tl_run_add_stack(into, frames, depth);
  }
  for (guint i = 0; i < from->sources->len; i++) {
    TlSource row = g_array_index(from->sources, TlSource, i);
    if (!g_hash_table_add(move->merge->rows, g_strconcat("p", text_of(row.path), NULL)))
      continue;
    row = (TlSource){tl_run_intern(into, row.path), tl_run_intern(into, row.checksum),
                     row.text ? g_bytes_ref(row.text) : NULL};
    g_array_append_val(into->sources, row);
  }
}

static void move_lives(Move *move) {
  TlRun *into = move->merge->into;
  const TlRun *from = move->from;
  for (TlProcessId id = 1; id <= TL_LAST_ID(from->processes); id++) {
    TlProcess row = *tl_run_process(from, id);
    row.parent = shifted(row.parent, move->processes);
    row.program = tl_run_intern(into, row.program);
    row.start += move->offset;
    row.end += move->offset;
    tl_run_add_process(into, &row);
  }
  for (TlThreadId id = 1; id <= TL_LAST_ID(from->threads); id++) {
    const TlThread *old = tl_run_thread(from, id);
    tl_run_add_thread(
        into, &(TlThread){
                  shifted(old->process, move->processes), old->tid, tl_run_intern(into, old->name),
                  old->created + move->offset, old->start + move->offset, old->end + move->offset,
                  shifted(old->creator, move->threads), move->stacks[old->created_stack],
                  move->stacks[old->entry_stack], move->stacks[old->closed_stack], old->cpu_time});
  }
  for (TlObjectId id = 1; id <= TL_LAST_ID(from->objects); id++) {
    TlObject row = *tl_run_object(from, id);
    row.process = shifted(row.process, move->processes);
    row.variable = tl_run_intern(into, row.variable);
    row.module = move->modules[row.module];
    row.thread = shifted(row.thread, move->threads);
    row.created_stack = move->stacks[row.created_stack];
    row.closed_stack = move->stacks[row.closed_stack];
    row.waits = 0;
    row.wait_time = row.impact = 0;
    uint32_t same =
        tl_object_type_is_between_ranks(row.type)
            ? find_row(move, into->objects,
                       g_strdup_printf("o%d %u", row.type,
                                       tl_run_stack(into, row.created_stack)->user_frame))
            : 0;
    move->objects[id] = same ? same : tl_run_add_object(into, &row);
  }
}

static void move_regions(Move *move) {
  TlRun *into = move->merge->into;
  const TlRun *from = move->from;
  for (uint32_t id = 1; id <= TL_LAST_ID(from->regions); id++) {
    TlRegion row = *tl_run_region(from, id);
    row.object = move->objects[row.object];
    row.stack = move->stacks[row.stack];
    g_array_append_val(into->regions, row);
  }
  for (guint i = 0; i < from->region_shares->len; i++) {
    TlRegionShare row = g_array_index(from->region_shares, TlRegionShare, i);
    row.region = shifted(row.region, move->regions);
    row.thread = shifted(row.thread, move->threads);
    g_array_append_val(into->region_shares, row);
  }
  for (guint i = 0; i < from->serial_stretches->len; i++) {
    TlSerialStretch row = g_array_index(from->serial_stretches, TlSerialStretch, i);
    row.after = shifted(row.after, move->regions);
    row.before = shifted(row.before, move->regions);
    g_array_append_val(into->serial_stretches, row);
  }
}

static void move_stream(Move *move, TlStreamKind kind, TlThreadId thread) {
  const TlLayout *layout = tl_stream_kind_layout(kind);
  TlStream *stream = tl_run_open_stream(move->merge->into, kind, thread + move->threads);
  g_autofree char *record = g_malloc(layout->size);
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(move->from, kind, thread), -1);
  for (const void *old; (old = tl_cursor_next(&cursor));) {
    memcpy(record, old, layout->size);
    for (const TlField *field = layout->fields; field < layout->fields + layout->n_fields;
         field++) {
      void *value = record + field->offset;
      if (field->type == TL_FIELD_TIME)
        *(TlTime *)value += move->offset;
      else if (field->type == TL_FIELD_THREAD)
        *(uint32_t *)value = shifted(*(uint32_t *)value, move->threads);
      else if (field->type == TL_FIELD_OBJECT || field->type == TL_FIELD_STACK)
        *(uint32_t *)value =
            (field->type == TL_FIELD_STACK ? move->stacks : move->objects)[*(uint32_t *)value];
    }
    if (kind == TL_STREAM_MARKS && ((TlMark *)record)->kind == TL_MARK_JOIN)
      ((TlMark *)record)->value += move->threads;
    tl_stream_append(stream, record);
  }
  tl_stream_seal(stream);
}

void tl_merge_add(TlMerge *merge, const TlRun *run) {
  static const TlStreamKind kinds[] = {TL_STREAM_WAITS, TL_STREAM_HOLDS, TL_STREAM_MARKS,
                                       TL_STREAM_VISITS, TL_STREAM_SPANS};
  TlRun *into = merge->into;
  g_autofree uint32_t *modules = g_new0(uint32_t, run->modules->len);
  g_autofree uint32_t *frames = g_new0(uint32_t, run->frames->len);
  g_autofree uint32_t *stacks = g_new0(uint32_t, run->stacks->len);
  g_autofree uint32_t *objects = g_new0(uint32_t, run->objects->len);
  Move move = {merge,
               run,
               g_array_index(merge->offsets, TlTime, merge->added++) - merge->least_offset,
               TL_LAST_ID(into->processes),
               TL_LAST_ID(into->threads),
               TL_LAST_ID(into->regions),
               modules,
               frames,
               stacks,
               objects};
  move_code(&move);
  move_lives(&move);
  move_regions(&move);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
      if (tl_stream_length(tl_run_stream(run, kinds[i], id)))
        move_stream(&move, kinds[i], id);
  for (guint i = 0; i < run->diagnostics->len; i++) {
    const TlDiagnostic *diagnostic = &g_array_index(run->diagnostics, TlDiagnostic, i);
    if (g_hash_table_add(merge->rows, g_strconcat("d", text_of(diagnostic->text), NULL)))
      tl_run_diagnose(into, diagnostic->severity, "%s", text_of(diagnostic->text));
  }

  if (run->wall + move.offset >= into->wall) {
    into->wall = run->wall + move.offset;
    into->last_thread = shifted(run->last_thread, move.threads);
  }
  into->command = into->command ? into->command : tl_run_intern(into, run->command);
  into->recorded_at = MAX(into->recorded_at, run->recorded_at);
  into->cpus += run->cpus;
  into->exit_status = into->exit_status ? into->exit_status : run->exit_status;
  into->complete &= run->complete;
  into->stopped |= run->stopped;
  into->lost_events += run->lost_events;
  into->ranks = MAX(into->ranks, run->ranks);
}

static void diagnose_missing(TlRun *run) {
  enum {
    MOST_NAMED = 20
  };
  g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
  int64_t ranks = run->ranks;
  for (TlProcessId id = 1; id <= TL_LAST_ID(run->processes); id++) {
    g_hash_table_add(present, GINT_TO_POINTER(tl_run_process(run, id)->rank));
    ranks = MAX(ranks, tl_run_process(run, id)->rank + INT64_C(1));
  }
  g_autoptr(GString) list = g_string_new(NULL);
  for (int rank = 0, named = 0; rank < ranks && named <= MOST_NAMED; rank++) {
    if (g_hash_table_contains(present, GINT_TO_POINTER(rank)))
      continue;
    g_string_append(list, named ? ", " : "");
    g_string_append_printf(list, named++ < MOST_NAMED ? "%d" : "…", rank);
  }
  if (list->len)
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("These ranks are missing: %s. Waits for them have no waker, or a wrong one."),
                    list->str);
  run->complete &= !list->len;
}

void tl_merge_finish(TlMerge *merge) {
  diagnose_missing(merge->into);
  if (merge->unaligned)
    tl_run_diagnose(merge->into, TL_SEVERITY_WARNING,
                    _("Some results share no collective call with the first, so their clocks could "
                      "not be aligned. They are shown as starting together."));
  tl_analysis_complete(merge->into);
}
