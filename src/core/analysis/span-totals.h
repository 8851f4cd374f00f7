/* Keeps the summary of a run's spans with it, where there are too many to add up again. */
#pragma once

#include "core/analysis/spans.h"

/* Call it once the run's totals are known. */
void tl_span_totals_keep(TlRun *run);
/* Appends the TlSpanKind that were kept. False if none were. */
bool tl_span_totals_read(const TlRun *run, GArray *kinds);
