/* Where an OpenMP program's threads spend their time. Each sheet is empty for a run without
 * regions.
 */
#pragma once

#include "core/model/run.h"
#include "core/report/sheet.h"

/* A row for each region and each serial stretch. */
TlSheet *tl_openmp_regions_sheet(const TlRun *run);
TlSheet *tl_openmp_threads_sheet(const TlRun *run);
/* A row for each run, which adds up to its threads times its length. The first is the reference. */
TlSheet *tl_openmp_runs_sheet(const TlRun *const *runs, const char *const *names, size_t count);
/* The speed-up over one processor, on 1, 2, 4… 256, with a thread for each. */
TlSheet *tl_openmp_scaling_sheet(const TlRun *run);
