/* Each takes the kinds that tl_spans_summarise() gives. */
#pragma once

#include "core/analysis/spans.h"
#include "core/report/sheet.h"

TlSheet *tl_span_kinds_sheet(const TlRun *run, const GArray *kinds);
/* What the slowest hundredth spend their time on, beside the rest. */
TlSheet *tl_span_causes_sheet(const TlRun *run, const GArray *kinds);
TlSheet *tl_span_histogram_sheet(const TlRun *run, const GArray *kinds);
