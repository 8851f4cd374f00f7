/* What is worth changing in a run, in sentences, ranked by what each would gain. */
#pragma once

#include "core/analysis/facts.h"

/* Fills run->findings, in a run whose other analysis is done. There is always at least one. */
void tl_findings_make(TlRun *run, const TlFacts *facts);
