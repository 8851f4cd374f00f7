#include "core/analysis/analysis.h"

#include "core/analysis/concurrency.h"
#include "core/analysis/critical-path.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/profile/tallies.h"
#include "core/analysis/ranks.h"
#include "core/analysis/spans.h"

/* Also gives the time that each thread ran. */
static void total_waits(TlRun *run, TlTime *running) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    running[id] = tl_run_thread(run, id)->end - tl_run_thread(run, id)->start;
    g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
    for (const TlWait *wait; (wait = tl_cursor_next(&cursor));) {
      running[id] -= wait->end - wait->start;
      if (wait->object) {
        tl_run_object(run, wait->object)->waits++;
        tl_run_object(run, wait->object)->wait_time += wait->end - wait->start;
      }
    }
  }
}

/* What recording cost a thread delays the run as far as the thread ran on the path. */
static void total_path(TlRun *run, const TlTime *running) {
  double recording = 0;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_PATH, 0), -1);
  for (const TlSegment *segment; (segment = tl_cursor_next(&cursor));) {
    TlTime cost = tl_run_thread(run, segment->thread)->recording;
    if (segment->state == TL_STATE_RUNNING)
      recording += (double)(segment->end - segment->start) * (double)cost /
                   (double)MAX(running[segment->thread], cost + 1);
    if (segment->category == TL_CATEGORY_IMPACT)
      tl_run_object(run, segment->object)->impact += segment->end - segment->start;
    else if (segment->category == TL_CATEGORY_BLOCKING)
      run->blocking += segment->end - segment->start;
  }
  run->recording = (TlTime)recording;
}

static void *measure_concurrency(void *run) {
  tl_concurrency_measure(run, tl_run_open_stream(run, TL_STREAM_STEPS, 0));
  return NULL;
}

static void *make_tallies(void *run) {
  tl_tallies_make(run);
  return NULL;
}

/* The two steps that run beside others each write one stream, which nothing reads meanwhile. */
void tl_analysis_complete(TlRun *run) {
  tl_run_seal(run);
  tl_ranks_link(run);
  GThread *beside = g_thread_new("concurrency", measure_concurrency, run);
  tl_critical_path_walk(run, run->last_thread, run->wall,
                        tl_run_open_stream(run, TL_STREAM_PATH, 0), NULL);
  g_autofree TlTime *running = g_new0(TlTime, run->threads->len);
  total_waits(run, running);
  g_thread_join(beside);
  total_path(run, running);
  tl_spans_find(run, NULL);
  beside = g_thread_new("tallies", make_tallies, run);
  tl_findings_make(run);
  g_thread_join(beside);
}
