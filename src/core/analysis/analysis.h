/* Everything that is worked out once, when a run is made, and kept with it. */
#pragma once

#include "core/model/run.h"

/* Seals a run whose tables, waits and holds are filled, and adds its concurrency steps, its
 * critical path and its totals. */
void tl_analysis_complete(TlRun *run);
