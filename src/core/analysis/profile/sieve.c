/* Joins the three steps that every question takes: read tallies, filter them, merge them. */
#include "core/analysis/profile/sieve.h"

#include "core/analysis/profile/tallies.h"
#include "core/analysis/profile/tally-plan.h"
#include "core/analysis/tasks.h"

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
  if (gatherer->table->length > TL_MOST_TALLIES && gatherer->table->detail & TL_DETAIL_LENGTH)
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

/* Each processor scans its share of the parts into a table of its own. */
typedef struct {
  const TlScan *scan;
  const GArray *parts;
  size_t count;
  TlTallyTable *tables[TL_MOST_TASKS_AT_ONCE];
} Shares;

static void scan_share(size_t share, void *data) {
  const Shares *shares = data;
  TlScan scan = *shares->scan;
  Gatherer gatherer = *(Gatherer *)scan.data;
  g_autoptr(TlKeys) keys = share ? tl_keys_new(scan.run, scan.query->filters) : NULL;
  gatherer.keys = share ? keys : gatherer.keys;
  gatherer.table = shares->tables[share];
  scan.data = &gatherer;

  const TlRange *parts = (const TlRange *)shares->parts->data;
  size_t end = (share + 1) * shares->parts->len / shares->count;
  for (size_t i = share * shares->parts->len / shares->count; i < end; i++) {
    TlRange joined = parts[i];
    while (i + 1 < end && parts[i + 1].start == joined.end)
      joined.end = parts[++i].end;
    tl_scan_events(&scan, joined);
  }
}

static void scan_parts(const TlScan *scan, const GArray *parts, TlTallyTable *table) {
  const size_t at_once = tl_tasks_at_once(), count = MIN(parts->len, at_once);
  Shares shares = {scan, parts, count, {table}};
  TlTallyTable others[TL_MOST_TASKS_AT_ONCE];
  for (size_t i = 1; i < count; i++) {
    others[i] = (TlTallyTable){table->detail};
    shares.tables[i] = &others[i];
  }
  tl_tasks_run(count, scan_share, &shares);
  for (size_t i = 1; i < count; i++) {
    if (table->detail & ~others[i].detail)
      forget_lengths(table);
    take(&(Gatherer){.table = table}, others[i].tallies, others[i].length);
    tl_tally_table_clear(&others[i]);
  }
}

void tl_sieve_gather(const TlSieve *sieve, TlScope scope, TlTallyTable *table) {
  const GArray *filters = sieve->query->filters;
  Gatherer gatherer = {sieve->keys, table, filters && filters->len};
  TlDetail detail = table->detail | tl_keys_filter_detail(sieve->keys);
  TlScan scan = {sieve->run, sieve->query, scope,     detail,
                 take,       wants_thread, &gatherer, sieve->cancellable};
  if (detail & TL_DETAIL_LENGTH && !gatherer.filtered && tl_tallies_are_too_many(&scan))
    scan.detail = table->detail &= ~(TlDetail)TL_DETAIL_LENGTH;
  if (keeps_span(sieve, 0)) {
    scan_spans(sieve, scan);
  } else {
    g_autoptr(GArray) parts = tl_tallies_read(&scan);
    scan_parts(&scan, parts, table);
  }
}

bool tl_sieve_counts_waits(const TlSieve *sieve) {
  return !tl_keys_filter_by(sieve->keys, TL_GROUP_CONCURRENCY) &&
         !tl_keys_filter_by(sieve->keys, TL_GROUP_CATEGORY);
}
