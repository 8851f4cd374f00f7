/* Totals that are kept with a large run, so that a profile need not read its events again. */
#pragma once

#include "core/analysis/profile/scan.h"

/* Gives the scan the time in its query's range: from kept tallies where there are some with enough
 * detail, and from events elsewhere. The sums are the same either way. */
void tl_tallies_read(const TlScan *scan);
