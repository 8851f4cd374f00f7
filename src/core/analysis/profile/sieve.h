/* Gathers the time that passes a query's filters. */
#pragma once

#include "core/analysis/profile/keys.h"
#include "core/analysis/profile/query.h"

#include <gio/gio.h>

typedef struct {
  const TlRun *run;
  const TlProfileQuery *query;
  TlKeys *keys; /* made with the query's filters */
  GCancellable *cancellable;
} TlSieve;

/* Adds one scope's time to table, which loses TL_DETAIL_LENGTH if it would grow too large. */
void tl_sieve_gather(const TlSieve *sieve, TlScope scope, TlTallyTable *table);

/* Whether waits can be counted under the filters: a wait has no one level and no category. */
bool tl_sieve_counts_waits(const TlSieve *sieve);
