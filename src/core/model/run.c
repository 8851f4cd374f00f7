#include "core/model/run.h"

static GArray *table_new(size_t row_size, bool blank_row) {
  GArray *table = g_array_new(false, true, (unsigned)row_size);
  return g_array_set_size(table, blank_row);
}

static uint32_t add_row(GArray *table, const void *row) {
  return TL_LAST_ID(g_array_append_vals(table, row, 1));
}

static void stream_free(void *stream) {
  if (stream)
    tl_stream_unref(stream);
}

static void source_clear(void *source) {
  g_clear_pointer(&((TlSource *)source)->text, g_bytes_unref);
}

TlRun *tl_run_new(TlShelf *shelf) {
  TlRun *run = g_atomic_rc_box_new0(TlRun);
  run->exit_status = -1;
  run->modules = table_new(sizeof(TlModule), true);
  run->frames = table_new(sizeof(TlFrame), true);
  run->stacks = table_new(sizeof(TlStack), true);
  run->stack_frames = g_array_sized_new(false, true, sizeof(TlFrameId), 16);
  run->processes = table_new(sizeof(TlProcess), true);
  run->threads = table_new(sizeof(TlThread), true);
  run->objects = table_new(sizeof(TlObject), true);
  run->regions = table_new(sizeof(TlRegion), true);
  run->region_shares = table_new(sizeof(TlRegionShare), false);
  run->serial_stretches = table_new(sizeof(TlSerialStretch), false);
  run->findings = table_new(sizeof(TlFinding), false);
  run->sources = table_new(sizeof(TlSource), false);
  g_array_set_clear_func(run->sources, source_clear);
  run->diagnostics = table_new(sizeof(TlDiagnostic), false);
  run->cpu_changes = table_new(sizeof(TlCpuChange), false);
  run->shelf = tl_shelf_ref(shelf);
  for (size_t kind = 0; kind < TL_N_STREAM_KINDS; kind++)
    run->streams[kind] = g_ptr_array_new_with_free_func(stream_free);
  run->strings = g_string_chunk_new(4096);
  return run;
}

TlRun *tl_run_ref(TlRun *run) {
  return g_atomic_rc_box_acquire(run);
}

static void run_clear(void *data) {
  TlRun *run = data;
  GArray *tables[] = {run->modules,          run->frames,      run->stacks,  run->stack_frames,
                      run->processes,        run->threads,     run->objects, run->sources,
                      run->diagnostics,      run->cpu_changes, run->regions, run->region_shares,
                      run->serial_stretches, run->findings};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_array_unref(tables[i]);
  for (size_t kind = 0; kind < TL_N_STREAM_KINDS; kind++)
    g_ptr_array_unref(run->streams[kind]);
  tl_shelf_unref(run->shelf);
  g_string_chunk_free(run->strings);
}

void tl_run_unref(TlRun *run) {
  g_atomic_rc_box_release_full(run, run_clear);
}

const char *tl_run_intern(TlRun *run, const char *text) {
  return text ? g_string_chunk_insert_const(run->strings, text) : NULL;
}

TlModuleId tl_run_add_module(TlRun *run, const TlModule *module) {
  return add_row(run->modules, module);
}

TlFrameId tl_run_add_frame(TlRun *run, const TlFrame *frame) {
  return add_row(run->frames, frame);
}

TlProcessId tl_run_add_process(TlRun *run, const TlProcess *process) {
  return add_row(run->processes, process);
}

TlThreadId tl_run_add_thread(TlRun *run, const TlThread *thread) {
  return add_row(run->threads, thread);
}

TlObjectId tl_run_add_object(TlRun *run, const TlObject *object) {
  return add_row(run->objects, object);
}

/* 2 for the user's own code, 1 for other code outside the runtimes, 0 for the runtimes. */
static int closeness(const TlRun *run, TlFrameId id) {
  const TlFrame *frame = tl_run_frame(run, id);
  return frame->runtime ? 0 : 1 + tl_run_module(run, frame->module)->of_interest;
}

static void choose_user_frame(const TlRun *run, TlStackId id) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, id, &depth);
  TlFrameId best = depth ? frames[0] : 0;
  for (uint32_t i = 1; i < depth; i++)
    if (closeness(run, frames[i]) > closeness(run, best))
      best = frames[i];
  tl_run_stack(run, id)->user_frame = best;
}

TlStackId tl_run_add_stack(TlRun *run, const TlFrameId *innermost_first, uint32_t depth) {
  TlStackId id = add_row(run->stacks, &(TlStack){.first = run->stack_frames->len, .depth = depth});
  g_array_append_vals(run->stack_frames, innermost_first, depth);
  choose_user_frame(run, id);
  return id;
}

void tl_run_choose_user_frames(TlRun *run) {
  for (TlStackId id = 1; id <= TL_LAST_ID(run->stacks); id++)
    choose_user_frame(run, id);
}

void tl_run_diagnose(TlRun *run, TlSeverity severity, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  add_row(run->diagnostics, &(TlDiagnostic){severity, tl_run_intern(run, text)});
}

TlStream *tl_run_add_stream(TlRun *run, TlStreamKind kind, TlThreadId thread) {
  GPtrArray *streams = run->streams[kind];
  if (thread >= streams->len)
    g_ptr_array_set_size(streams, (int)thread + 1);
  return streams->pdata[thread] = tl_stream_new(kind, run->shelf);
}

TlStream *tl_run_take_stream(TlRun *run, TlStreamKind kind, TlThreadId thread) {
  GPtrArray *streams = run->streams[kind];
  return thread < streams->len ? g_steal_pointer(&streams->pdata[thread]) : NULL;
}

const TlStream *tl_run_stream(const TlRun *run, TlStreamKind kind, TlThreadId thread) {
  return thread < run->streams[kind]->len ? run->streams[kind]->pdata[thread] : NULL;
}

uint64_t tl_run_count(const TlRun *run, TlStreamKind kind) {
  uint64_t count = 0;
  for (guint i = 0; i < run->streams[kind]->len; i++)
    count += tl_stream_length(run->streams[kind]->pdata[i]);
  return count;
}

void tl_run_seal(TlRun *run) {
  for (size_t kind = 0; kind < TL_N_STREAM_KINDS; kind++)
    for (size_t thread = 0; thread < run->streams[kind]->len; thread++)
      if (run->streams[kind]->pdata[thread])
        tl_stream_seal(run->streams[kind]->pdata[thread]);
  tl_shelf_settle(run->shelf);
  tl_shelf_set_limit(run->shelf, TL_FIELD_TIME, (uint64_t)CLAMP(run->wall, 0, TL_TIME_MAX));
  tl_shelf_set_limit(run->shelf, TL_FIELD_THREAD, TL_LAST_ID(run->threads));
  tl_shelf_set_limit(run->shelf, TL_FIELD_OBJECT, TL_LAST_ID(run->objects));
  tl_shelf_set_limit(run->shelf, TL_FIELD_STACK, TL_LAST_ID(run->stacks));
}

const TlFrameId *tl_run_stack_frames(const TlRun *run, TlStackId id, uint32_t *depth) {
  const TlStack *stack = tl_run_stack(run, id);
  *depth = stack->depth;
  return &g_array_index(run->stack_frames, TlFrameId, stack->first);
}

TlFrameId tl_run_entry_frame(const TlRun *run, TlThreadId id) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, tl_run_thread(run, id)->entry_stack, &depth);
  TlFrameId best = 0;
  int best_closeness = 0;
  while (depth-- > 0) {
    if (closeness(run, frames[depth]) > best_closeness) {
      best = frames[depth];
      best_closeness = closeness(run, best);
    }
  }
  return best;
}
