/* Time and identity, as every other part of the model counts them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds from the start of the run, or a length in nanoseconds. */
typedef int64_t TlTime;

#define TL_MICROSECOND INT64_C(1000)
#define TL_MILLISECOND INT64_C(1000000)
#define TL_SECOND INT64_C(1000000000)
/* Later than any run (73 years), and small enough that two such times can be added. */
#define TL_TIME_MAX (INT64_C(1) << 61)

/* The instants from start up to, but without, end. */
typedef struct {
  TlTime start;
  TlTime end;
} TlRange;

#define TL_RANGE_ALL ((TlRange){0, TL_TIME_MAX})

/* Ids index a run's tables and start at 1. Zero means none, or unknown. */
typedef uint32_t TlProcessId;
typedef uint32_t TlThreadId;
typedef uint32_t TlObjectId;
typedef uint32_t TlModuleId;
typedef uint32_t TlFrameId;
typedef uint32_t TlStackId;

/* How long the two have in common. */
static inline TlTime tl_range_overlap(TlRange range, TlTime start, TlTime end) {
  return MAX(0, MIN(range.end, end) - MAX(range.start, start));
}

/* For sorting an array of TlTime. */
int tl_time_compare(const void *first, const void *second);

/* The time that would be at index if they were sorted. Reorders them. O(count). */
TlTime tl_time_select(TlTime *times, size_t count, size_t index);

/* A length for people, to three significant digits: "840 ns", "1.25 ms", "2.03 s". */
char *tl_time_format(TlTime length);
