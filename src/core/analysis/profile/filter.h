/* The ways to group a run's time, and filters that keep or drop one group. All plain data. */
#pragma once

#include "core/model/run.h"

typedef enum {
  TL_GROUP_NONE,
  TL_GROUP_CONCURRENCY,
  TL_GROUP_THREAD,
  TL_GROUP_PROCESS,
  TL_GROUP_OBJECT,
  TL_GROUP_TYPE,
  TL_GROUP_SOURCE,
  TL_GROUP_FUNCTION,
  TL_GROUP_MODULE,
  TL_GROUP_STACK,   /* top-down */
  TL_GROUP_CALLERS, /* bottom-up */
  TL_GROUP_CATEGORY,
  TL_N_GROUPINGS,
} TlGrouping;

/* The same in every locale: "object". */
const char *tl_grouping_keyword(TlGrouping grouping);
/* Translated: "Object". */
const char *tl_grouping_label(TlGrouping grouping);
/* Finds a keyword or a usual other spelling, in any letter case, singular or plural. */
bool tl_grouping_parse(const char *text, TlGrouping *grouping);

/* One group of a grouping, within one run.
 *
 *   concurrency                 a level: see tl_level_of()
 *   thread, process, module     its id
 *   object                      its id; for many made on one line, TL_KEY_FOLD | number << 32 |
 * first type, category              1 + its value source, function            the id of a frame
 * there stack, callers              a number of functions << 32 | a stack that begins with them
 *
 * Except as a level, 0 is the time that has no such group.
 */
typedef uint64_t TlKey;

#define TL_KEY_ID(key) ((uint32_t)(key))
#define TL_KEY_NUMBER(key) ((uint32_t)((key) >> 32) & INT32_MAX)
#define TL_KEY_FOLD (UINT64_C(1) << 63)
/* Whatever launcher processes did, in every grouping but concurrency and category. */
#define TL_KEY_LAUNCHER TL_KEY_FOLD

static inline bool tl_grouping_is_tree(TlGrouping grouping) {
  return grouping == TL_GROUP_STACK || grouping == TL_GROUP_CALLERS;
}

/* Time passes a list of filters if no excluding filter matches it and, for each grouping that has
 * including filters, one of them does. */
typedef struct {
  TlGrouping grouping;
  TlKey key;
  bool exclude;
} TlFilter;

/* A filter that keeps an annotated task or frame keeps its threads' time within it. */
bool tl_filter_is_span(const TlFilter *filter, const TlRun *run);

/* For a chip: "Object: ledger_lock", "Thread: not worker (3)". Plain text, not markup. */
char *tl_filter_label(const TlFilter *filter, const TlRun *run);

/* Narrows an array of TlFilter: an including filter replaces the others of its grouping. */
void tl_filters_add(GArray *filters, const TlFilter *filter);
