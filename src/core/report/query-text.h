/* Reads the parts of a query as people type them. Errors are G_OPTION_ERRORs that say what fits. */
#pragma once

#include "core/analysis/profile/query.h"

/* "object" or "object,source". */
bool tl_query_text_groupings(const char *text, TlProfileQuery *query, GError **error);

/* "1.5s", "200 ms", "40us", "900ns"; seconds without a unit. */
bool tl_query_text_time(const char *text, TlTime *time, GError **error);

/* "GROUP=NAME". Appends a TlFilter for each group of the run that has the name. */
bool tl_query_text_filter(TlRun *run, const char *text, bool exclude, uint32_t cpus,
                          GArray *filters, GError **error);

/* "THREAD@TIME", or "THREAD" for its end. */
bool tl_query_text_instant(const TlRun *run, const char *text, TlThreadId *thread, TlTime *time,
                           GError **error);
