/* The steps of one stage run side by side. Each writes streams and fields of its own, which no
 * other in that stage reads, and none adds a row to a table that another reads. */
#include "core/analysis/analysis.h"

#include "core/analysis/concurrency.h"
#include "core/analysis/critical-path.h"
#include "core/analysis/facts.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/lanes/slices.h"
#include "core/analysis/profile/tally-maker.h"
#include "core/analysis/ranks.h"
#include "core/analysis/span-totals.h"
#include "core/analysis/tasks.h"

typedef struct {
  TlRun *run;
  GArray *span_kinds; /* TlObject */
  TlTallyMaker *tallies;
} Analysis;

static void step_from_waits(size_t step, void *data) {
  Analysis *analysis = data;
  TlRun *run = analysis->run;
  if (step == 0)
    tl_critical_path_walk(run, run->last_thread, run->wall,
                          tl_run_open_stream(run, TL_STREAM_PATH, 0));
  else if (step == 1)
    tl_concurrency_measure(run, tl_run_open_stream(run, TL_STREAM_STEPS, 0));
  else
    analysis->span_kinds = tl_spans_find(run);
}

/* Unpacking events costs more than using them, so facts and slices share a pass. */
static TlFacts survey(const TlRun *run, TlSlices *slices) {
  TlFacts facts = tl_facts_new(run);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
      tl_facts_add_wait(&facts, id, wait);
      if (slices)
        tl_slices_add_wait(slices, id, wait);
    }
    tl_facts_add_holds(&facts, id);
  }
  g_auto(TlPathCursor) path =
      tl_path_cursor_over(run, tl_run_stream(run, TL_STREAM_PATH, 0), TL_RANGE_ALL);
  TlPiece pieces[TL_PIECES_AT_ONCE];
  for (size_t count; (count = tl_path_cursor_fill(&path, pieces));) {
    tl_facts_add_pieces(&facts, pieces, count);
    if (slices)
      tl_slices_add_pieces(slices, pieces, count);
  }
  return facts;
}

static void step_from_path(size_t step, void *data) {
  const Analysis *analysis = data;
  TlRun *run = analysis->run;
  if (step == 0) {
    TlSlices *slices = tl_slices_new(run);
    g_auto(TlFacts) facts = survey(run, slices);
    g_clear_pointer(&slices, tl_slices_finish);
    tl_facts_store_totals(&facts, run);
    tl_span_totals_keep(run);
    tl_findings_make(run, &facts);
  } else {
    tl_tally_maker_do(analysis->tallies, step - 1);
  }
}

void tl_analysis_complete(TlRun *run) {
  tl_run_seal(run);
  tl_ranks_link(run);
  Analysis analysis = {run};
  tl_tasks_run(3, step_from_waits, &analysis);
  g_array_append_vals(run->objects, analysis.span_kinds->data, analysis.span_kinds->len);
  g_array_unref(analysis.span_kinds);
  tl_run_seal(run);
  size_t n_tasks;
  g_autoptr(TlTallyMaker) tallies = analysis.tallies =
      tl_tally_maker_new(run, TL_WAITS_IN_AN_EPOCH, &n_tasks);
  tl_tasks_run(1 + n_tasks, step_from_path, &analysis);
  tl_run_seal(run);
}

void tl_analysis_move_boundary(TlRun *run, const TlFrame *boundary) {
  tl_spans_divide_at(run, boundary);
  g_auto(TlFacts) facts = survey(run, NULL);
  tl_findings_make(run, &facts);
}
