/* The run is cut into epochs of equal length, so that a range only scans events at its edges. Each
 * epoch is added up in several tables, since one with every detail can be as long as the events
 * themselves; a table is kept only if it is much shorter.
 *
 * The stream is in order of slot. Slot 1 is one record whose count is the number of epochs, and
 * then each epoch has SLOTS_PER_EPOCH slots, one for each table.
 */
#include "core/analysis/profile/tallies.h"

#include "core/analysis/profile/level.h"

#define SLOTS_PER_EPOCH 16
#define MOST_EPOCHS 32
#define WAITS_PER_EPOCH 200000
#define MOST_TALLIES 500000 /* in one table: bounds the recorder's memory */
#define STAGED_TALLIES 8000 /* few enough to stay in the processor's cache */

/* Their order is stored in results: only append. Each scope's are tried in this order. */
static const struct {
  TlScope scope;
  TlDetail detail;
} tables[] = {
    {TL_SCOPE_PATH, TL_DETAIL_SITE | TL_DETAIL_LEVEL},
    {TL_SCOPE_PATH, TL_DETAIL_THREAD | TL_DETAIL_LEVEL},
    {TL_SCOPE_PATH, TL_DETAIL_SITE | TL_DETAIL_PAIR},
    {TL_SCOPE_PATH, TL_DETAIL_THREAD | TL_DETAIL_SITE | TL_DETAIL_LEVEL},
    {TL_SCOPE_THREADS, TL_DETAIL_SITE | TL_DETAIL_LENGTH},
    {TL_SCOPE_THREADS, TL_DETAIL_THREAD | TL_DETAIL_LENGTH},
    {TL_SCOPE_THREADS, TL_DETAIL_THREAD | TL_DETAIL_SITE | TL_DETAIL_LENGTH},
};
#define N_TABLES G_N_ELEMENTS(tables)

static int64_t slot_of(int64_t epoch, size_t table) {
  return 2 + epoch * SLOTS_PER_EPOCH + (int64_t)table;
}

static TlRange epoch_range(const TlRun *run, int64_t epoch, int64_t n_epochs) {
  TlTime length = run->wall / n_epochs;
  return (TlRange){epoch * length, epoch + 1 == n_epochs ? run->wall : (epoch + 1) * length};
}

typedef struct {
  TlScope scope;
  TlTallyTable staged; /* with every detail; most events go no further than this */
  TlTallyTable sums[N_TABLES];
  bool given_up[N_TABLES];
  uint64_t events;
} Maker;

static void pass_on_staged(Maker *maker) {
  for (size_t i = 0; i < N_TABLES; i++) {
    if (tables[i].scope != maker->scope || maker->given_up[i])
      continue;
    for (uint32_t j = 0; j < maker->staged.length; j++)
      tl_tally_table_add(&maker->sums[i], &maker->staged.tallies[j]);
    if (maker->sums[i].length > MOST_TALLIES) {
      maker->given_up[i] = true;
      tl_tally_table_clear(&maker->sums[i]);
    }
  }
  tl_tally_table_reset(&maker->staged);
}

static void stage(void *data, const TlTally *tally) {
  Maker *maker = data;
  maker->events++;
  if (tl_tally_table_add(&maker->staged, tally) == STAGED_TALLIES)
    pass_on_staged(maker);
}

static void make_epoch(TlRun *run, TlScope scope, int64_t epoch, int64_t n_epochs) {
  Maker maker = {.scope = scope};
  for (size_t i = 0; i < N_TABLES; i++) {
    maker.sums[i].detail = tables[i].detail;
    if (tables[i].scope == scope)
      maker.staged.detail |= tables[i].detail;
  }
  TlScan scan = {run, &TL_PROFILE_QUERY_ALL, scope, maker.staged.detail, stage, .data = &maker};
  tl_scan_events(&scan, epoch_range(run, epoch, n_epochs));
  pass_on_staged(&maker);
  tl_tally_table_clear(&maker.staged);

  TlStream *stream = tl_run_open_stream(run, TL_STREAM_TALLIES, 0);
  for (size_t i = 0; i < N_TABLES; i++) {
    TlTallyTable *sums = &maker.sums[i];
    bool worth_keeping = sums->length <= MAX(maker.events / 2, TL_CHUNK_RECORDS);
    for (uint32_t j = 0; worth_keeping && j < sums->length; j++) {
      sums->tallies[j].slot = slot_of(epoch, i);
      tl_stream_append(stream, &sums->tallies[j]);
    }
    tl_tally_table_clear(sums);
  }
}

void tl_tallies_make(TlRun *run) {
  if (tl_scan_is_small(run))
    return;
  /* Each epoch unpacks a chunk of every thread again, so many threads leave room for few. */
  uint64_t per_epoch = MAX(WAITS_PER_EPOCH, (uint64_t)run->threads->len * 4 * TL_CHUNK_RECORDS);
  int64_t n_epochs = (int64_t)CLAMP(tl_scan_count_waits(run) / per_epoch, 1, MOST_EPOCHS);
  TlStream *stream = tl_run_open_stream(run, TL_STREAM_TALLIES, 0);
  tl_stream_append(stream, &(TlTally){.slot = 1, .count = (uint64_t)n_epochs});
  for (int64_t epoch = 0; epoch < n_epochs; epoch++) {
    make_epoch(run, TL_SCOPE_PATH, epoch, n_epochs);
    make_epoch(run, TL_SCOPE_THREADS, epoch, n_epochs);
  }
  tl_stream_seal(stream);
}

/* A result may come from anywhere, and these fields index arrays or are added. */
static bool is_sound(const TlTally *tally, TlScope scope) {
  return tally->category < TL_N_CATEGORIES + (scope != TL_SCOPE_PATH) &&
         tally->level <= TL_LEVEL_LAST && tally->concurrency < TL_N_CLASSES &&
         tally->bucket < TL_N_BUCKETS && tally->launcher <= 1 && tally->time >= 0 &&
         tally->ready >= 0 && (uint64_t)(tally->longest | tally->longest_start) < TL_TIME_MAX;
}

/* False if no kept table serves. */
static bool read_epoch(const TlScan *scan, TlCursor *cursor, int64_t epoch) {
  uint32_t cpus = scan->scope == TL_SCOPE_PATH ? scan->query->cpus : 0;
  TlDetail needed = scan->detail | (cpus ? TL_DETAIL_LEVEL : 0);
  for (size_t i = 0; i < N_TABLES; i++) {
    if (tables[i].scope != scan->scope || needed & ~tables[i].detail)
      continue;
    bool found = false;
    tl_cursor_seek(cursor, slot_of(epoch, i) - 1);
    for (const TlTally *kept; (kept = tl_cursor_next(cursor)) && kept->slot == slot_of(epoch, i);) {
      TlTally tally = *kept;
      if (cpus)
        tally.concurrency = (uint8_t)tl_concurrency_class(tl_level_least(tally.level), cpus);
      if (is_sound(&tally, scan->scope))
        scan->take(scan->data, &tally);
      found = true;
    }
    if (found)
      return true;
  }
  return false;
}

void tl_tallies_read(const TlScan *scan) {
  const TlRun *run = scan->run;
  const TlProfileQuery *query = scan->query;
  TlRange left = {MAX(query->range.start, 0), MIN(query->range.end, run->wall)};
  bool other_path = query->path && query->path != tl_run_stream(run, TL_STREAM_PATH, 0);
  bool usable = scan->scope != TL_SCOPE_PATH || (!other_path && query->cpus <= TL_LEVEL_LAST_EXACT);

  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_TALLIES, 0), 0);
  const TlTally *head = usable ? tl_cursor_next(&cursor) : NULL;
  int64_t n_epochs = head && head->slot == 1 ? (int64_t)MIN(head->count, MOST_EPOCHS) : 0;
  for (int64_t i = 0; i < n_epochs && !g_cancellable_is_cancelled(scan->cancellable); i++) {
    TlRange epoch = epoch_range(run, i, n_epochs);
    /* Waits that outlast the range are counted by the scan of its last part. */
    bool inside = epoch.start >= left.start && (epoch.end < left.end || left.end == run->wall);
    if (inside && read_epoch(scan, &cursor, i)) {
      tl_scan_events(scan, (TlRange){left.start, epoch.start});
      left.start = epoch.end;
    }
  }
  tl_scan_events(scan, left);
}
