/* Totals that are kept with a large run, so that a profile need not read its events again. */
#pragma once

#include "core/analysis/profile/scan.h"

/* Gives the scan the time in its query's range for which tallies with enough detail were kept.
 * Returns the rest (TlRange) in order, in parts of at most an epoch, whose events are still to be
 * scanned. The sums are the same either way. */
GArray *tl_tallies_read(const TlScan *scan);

/* Whether the scan is of the whole run, and the recorder found more than TL_MOST_TALLIES of its
 * detail there. */
bool tl_tallies_are_too_many(const TlScan *scan);
