/* Everything that is worked out once, when a run is made, and kept with it. */
#pragma once

#include "core/model/run.h"

/* Seals a run whose tables, waits and holds are filled, and adds its concurrency steps, its
 * critical path, spans, totals and findings. */
void tl_analysis_complete(TlRun *run);

/* Divides a complete run into spans at the waits of one line instead, and makes its findings anew.
 */
void tl_analysis_move_boundary(TlRun *run, const TlFrame *boundary);
