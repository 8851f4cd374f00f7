/* The one place that says which time belongs to which thread, object, stack and level. */
#include "core/analysis/profile/scan.h"

#include "core/analysis/path-cursor.h"
#include "core/analysis/profile/level.h"

#define MOST_WAITS_OF_SMALL_RUN 50000
#define CANCEL_CHECK_EVERY 65536

typedef struct {
  const TlScan *scan;
  TlRange part;
  bool fine;
  TlLevelIndex *levels;  /* only when dividing all threads' time by level */
  TlShadeSums *siteless; /* with levels, by state: a thread's time that needs no object or stack */
  TlShadeSums sums;
  uint64_t events;
  TlTime range_end;
  TlTally batch[TL_PIECES_AT_ONCE];
  size_t n_batched;
} Scanner;

bool tl_scan_is_small(const TlRun *run) {
  return tl_run_count(run, TL_STREAM_WAITS) <= MOST_WAITS_OF_SMALL_RUN;
}

static bool goes_on(Scanner *scanner) {
  return ++scanner->events % CANCEL_CHECK_EVERY ||
         !g_cancellable_is_cancelled(scanner->scan->cancellable);
}

static void hand_over(Scanner *scanner) {
  scanner->scan->take(scanner->scan->data, scanner->batch, scanner->n_batched);
  scanner->n_batched = 0;
}

/* The place of one more tally to give, to be filled at once. */
static inline TlTally *give(Scanner *scanner) {
  if (G_UNLIKELY(scanner->n_batched == G_N_ELEMENTS(scanner->batch)))
    hand_over(scanner);
  return &scanner->batch[scanner->n_batched++];
}

/* Gives one copy of tally for each shade that has time. */
static void give_sums(Scanner *scanner, TlShadeSums *sums, const TlTally *tally) {
  for (size_t i = 0; i < sums->n_used; i++) {
    TlShade shade = sums->used[i];
    if (!sums->time[shade])
      continue;
    TlTally *copy = give(scanner);
    *copy = *tally;
    copy->level = (uint8_t)(shade / TL_N_CLASSES);
    copy->concurrency = (uint8_t)(shade % TL_N_CLASSES);
    copy->time = sums->time[shade];
    sums->time[shade] = 0;
  }
  sums->n_used = 0;
}

static void scan_path(Scanner *scanner) {
  const TlRun *run = scanner->scan->run;
  const TlProfileQuery *query = scanner->scan->query;
  const TlStream *path = query->path ? query->path : tl_run_stream(run, TL_STREAM_PATH, 0);
  g_auto(TlPathCursor) cursor = tl_path_cursor_over(run, path, scanner->part);
  TlThreadId only = scanner->scan->thread, thread = 0;
  uint32_t cpus = query->cpus;
  bool launcher = tl_run_in_launcher(run, 0);
  TlPiece pieces[TL_PIECES_AT_ONCE];
  for (size_t count; (count = tl_path_cursor_fill(&cursor, pieces)) &&
                     !g_cancellable_is_cancelled(scanner->scan->cancellable);) {
    TlTally *tally = scanner->batch;
    for (const TlPiece *piece = pieces; piece < pieces + count; piece++) {
      const TlSegment *segment = piece->segment;
      const TlStep *step = piece->step;
      if (only && segment->thread != only)
        continue;
      if (segment->thread != thread)
        launcher = tl_run_in_launcher(run, thread = segment->thread);
      /* What a path's tallies do not have is still zero. */
      tally->thread = tally->longest_thread = thread;
      tally->object = segment->object;
      tally->stack = segment->stack;
      tally->other_stack = segment->other_stack;
      tally->category = segment->category;
      tally->state = segment->state;
      tally->level = tl_level_of(step->threads);
      tally->concurrency = (uint8_t)tl_concurrency_class(step->threads, cpus ? cpus : step->cpus);
      tally->launcher = launcher;
      tally->longest = segment->end - segment->start;
      tally->longest_start = segment->start;
      tally++->time = piece->end - piece->start;
    }
    scanner->n_batched = (size_t)(tally - scanner->batch);
    hand_over(scanner);
  }
}

/* Gives a stretch in one state that is no wait to count, at the site of wait, which may be NULL. */
static void give_stretch(Scanner *scanner, const TlTally *blank, const TlWait *wait, TlState state,
                         TlRange whole) {
  TlRange stretch = {MAX(whole.start, scanner->part.start), MIN(whole.end, scanner->part.end)};
  if (stretch.start >= stretch.end)
    return;
  if (scanner->levels && !(wait && scanner->scan->detail & TL_DETAIL_SITE)) {
    if (state != TL_STATE_BLOCKED)
      tl_level_index_divide(scanner->levels, stretch, &scanner->siteless[state]);
    return;
  }
  TlTally tally = *blank;
  tally.object = wait ? wait->object : 0;
  tally.stack = wait ? wait->stack : 0;
  tally.state = (uint8_t)state;
  tally.time = stretch.end - stretch.start;
  if (scanner->levels) {
    tl_level_index_divide(scanner->levels, stretch, &scanner->sums);
    give_sums(scanner, &scanner->sums, &tally);
  } else {
    *give(scanner) = tally;
  }
}

static inline void give_wait(Scanner *scanner, const TlTally *blank, const TlWait *wait) {
  TlRange part = scanner->part;
  *give(scanner) = (TlTally){
      .thread = blank->thread,
      .object = wait->object,
      .stack = wait->stack,
      .bucket = tl_bucket_of(wait->end - wait->start, scanner->fine),
      .category = blank->category,
      .state = wait->state,
      .launcher = blank->launcher,
      .longest_thread = blank->thread,
      .longest_start = wait->start,
      .longest = wait->end - wait->start,
      .time = tl_range_overlap(part, wait->start, wait->signal),
      .ready = tl_range_overlap(part, wait->signal, wait->end),
      .count = wait->end <= part.end || part.end >= scanner->range_end,
  };
}

/* Blocked time outlasts the most steps, so it is found as what the other states leave of a life. */
static void give_siteless(Scanner *scanner, TlTally tally, TlRange life) {
  TlShadeSums *blocked = &scanner->siteless[TL_STATE_BLOCKED];
  if (!(scanner->scan->detail & TL_DETAIL_SITE))
    tl_level_index_divide(scanner->levels, life, blocked);
  for (tally.state = 0; tally.state < TL_N_STATES; tally.state++) {
    TlShadeSums *sums = &scanner->siteless[tally.state];
    if (sums == blocked)
      continue;
    for (const TlShade *shade = sums->used; shade < sums->used + sums->n_used; shade++)
      blocked->time[*shade] = MAX(blocked->time[*shade] - sums->time[*shade], 0);
    give_sums(scanner, sums, &tally);
  }
  tally.state = TL_STATE_BLOCKED;
  give_sums(scanner, blocked, &tally);
}

static void scan_thread(Scanner *scanner, TlThreadId id) {
  const TlRun *run = scanner->scan->run;
  const TlThread *thread = tl_run_thread(run, id);
  TlRange part = scanner->part;
  if (!tl_range_overlap(part, thread->created, thread->end))
    return;
  const TlTally blank = {
      .thread = id, .category = TL_N_CATEGORIES, .launcher = tl_run_in_launcher(run, id)};
  give_stretch(scanner, &blank, NULL, TL_STATE_READY, (TlRange){thread->created, thread->start});

  TlTime running = 0;
  TlTime since = thread->start;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), part.start);
  for (const TlWait *wait;
       (wait = tl_cursor_next(&cursor)) && wait->start < part.end && goes_on(scanner);) {
    if (scanner->levels)
      give_stretch(scanner, &blank, NULL, TL_STATE_RUNNING, (TlRange){since, wait->start});
    else
      running += tl_range_overlap(part, since, wait->start);
    since = wait->end;

    if (scanner->levels || tl_wait_is_gap(wait)) {
      give_stretch(scanner, &blank, wait, wait->state, (TlRange){wait->start, wait->signal});
      give_stretch(scanner, &blank, wait, TL_STATE_READY, (TlRange){wait->signal, wait->end});
    } else {
      give_wait(scanner, &blank, wait);
    }
  }
  give_stretch(scanner, &blank, NULL, TL_STATE_RUNNING, (TlRange){since, thread->end});
  if (scanner->levels)
    give_siteless(scanner, blank,
                  (TlRange){MAX(thread->created, part.start), MIN(thread->end, part.end)});
  if (running) {
    TlTally between_waits = blank;
    between_waits.state = TL_STATE_RUNNING;
    between_waits.time = running;
    *give(scanner) = between_waits;
  }
}

static void scan_threads(Scanner *scanner, void (*scan_one)(Scanner *, TlThreadId)) {
  const TlScan *scan = scanner->scan;
  TlThreadId last = scan->thread ? scan->thread : TL_LAST_ID(scan->run->threads);
  for (TlThreadId id = MAX(scan->thread, 1); id <= last; id++)
    if (!g_cancellable_is_cancelled(scan->cancellable) &&
        (!scan->wants_thread || scan->wants_thread(scan->data, id)))
      scan_one(scanner, id);
}

static void scan_samples(Scanner *scanner, TlThreadId id) {
  const TlScan *scan = scanner->scan;
  const TlRun *run = scan->run;
  const TlStream *own_path = tl_run_stream(run, TL_STREAM_PATH, 0);
  g_auto(TlCursor) path = tl_cursor_at(scan->query->path ? scan->query->path : own_path, -1);
  g_auto(TlCursor) steps = tl_cursor_at(tl_run_stream(run, TL_STREAM_STEPS, 0), -1);
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
  g_auto(TlCursor) marks =
      tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, id), scanner->part.start);
  for (const TlMark *mark;
       (mark = tl_cursor_next(&marks)) && mark->time < scanner->part.end && goes_on(scanner);) {
    if (mark->kind != TL_MARK_SAMPLE || mark->value <= 0 || mark->value > TL_SECOND)
      continue;
    tl_cursor_seek(&path, mark->time);
    tl_cursor_seek(&steps, mark->time);
    tl_cursor_seek(&waits, mark->time);
    const TlSegment *segment = tl_cursor_next(&path);
    const TlStep *step = tl_cursor_next(&steps);
    const TlWait *wait = tl_cursor_next(&waits);
    bool on_path = segment && segment->thread == id;
    bool spins = wait && wait->start <= mark->time && wait->object;
    if (!step || (scan->scope == TL_SCOPE_PATH_CPU && !on_path))
      continue;
    tl_shade_sums_add(&scanner->sums, tl_shade_of(step, scan->query->cpus), mark->value);
    give_sums(scanner, &scanner->sums,
              &(TlTally){.thread = id,
                         .object = spins     ? wait->object
                                   : on_path ? segment->object
                                             : 0,
                         .stack = mark->stack,
                         .category = on_path ? segment->category : TL_CATEGORY_CRUISE,
                         .state = spins ? TL_STATE_SPINNING : TL_STATE_RUNNING,
                         .launcher = tl_run_in_launcher(run, id),
                         .longest = 1,
                         .longest_start = mark->time,
                         .longest_thread = id});
  }
}

void tl_scan_events(const TlScan *scan, TlRange part) {
  if (part.start >= part.end)
    return;
  Scanner scanner = {scan, part, .range_end = MIN(scan->query->range.end, scan->run->wall)};
  if (scan->scope == TL_SCOPE_PATH) {
    scan_path(&scanner);
  } else if (scan->scope != TL_SCOPE_THREADS) {
    scan_threads(&scanner, scan_samples);
  } else if (!(scan->detail & TL_DETAIL_LEVEL)) {
    scanner.fine = tl_scan_is_small(scan->run);
    scan_threads(&scanner, scan_thread);
  } else {
    g_autofree TlShadeSums *siteless = scanner.siteless = g_new0(TlShadeSums, TL_N_STATES);
    while (part.start < part.end && !g_cancellable_is_cancelled(scan->cancellable)) {
      scanner.part = part;
      scanner.levels = tl_level_index_new(scan->run, scan->query->cpus, &scanner.part);
      scan_threads(&scanner, scan_thread);
      tl_level_index_free(scanner.levels);
      part.start = scanner.part.end;
    }
  }
  hand_over(&scanner);
}
