/* The stored order of each record's fields. Times are packed as steps from one time field to the
 * next, so each list begins with its times, at most three and the earliest first. A record that has
 * any also has one as its first member. */
#include "core/model/events.h"

#include <stddef.h>

#define FIELD(Record, name, type)                                                                  \
  { offsetof(Record, name), sizeof((Record){0}.name), TL_FIELD_##type }
#define LAYOUT(Record, start, end, fields)                                                         \
  sizeof(Record), offsetof(Record, start), offsetof(Record, end), G_N_ELEMENTS(fields), fields

static const TlField wait_fields[] = {
    FIELD(TlWait, start, TIME),        FIELD(TlWait, signal, TIME),
    FIELD(TlWait, end, TIME),          FIELD(TlWait, object, OBJECT),
    FIELD(TlWait, stack, STACK),       FIELD(TlWait, waker, THREAD),
    FIELD(TlWait, waker_stack, STACK), FIELD(TlWait, state, STATE),
    FIELD(TlWait, outcome, OUTCOME),   FIELD(TlWait, earlier, NUMBER),
    FIELD(TlWait, sampled, NUMBER),
};

static const TlField extent_fields[] = {
    FIELD(TlExtent, start, TIME),
    FIELD(TlExtent, end, TIME),
    FIELD(TlExtent, object, OBJECT),
};

static const TlField hold_fields[] = {
    FIELD(TlHold, previous_end, TIME), FIELD(TlHold, start, TIME),    FIELD(TlHold, end, TIME),
    FIELD(TlHold, gaps, NUMBER),       FIELD(TlHold, object, OBJECT), FIELD(TlHold, stack, STACK),
    FIELD(TlHold, previous, THREAD),   FIELD(TlHold, count, NUMBER),  FIELD(TlHold, flags, NUMBER),
    FIELD(TlHold, weight, NUMBER),
};

static const TlField mark_fields[] = {
    FIELD(TlMark, time, TIME),   FIELD(TlMark, value, NUMBER), FIELD(TlMark, object, OBJECT),
    FIELD(TlMark, stack, STACK), FIELD(TlMark, kind, NUMBER),
};

static const TlField segment_fields[] = {
    FIELD(TlSegment, start, TIME),        FIELD(TlSegment, end, TIME),
    FIELD(TlSegment, thread, THREAD),     FIELD(TlSegment, object, OBJECT),
    FIELD(TlSegment, stack, STACK),       FIELD(TlSegment, other, THREAD),
    FIELD(TlSegment, other_stack, STACK), FIELD(TlSegment, blocked_stack, STACK),
    FIELD(TlSegment, category, CATEGORY), FIELD(TlSegment, state, STATE),
};

static const TlField step_fields[] = {
    FIELD(TlStep, start, TIME),
    FIELD(TlStep, end, TIME),
    FIELD(TlStep, threads, NUMBER),
    FIELD(TlStep, cpus, NUMBER),
};

static const TlField tally_fields[] = {
    FIELD(TlTally, slot, NUMBER),          FIELD(TlTally, thread, THREAD),
    FIELD(TlTally, object, OBJECT),        FIELD(TlTally, stack, STACK),
    FIELD(TlTally, other_stack, STACK),    FIELD(TlTally, bucket, NUMBER),
    FIELD(TlTally, category, NUMBER),      FIELD(TlTally, state, STATE),
    FIELD(TlTally, level, NUMBER),         FIELD(TlTally, concurrency, NUMBER),
    FIELD(TlTally, launcher, NUMBER),      FIELD(TlTally, longest_thread, THREAD),
    FIELD(TlTally, longest_start, NUMBER), FIELD(TlTally, longest, NUMBER),
    FIELD(TlTally, time, NUMBER),          FIELD(TlTally, ready, NUMBER),
    FIELD(TlTally, count, NUMBER),
};

static const TlField slice_fields[] = {
    FIELD(TlSlice, start, TIME),     FIELD(TlSlice, end, TIME),
    FIELD(TlSlice, time[0], NUMBER), FIELD(TlSlice, time[1], NUMBER),
    FIELD(TlSlice, time[2], NUMBER), FIELD(TlSlice, time[3], NUMBER),
    FIELD(TlSlice, time[4], NUMBER), FIELD(TlSlice, time[5], NUMBER),
    FIELD(TlSlice, area, NUMBER),    FIELD(TlSlice, highest, NUMBER),
};

static const TlField span_total_fields[] = {
    FIELD(TlSpanTotal, place, NUMBER),     FIELD(TlSpanTotal, row, NUMBER),
    FIELD(TlSpanTotal, object, OBJECT),    FIELD(TlSpanTotal, thread, THREAD),
    FIELD(TlSpanTotal, stack, STACK),      FIELD(TlSpanTotal, waker_stack, STACK),
    FIELD(TlSpanTotal, state, STATE),      FIELD(TlSpanTotal, values[0], NUMBER),
    FIELD(TlSpanTotal, values[1], NUMBER), FIELD(TlSpanTotal, values[2], NUMBER),
    FIELD(TlSpanTotal, values[3], NUMBER), FIELD(TlSpanTotal, values[4], NUMBER),
    FIELD(TlSpanTotal, values[5], NUMBER), FIELD(TlSpanTotal, values[6], NUMBER),
};

const TlLayout *tl_stream_kind_layout(TlStreamKind kind) {
  static const TlLayout layouts[TL_N_STREAM_KINDS] = {
      [TL_STREAM_WAITS] = {LAYOUT(TlWait, start, end, wait_fields), offsetof(TlWait, object)},
      [TL_STREAM_HOLDS] = {LAYOUT(TlHold, start, end, hold_fields), offsetof(TlHold, object),
                           .may_nest = true},
      [TL_STREAM_MARKS] = {LAYOUT(TlMark, time, time, mark_fields), offsetof(TlMark, object)},
      [TL_STREAM_PATH] = {LAYOUT(TlSegment, start, end, segment_fields),
                          offsetof(TlSegment, object)},
      [TL_STREAM_STEPS] = {LAYOUT(TlStep, start, end, step_fields)},
      [TL_STREAM_TALLIES] = {LAYOUT(TlTally, slot, slot, tally_fields)},
      [TL_STREAM_VISITS] = {LAYOUT(TlExtent, start, end, extent_fields), offsetof(TlExtent, object),
                            .may_nest = true},
      [TL_STREAM_SPANS] = {LAYOUT(TlExtent, start, end, extent_fields), offsetof(TlExtent, object),
                           .may_nest = true},
      [TL_STREAM_WAIT_SLICES] = {LAYOUT(TlSlice, start, end, slice_fields)},
      [TL_STREAM_PATH_SLICES] = {LAYOUT(TlSlice, start, end, slice_fields)},
      [TL_STREAM_STEP_SLICES] = {LAYOUT(TlSlice, start, end, slice_fields)},
      [TL_STREAM_SPAN_TOTALS] = {LAYOUT(TlSpanTotal, place, place, span_total_fields)},
  };
  return &layouts[kind];
}
