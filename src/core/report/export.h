/* A run in other tools' formats. Each streams, and leaves a failure in the error flag of out. */
#pragma once

#include "core/analysis/profile/query.h"

#include <stdio.h>

/* The Trace Event JSON that Perfetto and Chrome open: waits, flows from their wakers, spans,
 * regions and the critical path. */
void tl_export_trace(const TlRun *run, FILE *out);
/* A line for each stack, with its microseconds, as flame graph tools read it. */
void tl_export_folded(TlRun *run, TlScope scope, FILE *out);
/* A summary to paste into a bug report. */
void tl_export_markdown(TlRun *run, FILE *out);
