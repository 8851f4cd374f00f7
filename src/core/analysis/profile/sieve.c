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
  tl_tally_table_add(&shorter, table->tallies, table->length);
  tl_tally_table_clear(table);
  *table = shorter;
}

static void take(void *data, const TlTally *tallies, size_t count) {
  Gatherer *gatherer = data;
  for (size_t first = 0, end; first < count; first = end + 1) {
    for (end = gatherer->filtered ? first : count;
         end < count && tl_keys_pass(gatherer->keys, &tallies[end]);)
      end++;
    if (end > first)
      tl_tally_table_add(gatherer->table, tallies + first, end - first);
  }
  if (gatherer->table->length > MOST_TALLIES_BY_LENGTH &&
      gatherer->table->detail & TL_DETAIL_LENGTH)
    forget_lengths(gatherer->table);
}

static bool wants_thread(void *data, TlThreadId thread) {
  return tl_keys_pass_thread(((Gatherer *)data)->keys, thread);
}

static bool keeps_span(const TlSieve *sieve, TlObjectId object) {
  const GArray *filters = sieve->query->filters;
  for (guint i = 0; filters && i < filters->len; i++) {
    const TlFilter *filter = &g_array_index(filters, TlFilter, i);
    if ((!object || filter->key == object) && tl_filter_is_span(filter, sieve->run))
      return true;
  }
  return false;
}

/* Spans may nest, so each thread's are read from the last, which meets the outer ones first. */
static void scan_spans(const TlSieve *sieve, TlScan scan) {
  TlProfileQuery query = *sieve->query;
  scan.query = &query;
  for (scan.thread = 1; scan.thread <= TL_LAST_ID(sieve->run->threads); scan.thread++) {
    TlRange left = sieve->query->range;
    g_auto(TlCursor) spans =
        tl_cursor_at(tl_run_stream(sieve->run, TL_STREAM_SPANS, scan.thread), TL_TIME_MAX);
    for (const TlExtent *span;
         (span = tl_cursor_previous(&spans)) && !g_cancellable_is_cancelled(sieve->cancellable);) {
      if (!span->object || !keeps_span(sieve, span->object))
        continue;
      query.range = (TlRange){MAX(span->start, left.start), MIN(span->end, left.end)};
      tl_scan_events(&scan, query.range);
      left.end = MIN(left.end, span->start);
    }
  }
}

void tl_sieve_gather(const TlSieve *sieve, TlScope scope, TlTallyTable *table) {
  const GArray *filters = sieve->query->filters;
  Gatherer gatherer = {sieve->keys, table, filters && filters->len};
  TlDetail detail = table->detail | tl_keys_filter_detail(sieve->keys);
  TlScan scan = {sieve->run, sieve->query, scope,     detail,
                 take,       wants_thread, &gatherer, sieve->cancellable};
  if (keeps_span(sieve, 0))
    scan_spans(sieve, scan);
  else
    tl_tallies_read(&scan);
}

bool tl_sieve_counts_waits(const TlSieve *sieve) {
  return !tl_keys_filter_by(sieve->keys, TL_GROUP_CONCURRENCY) &&
         !tl_keys_filter_by(sieve->keys, TL_GROUP_CATEGORY);
}
