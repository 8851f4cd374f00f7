/* A thread's wait for work is the outermost of those that it spends much of its time in, apart from
 * waits for locks, for its team, and under a lock. */
#include "core/analysis/spans.h"

#define FEWEST_TURNS 5
#define FEWEST_TO_JUDGE 20

typedef struct {
  TlTime time;
  uint64_t count;
  uint32_t depth;
} Site;

/* Not the user frame, which is the same for every wait within a toolkit's main loop. */
static TlFrameId site_of(const TlRun *run, const TlWait *wait) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, wait->stack, &depth);
  for (uint32_t i = 0; i < depth; i++)
    if (!tl_run_frame(run, frames[i])->runtime)
      return frames[i];
  return tl_run_stack(run, wait->stack)->user_frame;
}

static bool is_at(const TlFrame *frame, const TlFrame *place) {
  return frame == place ||
         (frame->line && frame->line == place->line && frame->file == place->file);
}

static bool may_be_for_work(const TlRun *run, const TlWait *wait) {
  TlObjectType type = tl_run_object(run, wait->object)->type;
  return !tl_wait_is_gap(wait) && wait->stack && !tl_object_type_is_lock(type) &&
         tl_object_type_takes_impact(type) && type != TL_OBJECT_FILE && type != TL_OBJECT_BARRIER &&
         type < TL_OBJECT_CRITICAL;
}

/* The locks that a wait holds are marked just before it. */
static bool holds_a_lock(TlCursor *marks, const TlWait *wait) {
  tl_cursor_seek(marks, wait->start - TL_MICROSECOND);
  for (const TlMark *mark; (mark = tl_cursor_next(marks)) && mark->time <= wait->start;)
    if (mark->kind == TL_MARK_HOLDING)
      return true;
  return false;
}

static TlFrameId choose_site(const TlRun *run, TlThreadId thread, Site *sites, GArray *used) {
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  g_auto(TlCursor) marks = tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, thread), -1);
  TlTime most = 0;
  for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
    TlFrameId frame = site_of(run, wait);
    Site *site = &sites[frame];
    if (!may_be_for_work(run, wait) || (!site->count && holds_a_lock(&marks, wait)))
      continue;
    if (!site->count++) {
      g_array_append_val(used, frame);
      uint32_t depth;
      const TlFrameId *frames = tl_run_stack_frames(run, wait->stack, &depth);
      for (uint32_t i = 0; i < depth; i++)
        site->depth += !tl_run_frame(run, frames[i])->runtime;
      /* Waiting on something is likelier to be for work than sleeping is. */
      site->depth += wait->object ? 0 : 8;
    }
    site->time += wait->end - wait->start;
    most = site->count >= FEWEST_TURNS ? MAX(most, site->time) : most;
  }

  TlFrameId best = 0;
  for (guint i = 0; i < used->len; i++) {
    TlFrameId frame = g_array_index(used, TlFrameId, i);
    const Site *site = &sites[frame];
    if (site->count >= FEWEST_TURNS && site->time >= most / 5 &&
        (!best || site->depth < sites[best].depth ||
         (site->depth == sites[best].depth && site->time > sites[best].time)))
      best = frame;
  }
  for (guint i = 0; i < used->len; i++)
    sites[g_array_index(used, TlFrameId, i)] = (Site){0};
  g_array_set_size(used, 0);
  return best;
}

/* Spans that follow the waits of one line are of one kind, whatever objects those are on. */
static TlObjectId kind_of(TlRun *run, TlObjectId *kinds, const TlWait *wait) {
  TlObjectId *kind = &kinds[site_of(run, wait)];
  if (!*kind)
    *kind = wait->object ? wait->object
                         : tl_run_add_object(run, &(TlObject){.type = TL_OBJECT_FRAME,
                                                              .created_stack = wait->stack});
  return *kind;
}

static void cut(TlRun *run, TlThreadId thread, const TlFrame *boundary, bool chosen,
                TlObjectId *kinds) {
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  TlExtent span = {0};
  TlTime last_end = -1;
  for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
    if (chosen ? !is_at(tl_run_user_frame(run, wait->stack), boundary)
               : !may_be_for_work(run, wait) ||
                     !is_at(tl_run_frame(run, site_of(run, wait)), boundary))
      continue;
    if (wait->start == last_end)
      continue; /* getting a condition variable's mutex back */
    last_end = wait->end;
    span.end = wait->start;
    if (span.object && !wait->earlier)
      tl_stream_append(tl_run_open_stream(run, TL_STREAM_SPANS, thread), &span);
    /* An event loop's time-out is one of its timers, such as a frame clock. */
    bool brought_work = !wait->object || wait->outcome == TL_OUTCOME_SIGNALLED ||
                        (wait->outcome == TL_OUTCOME_TIMED_OUT &&
                         tl_run_object(run, wait->object)->type == TL_OBJECT_POLL);
    span = (TlExtent){wait->signal, 0, brought_work ? kind_of(run, kinds, wait) : 0};
  }
}

void tl_spans_find(TlRun *run, const TlFrame *boundary) {
  g_autofree Site *sites = g_new0(Site, run->frames->len);
  g_autofree TlObjectId *kinds = g_new0(TlObjectId, run->frames->len);
  g_autoptr(GArray) used = g_array_new(false, false, sizeof(TlFrameId));
  g_autoptr(TlShelf) memory = tl_shelf_new_in_memory();
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    if (boundary) {
      g_autoptr(TlStream) replaced = tl_run_take_stream(run, TL_STREAM_SPANS, id);
      /* The run may be that of a file, which is only read. */
      g_ptr_array_set_size(run->streams[TL_STREAM_SPANS], (int)run->threads->len);
      run->streams[TL_STREAM_SPANS]->pdata[id] = tl_stream_new(TL_STREAM_SPANS, memory);
      cut(run, id, boundary, true, kinds);
    } else if (!tl_run_stream(run, TL_STREAM_SPANS, id) &&
               !tl_run_process(run, tl_run_thread(run, id)->process)->launcher) {
      TlFrameId site = choose_site(run, id, sites, used);
      if (site)
        cut(run, id, tl_run_frame(run, site), false, kinds);
    }
    if (tl_run_stream(run, TL_STREAM_SPANS, id))
      tl_stream_seal(tl_run_open_stream(run, TL_STREAM_SPANS, id));
  }
  run->has_own_boundary = boundary != NULL;
  tl_run_seal(run);
}

bool tl_spans_matter(const TlRun *run) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    if (tl_object_is_annotated_span(tl_run_object(run, id)))
      return true;
  return run->has_own_boundary || tl_spans_judge_run(run);
}

bool tl_spans_judge_run(const TlRun *run) {
  uint64_t spans = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    spans += tl_stream_length(tl_run_stream(run, TL_STREAM_SPANS, id));
  /* Threads that meet at barriers work on one job, however much of it is sleep. */
  bool one_job = run->regions->len > 1;
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    one_job |= tl_run_object(run, id)->type == TL_OBJECT_BARRIER &&
               tl_run_object(run, id)->waits >= FEWEST_TURNS;
  return spans >= FEWEST_TO_JUDGE && (run->stopped || (run->blocking > run->wall / 2 && !one_job));
}
