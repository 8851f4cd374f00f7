/* Joins the results of single ranks into one run. */
#pragma once

#include "core/model/run.h"

typedef struct TlMerge TlMerge;

/* into is empty, and must outlive it. */
TlMerge *tl_merge_new(TlRun *into);
void tl_merge_free(TlMerge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMerge, tl_merge_free)

/* The rank of a run of one; -1 if it has none or several. */
int32_t tl_merge_rank_of(const TlRun *run);

/* Give every run to the first, and then every run in the same order to the second, so that only one
 * need be open at a time. Each is O(its events). */
void tl_merge_align(TlMerge *merge, const TlRun *run);
void tl_merge_add(TlMerge *merge, const TlRun *run);
/* Says which ranks are missing, and analyses the whole. */
void tl_merge_finish(TlMerge *merge);
