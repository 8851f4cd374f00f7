/* Sets runs side by side. Their parts are matched by name, and failing that by function and by
 * their order within it, so that a rebuild or a shifted line still matches. */
#pragma once

#include "core/model/run.h"
#include "core/report/sheet.h"

typedef struct TlComparison TlComparison;

TlComparison *tl_comparison_new(void);
void tl_comparison_free(TlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlComparison, tl_comparison_free)

/* Starts a side. The first is the reference for the others. */
void tl_comparison_add_side(TlComparison *comparison, const char *name);
/* Adds one run to the latest side. Several are repeats, from which the noise is judged. */
void tl_comparison_add_run(TlComparison *comparison, TlRun *run);

/* A row for each side and each part that matters in either. */
TlSheet *tl_comparison_sheet(const TlComparison *comparison);
/* The most that a side's elapsed time, or the 99th percentile of its spans, has grown, as a share.
 * Growth that repeats show to be noise does not count. */
double tl_comparison_worst_regression(const TlComparison *comparison);
