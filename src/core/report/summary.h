/* What bounds a run, in words. The command and the window say the same. */
#pragma once

#include "core/analysis/profile/sites.h"

typedef enum {
  TL_VERDICT_EMPTY, /* nothing to go by */
  TL_VERDICT_OBJECT,
  TL_VERDICT_OVERHEAD,
  TL_VERDICT_BLOCKED,
  TL_VERDICT_SERIAL,
  TL_VERDICT_UNDER_SUBSCRIBED,
  TL_VERDICT_PARALLEL,
  TL_VERDICT_OVER_SUBSCRIBED,
  TL_VERDICT_HANG, /* for these two, the run's first finding says the rest */
  TL_VERDICT_SPANS,
  TL_N_VERDICTS,
} TlVerdict;

/* An object that matters to the path or has much waiting, and the lines that most of it is at. */
typedef struct {
  const TlProfileRow *row;
  TlFrameId signal; /* 0 if the path never crosses it */
  TlFrameId wait;
} TlSummaryObject;

/* Texts are translated, plain and valid UTF-8, but hold the target's names: escape them. */
typedef struct {
  TlVerdict verdict;
  char *headline;             /* one sentence */
  GPtrArray *details;         /* a few more */
  TlProfile *objects;         /* the critical path by object, and then by source */
  GArray *top;                /* TlSummaryObject: a few, by impact */
  const TlProfileRow *object; /* the row that the headline names, if any */
} TlSummary;

/* Uses the query's range, processors, path and filters; NULL is the whole run. NULL if cancelled.
 */
TlSummary *tl_summary_new(TlRun *run, const TlProfileQuery *query, GCancellable *cancellable);
void tl_summary_free(TlSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSummary, tl_summary_free)

/* The headline and the details, a line each, ending in a newline and safe for a terminal. */
char *tl_summary_text(const TlSummary *summary);
