/* Describes the tables that a query derives from the streams. Their rows are TlEvent. */
#include "core/model/names.h"
#include "core/store/event-scan.h"
#include "core/store/schema.h"

#define TL_STRUCT TlEvent
// clang-format off
#define SITE(stack) \
  TL_PLACE("", stack), {"module", TL_AS_MODULE, TL_MEMBER(stack)}, {"stack_id", TL_ID(stack, stacks)}
// clang-format on

static TlValue wait_signal(const TlRun *run, uint32_t id, const void *row) {
  const TlWait *wait = &((const TlEvent *)row)->wait;
  return wait->waker ? tl_value_integer(wait->signal) : (TlValue){TL_VALUE_NULL};
}

static const TlAttribute wait_attributes[] = {
    {"thread_id", TL_ID(thread, threads)},
    {"object_id", TL_ID(wait.object, objects)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(wait.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(wait.end)},
    TL_PLACE("", wait.stack),
    {"waker_id", TL_ID(wait.waker, threads)},
    TL_PLACE("waker_", wait.waker_stack),
    {"signal_ns", TL_AS_DERIVED_NUMBER, .derive = wait_signal},
    {"outcome", TL_AS_KEYWORD, TL_MEMBER(wait.outcome), .terms = TL_TERMS_OUTCOME},
    {"state", TL_AS_KEYWORD, TL_MEMBER(wait.state), .terms = TL_TERMS_STATE},
    {"sampled", TL_AS_FLAG, TL_MEMBER(wait.sampled)},
    {"module", TL_AS_MODULE, TL_MEMBER(wait.stack)},
    {"stack_id", TL_ID(wait.stack, stacks)},
    {"waker_stack_id", TL_ID(wait.waker_stack, stacks)},
    {NULL},
};

static TlValue step_class(const TlRun *run, uint32_t id, const void *row) {
  const TlStep *step = &((const TlEvent *)row)->step;
  return tl_value_text(
      tl_term_keyword(TL_TERMS_CLASS, tl_concurrency_class(step->threads, step->cpus)));
}

static TlValue segment_state(const TlRun *run, uint32_t id, const void *row) {
  TlState state = ((const TlEvent *)row)->segment.state;
  return tl_value_text(state == TL_STATE_UNKNOWN ? NULL : tl_term_keyword(TL_TERMS_STATE, state));
}

static const TlAttribute path_attributes[] = {
    {"thread_id", TL_ID(thread, threads)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(segment.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(segment.end)},
    {"category", TL_AS_KEYWORD, TL_MEMBER(segment.category), .terms = TL_TERMS_CATEGORY},
    {"state", TL_AS_DERIVED_TEXT, .derive = segment_state},
    {"object_id", TL_ID(segment.object, objects)},
    {"concurrency", TL_AS_NUMBER, TL_MEMBER(step.threads)},
    {"class", TL_AS_DERIVED_TEXT, .derive = step_class},
    SITE(segment.stack),
    {"other_id", TL_ID(segment.other, threads)},
    TL_PLACE("other_", segment.other_stack),
    {"other_stack_id", TL_ID(segment.other_stack, stacks)},
    {"blocked_stack_id", TL_ID(segment.blocked_stack, stacks)},
    {NULL},
};

static TlValue hold_length(const TlRun *run, uint32_t id, const void *row) {
  const TlHold *hold = &((const TlEvent *)row)->hold;
  TlTime length = hold->end - hold->start;
  return tl_value_integer(length - CLAMP(hold->gaps, 0, length));
}

static const TlAttribute hold_attributes[] = {
    {"thread_id", TL_ID(thread, threads)},
    {"object_id", TL_ID(hold.object, objects)},
    {"start_ns", TL_AS_TIME, TL_MEMBER(hold.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(hold.end)},
    {"held_ns", TL_AS_DERIVED_NUMBER, .derive = hold_length},
    {"count", TL_AS_NUMBER, TL_MEMBER(hold.count)},
    SITE(hold.stack),
    {"previous_id", TL_ID(hold.previous, threads)},
    {"contended", TL_AS_FLAG, TL_MEMBER(hold.flags), .bits = TL_HOLD_CONTENDED},
    {"open_start", TL_AS_FLAG, TL_MEMBER(hold.flags), .bits = TL_HOLD_OPEN_START},
    {"weight", TL_AS_NUMBER, TL_MEMBER(hold.weight)},
    {"shared", TL_AS_FLAG, TL_MEMBER(hold.flags), .bits = TL_HOLD_SHARED},
    {NULL},
};

static const char *const mark_kinds[] = {
    [TL_MARK_NOTIFY] = "notify",   [TL_MARK_BROADCAST] = "broadcast", [TL_MARK_POST] = "post",
    [TL_MARK_TAKE] = "take",       [TL_MARK_ARRIVE] = "arrive",       [TL_MARK_JOIN] = "join",
    [TL_MARK_HOLDING] = "holding", [TL_MARK_CPU_TIME] = "cpu time",   [TL_MARK_MEET] = "meet",
    [TL_MARK_MESSAGE] = "message", [TL_MARK_SAMPLE] = "sample",       NULL,
};

static const TlAttribute mark_attributes[] = {
    {"thread_id", TL_ID(thread, threads)},
    {"object_id", TL_ID(mark.object, objects)},
    {"time_ns", TL_AS_TIME, TL_MEMBER(mark.time)},
    {"kind", TL_AS_KEYWORD, TL_MEMBER(mark.kind), .keywords = mark_kinds},
    {"value", TL_AS_NUMBER, TL_MEMBER(mark.value), TL_UNKNOWN_IS_ZERO},
    SITE(mark.stack),
    {NULL},
};

static const TlAttribute step_attributes[] = {
    {"start_ns", TL_AS_TIME, TL_MEMBER(step.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(step.end)},
    {"concurrency", TL_AS_NUMBER, TL_MEMBER(step.threads)},
    {"cpus", TL_AS_NUMBER, TL_MEMBER(step.cpus), TL_UNKNOWN_IS_ZERO},
    {"class", TL_AS_DERIVED_TEXT, .derive = step_class},
    {NULL},
};

static TlValue extent_name(const TlRun *run, uint32_t id, const void *row) {
  return tl_value_take_text(tl_run_object_name(run, ((const TlEvent *)row)->extent.object));
}

static const TlAttribute extent_attributes[] = {
    {"thread_id", TL_ID(thread, threads)},
    {"name", TL_AS_DERIVED_TEXT, .derive = extent_name},
    {"start_ns", TL_AS_TIME, TL_MEMBER(extent.start)},
    {"end_ns", TL_AS_TIME, TL_MEMBER(extent.end)},
    {"object_id", TL_ID(extent.object, objects)},
    {NULL},
};

const TlEventTable tl_schema_event_tables[] = {
    {"spans", extent_attributes, TL_STREAM_SPANS},
    {"region_visits", extent_attributes, TL_STREAM_VISITS},
    {"waits", wait_attributes, TL_STREAM_WAITS},
    {"critical_path", path_attributes, TL_STREAM_PATH},
    {"concurrency", step_attributes, TL_STREAM_STEPS},
    {"holds", hold_attributes, TL_STREAM_HOLDS},
    {"marks", mark_attributes, TL_STREAM_MARKS},
    {NULL},
};
