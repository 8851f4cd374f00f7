/* The short report that explains a run, as text for a terminal. */
#pragma once

#include "core/analysis/profile/query.h"

#include <stdio.h>

/* Uses the query's range, processors, path and filters. */
bool tl_overview_print(TlRun *run, const TlProfileQuery *query, FILE *out, GError **error);

/* One line on the run itself: "4.21 s elapsed, 5 threads, 2 processors, exit status 0". */
char *tl_overview_facts(const TlRun *run, const TlProfileQuery *query);
