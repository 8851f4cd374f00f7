/* Which groups a tally belongs to, and so whether it passes filters. For one thread at a time. */
#pragma once

#include "core/analysis/profile/filter.h"
#include "core/analysis/profile/tally-table.h"

/* The deepest that a call tree goes. */
#define TL_MOST_CALLS 256
/* So many objects of one type, made on one line, fold into one row. */
#define TL_FOLD_FROM 8

typedef struct TlKeys TlKeys;

/* The filters may be NULL, and must otherwise outlive the keys. */
TlKeys *tl_keys_new(const TlRun *run, const GArray *filters);
void tl_keys_free(TlKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlKeys, tl_keys_free)

/* One row on the way down to a tally. Rows under one parent are the same if their identity is. */
typedef struct {
  TlKey key;
  TlKey identity;
} TlTrailStep;

/* The rows that hold a tally, outermost first: one, or a fold and its member, or a function for
 * each call and then one more for the time that goes no deeper. Returns how many. */
uint32_t tl_keys_trail(TlKeys *keys, TlGrouping grouping, const TlTally *tally,
                       TlTrailStep trail[TL_MOST_CALLS + 1]);

/* Whether a tally is in the group that one filter names. */
bool tl_keys_match(TlKeys *keys, const TlFilter *filter, const TlTally *tally);
bool tl_keys_pass(TlKeys *keys, const TlTally *tally);
/* False if none of the thread's time can pass. */
bool tl_keys_pass_thread(TlKeys *keys, TlThreadId thread);
/* Whether any filter is of this grouping. */
bool tl_keys_filter_by(const TlKeys *keys, TlGrouping grouping);
/* What the filters, or a grouping, need to know of a tally. */
TlDetail tl_keys_filter_detail(const TlKeys *keys);
TlDetail tl_keys_grouping_detail(TlGrouping grouping);
bool tl_keys_goes_by_stack(TlGrouping grouping);

/* A stack's frames in the order of a call tree, without those of runtimes. Returns how many. */
uint32_t tl_keys_calls(const TlRun *run, TlGrouping tree, TlStackId stack,
                       TlFrameId calls[TL_MOST_CALLS]);
