/* Epochs are added up side by side, and written and added to their periods in order. */
#include "core/analysis/profile/tally-maker.h"

#include "core/analysis/profile/tally-plan.h"

#define EPOCHS_IN_A_PERIOD 16
#define SHORT_TABLE 2048 /* is kept however few its events */

typedef struct {
  TlTallyTable tables[TL_N_TALLY_PLANS];
  bool given_up[TL_N_TALLY_PLANS];
  uint64_t events[2]; /* by scope */
  unsigned scopes_done;
} Sums;

struct TlTallyMaker {
  const TlRun *run;
  TlStream *stream;
  size_t n_epochs;
  uint32_t longest[2]; /* by scope: a longer table would not be kept even for the whole run */
  GMutex lock;
  Sums *epochs, period, whole;
  size_t epochs_written, periods_written;
};

/* Each epoch unpacks again a chunk of every thread that lives, so many threads leave room for few.
 */
static size_t count_epochs(const TlRun *run, uint64_t waits_in_an_epoch) {
  double at_an_edge = 0;
  size_t n_chunks;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlChunk *chunks = tl_stream_chunks(tl_run_stream(run, TL_STREAM_WAITS, id), &n_chunks);
    if (n_chunks)
      at_an_edge += chunks->count * (double)(chunks[n_chunks - 1].end - chunks->start) /
                    (double)MAX(run->wall, 1);
  }
  tl_stream_chunks(tl_run_stream(run, TL_STREAM_STEPS, 0), &n_chunks);
  size_t wanted =
      tl_run_count(run, TL_STREAM_WAITS) / MAX(waits_in_an_epoch, (uint64_t)(4 * at_an_edge));
  return CLAMP(MIN(wanted, n_chunks), 1, TL_MOST_EPOCHS);
}

/* The concurrency changes with each wait, so its chunks are shortest where most happens. */
static TlTime epoch_start(const TlTallyMaker *maker, size_t epoch) {
  size_t n_chunks;
  const TlChunk *chunks =
      tl_stream_chunks(tl_run_stream(maker->run, TL_STREAM_STEPS, 0), &n_chunks);
  return epoch == 0                ? 0
         : epoch < maker->n_epochs ? chunks[epoch * n_chunks / maker->n_epochs].start
                                   : maker->run->wall;
}

static bool ends_period(const TlTallyMaker *maker, size_t epoch) {
  return maker->n_epochs > EPOCHS_IN_A_PERIOD &&
         ((epoch + 1) % EPOCHS_IN_A_PERIOD == 0 || epoch + 1 == maker->n_epochs);
}

static void list_period(const TlTallyMaker *maker, size_t first_epoch, size_t last_epoch) {
  TlTime start = epoch_start(maker, first_epoch), end = epoch_start(maker, last_epoch + 1);
  TL_STREAM_APPEND(maker->stream, TlTally) =
      (TlTally){.slot = TL_PERIODS_SLOT, .longest_start = start, .longest = end - start};
}

static void list_periods(const TlTallyMaker *maker) {
  for (size_t epoch = 0; epoch < maker->n_epochs; epoch++) {
    list_period(maker, epoch, epoch);
    if (ends_period(maker, epoch))
      list_period(maker, epoch - epoch % EPOCHS_IN_A_PERIOD, epoch);
  }
  if (maker->n_epochs > 1)
    list_period(maker, 0, maker->n_epochs - 1);
}

/* With no more, the table is given up. */
static void add_to(const TlTallyMaker *maker, Sums *sums, size_t i, const TlTallyTable *more) {
  TlTallyTable *table = &sums->tables[i];
  table->detail = tl_tally_plans[i].detail;
  if (more && !sums->given_up[i])
    tl_tally_table_add(table, more->tallies, more->length);
  sums->given_up[i] |= !more || table->length > maker->longest[tl_tally_plans[i].scope];
  if (sums->given_up[i])
    tl_tally_table_clear(table);
}

/* Leaves sums empty, with all that they had in outer, which may be NULL. */
static void write_period(TlTallyMaker *maker, Sums *sums, Sums *outer) {
  for (size_t i = 0; i < TL_N_TALLY_PLANS; i++) {
    TlTallyTable *table = &sums->tables[i];
    uint64_t events = sums->events[tl_tally_plans[i].scope];
    bool is_worth = table->length <= MAX(events / TL_EVENTS_IN_A_TALLY, SHORT_TABLE);
    for (uint32_t j = 0; is_worth && j < table->length; j++) {
      table->tallies[j].slot = tl_tally_slot(maker->periods_written, i);
      TL_STREAM_APPEND(maker->stream, TlTally) = table->tallies[j];
    }
    if (outer)
      add_to(maker, outer, i, sums->given_up[i] ? NULL : table);
    tl_tally_table_clear(table);
  }
  for (size_t scope = 0; outer && scope < G_N_ELEMENTS(sums->events); scope++)
    outer->events[scope] += sums->events[scope];
  *sums = (Sums){0};
  maker->periods_written++;
}

static void write_finished(TlTallyMaker *maker) {
  size_t n_epochs = maker->n_epochs;
  Sums *outer = n_epochs > EPOCHS_IN_A_PERIOD ? &maker->period : &maker->whole;
  for (size_t epoch; (epoch = maker->epochs_written) < n_epochs; maker->epochs_written++) {
    if (maker->epochs[epoch].scopes_done < G_N_ELEMENTS(outer->events))
      return;
    write_period(maker, &maker->epochs[epoch], n_epochs > 1 ? outer : NULL);
    if (ends_period(maker, epoch))
      write_period(maker, &maker->period, &maker->whole);
  }
  write_period(maker, &maker->whole, NULL);
}

/* Events are added to one table with every detail, and only its tallies to the others. */
typedef struct {
  const TlTallyMaker *maker;
  Sums *sums;
  TlScope scope;
  TlTallyTable table;
  uint64_t events;
} Stage;

static void pass_on(Stage *stage) {
  for (size_t i = 0; i < TL_N_TALLY_PLANS; i++)
    if (tl_tally_plans[i].scope == stage->scope)
      add_to(stage->maker, stage->sums, i, &stage->table);
  tl_tally_table_reset(&stage->table);
}

static void take(void *data, const TlTally *tallies, size_t count) {
  /* Mostly a thread's events come together, and only those of the path come mixed. */
  static const uint32_t longest[] = {[TL_SCOPE_PATH] = 250000, [TL_SCOPE_THREADS] = 8000};
  Stage *stage = data;
  stage->events += count;
  tl_tally_table_add(&stage->table, tallies, count);
  if (stage->table.length > longest[stage->scope])
    pass_on(stage);
}

void tl_tally_maker_do(TlTallyMaker *maker, size_t task) {
  size_t epoch = task / 2;
  Stage stage = {maker, &maker->epochs[epoch], task % 2 ? TL_SCOPE_THREADS : TL_SCOPE_PATH};
  for (size_t i = 0; i < TL_N_TALLY_PLANS; i++)
    if (tl_tally_plans[i].scope == stage.scope)
      stage.table.detail |= tl_tally_plans[i].detail;
  TlScan scan = {maker->run, &TL_PROFILE_QUERY_ALL, stage.scope, stage.table.detail,
                 take,       .data = &stage};
  tl_scan_events(&scan, (TlRange){epoch_start(maker, epoch), epoch_start(maker, epoch + 1)});
  pass_on(&stage);
  tl_tally_table_clear(&stage.table);

  g_mutex_lock(&maker->lock);
  stage.sums->events[stage.scope] = stage.events;
  stage.sums->scopes_done++;
  write_finished(maker);
  g_mutex_unlock(&maker->lock);
}

static uint32_t longest_table(uint64_t events) {
  return (uint32_t)CLAMP(events / TL_EVENTS_IN_A_TALLY, SHORT_TABLE, TL_MOST_TALLIES);
}

TlTallyMaker *tl_tally_maker_new(TlRun *run, uint64_t waits_in_an_epoch, size_t *n_tasks) {
  TlTallyMaker *maker = g_new0(TlTallyMaker, 1);
  g_mutex_init(&maker->lock);
  *n_tasks = 0;
  if (tl_scan_is_small(run))
    return maker;
  maker->run = run;
  maker->stream = tl_run_open_stream(run, TL_STREAM_TALLIES, 0);
  maker->n_epochs = count_epochs(run, waits_in_an_epoch);
  maker->epochs = g_new0(Sums, maker->n_epochs);
  maker->longest[TL_SCOPE_PATH] = longest_table(tl_run_count(run, TL_STREAM_PATH));
  maker->longest[TL_SCOPE_THREADS] = longest_table(tl_run_count(run, TL_STREAM_WAITS));
  list_periods(maker);
  *n_tasks = 2 * maker->n_epochs;
  return maker;
}

void tl_tally_maker_free(TlTallyMaker *maker) {
  g_mutex_clear(&maker->lock);
  g_free(maker->epochs);
  g_free(maker);
}
