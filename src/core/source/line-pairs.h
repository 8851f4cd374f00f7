/* The distinct pairs of a signalling and a waiting line on the critical path. */
#pragma once

#include "core/analysis/profile/sites.h"

/* As tl_sites_pairs(), but pairs whose user frames are on the same two lines are one, with the
 * stacks of the weightiest. NULL if cancelled. */
GArray *tl_line_pairs_find(const TlRun *run, const TlProfileQuery *query,
                           GCancellable *cancellable);
