/* Describes the plain tables.
 *
 * To add a column or a table, list it here and in docs/results.md. In an older file a missing table
 * is empty and a missing column is NULL, so a new column must allow the unknown. Never remove one,
 * or change what it means.
 */
#include "core/store/schema.h"

#include "core/model/names.h"

#include <stdio.h>

#define TL_STRUCT TlRun
static const TlAttribute run_attributes[] = {
    {"command", TL_AS_TEXT, TL_MEMBER(command)},
    {"wall_ns", TL_AS_TIME, TL_MEMBER(wall)},
    {"cpus", TL_AS_NUMBER, TL_MEMBER(cpus), TL_UNKNOWN_IS_ZERO},
    {"exit_status", TL_AS_NUMBER, TL_MEMBER(exit_status), TL_UNKNOWN_IS_MINUS_ONE},
    {"complete", TL_AS_FLAG, TL_MEMBER(complete)},
    {"lost_events", TL_AS_NUMBER, TL_MEMBER(lost_events)},
    {"recorded_at", TL_AS_NUMBER, TL_MEMBER(recorded_at), TL_UNKNOWN_IS_ZERO},
    {"ranks", TL_AS_NUMBER, TL_MEMBER(ranks), TL_UNKNOWN_IS_ZERO},
    {"stopped", TL_AS_FLAG, TL_MEMBER(stopped)},
    {"blocking_ns", TL_AS_TIME, TL_MEMBER(blocking)},
    {"recording_ns", TL_AS_TIME, TL_MEMBER(recording)},
    {"last_thread_id", TL_ID(last_thread, threads)},
    {NULL},
};
#undef TL_STRUCT

static TlValue thread_pid(const TlRun *run, uint32_t id, const void *row) {
  return tl_value_nonzero(tl_run_process(run, tl_run_thread(run, id)->process)->pid);
}

static TlValue thread_rank(const TlRun *run, uint32_t id, const void *row) {
  TlProcessId process = tl_run_thread(run, id)->process;
  int32_t rank = process ? tl_run_process(run, process)->rank : -1;
  return rank < 0 ? (TlValue){TL_VALUE_NULL} : tl_value_integer(rank);
}

static TlValue thread_entry(const TlRun *run, uint32_t id, const void *row) {
  return tl_value_text(tl_run_frame(run, tl_run_entry_frame(run, id))->function);
}

#define TL_STRUCT TlThread
static const TlAttribute thread_attributes[] = {
    {"pid", TL_AS_DERIVED_NUMBER, .derive = thread_pid},
    {"tid", TL_AS_NUMBER, TL_MEMBER(tid), TL_UNKNOWN_IS_ZERO},
    {"rank", TL_AS_DERIVED_NUMBER, .derive = thread_rank},
    {"name", TL_AS_TEXT, TL_MEMBER(name)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(end)},
    {"entry_function", TL_AS_DERIVED_TEXT, .derive = thread_entry},
    TL_PLACE("created_", created_stack),
    {"created_ns", TL_AS_TIME, TL_MEMBER(created)},
    {"cpu_ns", TL_AS_TIME, TL_MEMBER(cpu_time), TL_UNKNOWN_IS_MINUS_ONE},
    {"recording_ns", TL_AS_TIME, TL_MEMBER(recording)},
    {"process_id", TL_ID(process, processes)},
    {"creator_id", TL_ID(creator, threads)},
    {"created_stack_id", TL_ID(created_stack, stacks)},
    {"entry_stack_id", TL_ID(entry_stack, stacks)},
    {"closed_stack_id", TL_ID(closed_stack, stacks)},
    {NULL},
};
#undef TL_STRUCT

static TlValue object_name(const TlRun *run, uint32_t id, const void *row) {
  return tl_value_take_text(tl_run_object_name(run, id));
}

static const char *const origins[] = {"first use", "init", "definition", NULL};

#define TL_STRUCT TlObject
static const TlAttribute object_attributes[] = {
    {"name", TL_AS_DERIVED_TEXT, .derive = object_name},
    {"type", TL_AS_KEYWORD, TL_MEMBER(type), TL_UNKNOWN_IS_ZERO, .terms = TL_TERMS_OBJECT_TYPE},
    {"waits", TL_AS_NUMBER, TL_MEMBER(waits)},
    {"wait_ns", TL_AS_TIME, TL_MEMBER(wait_time)},
    {"impact_ns", TL_AS_TIME, TL_MEMBER(impact)},
    {"wake_ns", TL_AS_TIME, TL_MEMBER(wake_time)},
    TL_PLACE("created_", created_stack),
    {"origin", TL_AS_KEYWORD, TL_MEMBER(origin), .keywords = origins},
    {"process_id", TL_ID(process, processes)},
    {"address", TL_AS_NUMBER, TL_MEMBER(address), TL_UNKNOWN_IS_ZERO},
    {"created_stack_id", TL_ID(created_stack, stacks)},
    {"closed_stack_id", TL_ID(closed_stack, stacks)},
    {"variable", TL_AS_TEXT, TL_MEMBER(variable)},
    {"module_id", TL_ID(module, modules)},
    {"module_address", TL_AS_NUMBER, TL_MEMBER(module_address), TL_UNKNOWN_IS_ZERO},
    {"awaited_id", TL_ID(thread, threads)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlProcess
static const TlAttribute process_attributes[] = {
    {"pid", TL_AS_NUMBER, TL_MEMBER(pid), TL_UNKNOWN_IS_ZERO},
    {"rank", TL_AS_NUMBER, TL_MEMBER(rank), TL_UNKNOWN_IS_MINUS_ONE},
    {"parent_id", TL_ID(parent, processes)},
    {"program", TL_AS_TEXT, TL_MEMBER(program)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(end)},
    {"launcher", TL_AS_FLAG, TL_MEMBER(launcher)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlModule
static const TlAttribute module_attributes[] = {
    {"path", TL_AS_TEXT, TL_MEMBER(path)},
    {"build_id", TL_AS_TEXT, TL_MEMBER(build_id)},
    {"symbols", TL_AS_KEYWORD, TL_MEMBER(symbols), .terms = TL_TERMS_SYMBOLS},
    {"level", TL_AS_KEYWORD, TL_MEMBER(level), .terms = TL_TERMS_LEVEL},
    {"of_interest", TL_AS_FLAG, TL_MEMBER(of_interest)},
    {"optimised", TL_AS_FLAG, TL_MEMBER(optimised)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlFrame
static const TlAttribute frame_attributes[] = {
    {"function", TL_AS_TEXT, TL_MEMBER(function)},
    {"file", TL_AS_TEXT, TL_MEMBER(file)},
    {"line", TL_AS_NUMBER, TL_MEMBER(line), TL_UNKNOWN_IS_ZERO},
    {"full_name", TL_AS_TEXT, TL_MEMBER(full_name)},
    {"module_id", TL_ID(module, modules)},
    {"address", TL_AS_NUMBER, TL_MEMBER(address), TL_UNKNOWN_IS_ZERO},
    {"inlined", TL_AS_FLAG, TL_MEMBER(inlined)},
    {"runtime", TL_AS_FLAG, TL_MEMBER(runtime)},
    {NULL},
};
#undef TL_STRUCT

/* A row for each frame would make these the largest table by far. The reader parses the list. */
static TlValue stack_frame_ids(const TlRun *run, uint32_t id, const void *row) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, id, &depth);
  GString *list = g_string_new("[");
  for (uint32_t i = 0; i < depth; i++) {
    char item[16];
    g_string_append_len(list, item, snprintf(item, sizeof item, i ? ",%u" : "%u", frames[i]));
  }
  return tl_value_take_text(g_string_free(g_string_append_c(list, ']'), FALSE));
}

#define TL_STRUCT TlStack
static const TlAttribute stack_attributes[] = {
    {"user_frame_id", TL_ID(user_frame, frames)},
    {"frame_ids", TL_AS_DERIVED_TEXT, .derive = stack_frame_ids},
    {NULL},
};
#undef TL_STRUCT

// clang-format off
#define TEAM_TIMES \
  {"parallel_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_PARALLEL])}, \
  {"synchronized_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_SYNCHRONIZED])}, \
  {"locks_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_LOCKS])}, \
  {"barriers_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_BARRIERS])}, \
  {"imbalance_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_IMBALANCE])}, \
  {"overhead_ns", TL_AS_TIME, TL_MEMBER(times[TL_TEAM_OVERHEAD])}
// clang-format on

#define TL_STRUCT TlRegion
static const TlAttribute region_attributes[] = {
    TL_PLACE("", stack),
    {"calls", TL_AS_NUMBER, TL_MEMBER(calls)},
    TEAM_TIMES,
    {"elapsed_ns", TL_AS_TIME, TL_MEMBER(elapsed)},
    {"threads", TL_AS_NUMBER, TL_MEMBER(threads)},
    {"nested", TL_AS_FLAG, TL_MEMBER(nested)},
    {"object_id", TL_ID(object, objects)},
    {"stack_id", TL_ID(stack, stacks)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlRegionShare
static const TlAttribute share_attributes[] = {
    {"region_id", TL_ID(region, regions)},
    {"thread_id", TL_ID(thread, threads)},
    TEAM_TIMES,
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlSerialStretch
static const TlAttribute serial_attributes[] = {
    {"after_id", TL_ID(after, regions)},
    {"before_id", TL_ID(before, regions)},
    {"calls", TL_AS_NUMBER, TL_MEMBER(calls)},
    {"elapsed_ns", TL_AS_TIME, TL_MEMBER(elapsed)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlFinding
static const TlAttribute finding_attributes[] = {
    {"position", TL_AS_NUMBER, TL_MEMBER(position)},
    {"kind", TL_AS_TEXT, TL_MEMBER(kind)},
    {"object_id", TL_ID(object, objects)},
    {"gain_ns", TL_AS_TIME, TL_MEMBER(gain), TL_UNKNOWN_IS_MINUS_ONE},
    {"text", TL_AS_TEXT, TL_MEMBER(text)},
    TL_PLACE("", stack),
    {"stack_id", TL_ID(stack, stacks)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlSource
static const TlAttribute source_attributes[] = {
    {"path", TL_AS_TEXT, TL_MEMBER(path)},
    {"checksum", TL_AS_TEXT, TL_MEMBER(checksum)},
    {"text", TL_AS_BYTES, TL_MEMBER(text)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlDiagnostic
static const TlAttribute diagnostic_attributes[] = {
    {"severity", TL_AS_KEYWORD, TL_MEMBER(severity), .terms = TL_TERMS_SEVERITY},
    {"text", TL_AS_TEXT, TL_MEMBER(text)},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlCpuChange
static const TlAttribute cpu_change_attributes[] = {
    {"time_ns", TL_AS_TIME, TL_MEMBER(time)},
    {"cpus", TL_AS_NUMBER, TL_MEMBER(cpus), TL_UNKNOWN_IS_ZERO},
    {NULL},
};
#undef TL_STRUCT

#define TL_STRUCT TlChunkEntry
static const TlAttribute chunk_attributes[] = {
    {"stream", TL_AS_NUMBER, TL_MEMBER(stream)},
    {"thread_id", TL_ID(thread, threads)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(chunk.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(chunk.end)},
    {"records", TL_AS_NUMBER, TL_MEMBER(chunk.count)},
    {"data_id", TL_AS_NUMBER, TL_MEMBER(chunk.key)},
    {"object_bits", TL_AS_NUMBER, TL_MEMBER(chunk.objects), TL_UNKNOWN_IS_ZERO},
    {NULL},
};
#undef TL_STRUCT

const TlPlainTable tl_schema_tables[] = {
    {"threads", thread_attributes, offsetof(TlRun, threads), true},
    {"objects", object_attributes, offsetof(TlRun, objects), true},
    {"processes", process_attributes, offsetof(TlRun, processes), true},
    {"modules", module_attributes, offsetof(TlRun, modules), true},
    {"frames", frame_attributes, offsetof(TlRun, frames), true},
    {"stacks", stack_attributes, offsetof(TlRun, stacks), true},
    {"regions", region_attributes, offsetof(TlRun, regions), true},
    {"region_threads", share_attributes, offsetof(TlRun, region_shares)},
    {"serial_stretches", serial_attributes, offsetof(TlRun, serial_stretches)},
    {"findings", finding_attributes, offsetof(TlRun, findings)},
    {"sources", source_attributes, offsetof(TlRun, sources)},
    {"diagnostics", diagnostic_attributes, offsetof(TlRun, diagnostics)},
    {"cpu_changes", cpu_change_attributes, offsetof(TlRun, cpu_changes)},
    {NULL},
};
const TlPlainTable tl_schema_run = {"run", run_attributes};
const TlPlainTable tl_schema_chunks = {"chunks", chunk_attributes};
