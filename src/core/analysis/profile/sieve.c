/* Joins the three steps that every question takes: read tallies, filter them, merge them. */
#include "core/analysis/profile/sieve.h"

#include "core/analysis/profile/tallies.h"

#define MOST_TALLIES_BY_LENGTH 500000

typedef struct {
  TlKeys *keys;
  TlTallyTable *table;
  bool filtered;
} Gatherer;

static void forget_lengths(TlTallyTable *table) {
  TlTallyTable shorter = {table->detail & ~(TlDetail)TL_DETAIL_LENGTH};
  for (uint32_t i = 0; i < table->length; i++)
    tl_tally_table_add(&shorter, &table->tallies[i]);
  tl_tally_table_clear(table);
  *table = shorter;
}

static void take(void *data, const TlTally *tally) {
  Gatherer *gatherer = data;
  if (gatherer->filtered && !tl_keys_pass(gatherer->keys, tally))
    return;
  if (tl_tally_table_add(gatherer->table, tally) == MOST_TALLIES_BY_LENGTH &&
      gatherer->table->detail & TL_DETAIL_LENGTH)
    forget_lengths(gatherer->table);
}

static bool wants_thread(void *data, TlThreadId thread) {
  return tl_keys_pass_thread(((Gatherer *)data)->keys, thread);
}

void tl_sieve_gather(const TlSieve *sieve, TlScope scope, TlTallyTable *table) {
  const GArray *filters = sieve->query->filters;
  Gatherer gatherer = {sieve->keys, table, filters && filters->len};
  TlDetail detail = table->detail | tl_keys_filter_detail(sieve->keys);
  tl_tallies_read(&(TlScan){sieve->run, sieve->query, scope, detail, take, wants_thread, &gatherer,
                            sieve->cancellable});
}

bool tl_sieve_counts_waits(const TlSieve *sieve) {
  return !tl_keys_filter_by(sieve->keys, TL_GROUP_CONCURRENCY) &&
         !tl_keys_filter_by(sieve->keys, TL_GROUP_CATEGORY);
}
