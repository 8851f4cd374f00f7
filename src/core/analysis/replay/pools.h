/* Finds threads that take jobs from one queue, so that replay can give each job to whichever of
 * them is free. */
#pragma once

#include "core/analysis/replay/script.h"

/* Fills in the script's pools, and marks the act with which each job begins. O(acts). */
void tl_pools_find(TlScript *script);
