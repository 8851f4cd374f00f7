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

typedef struct {
  TlRun *run;
  TlFrameId *sites;  /* by stack */
  bool *brings_work; /* by object: a wait on it may be for work */
  TlObjectId *kinds; /* by site */
  GArray *new_kinds; /* TlObject */
} Cutter;

/* Not the user frame, which is the same for every wait within a toolkit's main loop. */
static TlFrameId site_of(const TlRun *run, TlStackId stack) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  for (uint32_t i = 0; i < depth; i++)
    if (!tl_run_frame(run, frames[i])->runtime)
      return frames[i];
  return tl_run_stack(run, stack)->user_frame;
}

static Cutter cutter_for(TlRun *run) {
  Cutter cutter = {run, g_new(TlFrameId, run->stacks->len), g_new(bool, run->objects->len),
                   g_new0(TlObjectId, run->frames->len),
                   g_array_new(false, false, sizeof(TlObject))};
  for (TlStackId id = 0; id < run->stacks->len; id++)
    cutter.sites[id] = site_of(run, id);
  for (TlObjectId id = 0; id < run->objects->len; id++) {
    TlObjectType type = tl_run_object(run, id)->type;
    cutter.brings_work[id] = tl_object_type_passes_work(type) && type != TL_OBJECT_FILE;
  }
  return cutter;
}

static void cutter_clear(Cutter *cutter) {
  g_free(cutter->sites);
  g_free(cutter->brings_work);
  g_free(cutter->kinds);
  g_array_unref(cutter->new_kinds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cutter, cutter_clear)

static bool is_at(const TlFrame *frame, const TlFrame *place) {
  return frame == place ||
         (frame->line && frame->line == place->line && frame->file == place->file);
}

static inline bool may_be_for_work(const Cutter *cutter, const TlWait *wait) {
  return cutter->brings_work[wait->object] && wait->stack && !tl_wait_is_gap(wait);
}

/* The locks that a wait holds are marked just before it. */
static bool holds_a_lock(TlCursor *marks, const TlWait *wait) {
  tl_cursor_seek(marks, wait->start - TL_MICROSECOND);
  for (const TlMark *mark; (mark = tl_cursor_next(marks)) && mark->time <= wait->start;)
    if (mark->kind == TL_MARK_HOLDING)
      return true;
  return false;
}

static TlFrameId choose_site(const Cutter *cutter, TlThreadId thread, Site *sites, GArray *used) {
  const TlRun *run = cutter->run;
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  g_auto(TlCursor) marks = tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, thread), -1);
  TlTime most = 0;
  for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
    Site *site = &sites[cutter->sites[wait->stack]];
    if (!may_be_for_work(cutter, wait) || (!site->count && holds_a_lock(&marks, wait)))
      continue;
    if (!site->count++) {
      g_array_append_val(used, cutter->sites[wait->stack]);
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
static TlObjectId kind_of(const Cutter *cutter, const TlWait *wait) {
  TlObjectId *kind = &cutter->kinds[cutter->sites[wait->stack]];
  if (!*kind)
    *kind = wait->object;
  if (!*kind) {
    *kind = cutter->run->objects->len + cutter->new_kinds->len;
    g_array_append_vals(cutter->new_kinds,
                        &(TlObject){.type = TL_OBJECT_FRAME, .created_stack = wait->stack}, 1);
  }
  return *kind;
}

static void cut(const Cutter *cutter, TlThreadId thread, const TlFrame *boundary, bool chosen) {
  TlRun *run = cutter->run;
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), -1);
  TlExtent span = {0};
  TlTime last_end = -1;
  for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
    if (chosen ? !is_at(tl_run_user_frame(run, wait->stack), boundary)
               : !may_be_for_work(cutter, wait) ||
                     !is_at(tl_run_frame(run, cutter->sites[wait->stack]), boundary))
      continue;
    if (wait->start == last_end)
      continue; /* getting a condition variable's mutex back */
    last_end = wait->end;
    span.end = wait->start;
    if (span.object && !wait->earlier)
      TL_STREAM_APPEND(tl_run_open_stream(run, TL_STREAM_SPANS, thread), TlExtent) = span;
    /* An event loop's time-out is one of its timers, such as a frame clock. */
    bool brought_work = !wait->object || wait->outcome == TL_OUTCOME_SIGNALLED ||
                        (wait->outcome == TL_OUTCOME_TIMED_OUT &&
                         tl_run_object(run, wait->object)->type == TL_OBJECT_POLL);
    span = (TlExtent){wait->signal, 0, brought_work ? kind_of(cutter, wait) : 0};
  }
  if (tl_run_stream(run, TL_STREAM_SPANS, thread))
    tl_stream_seal(tl_run_open_stream(run, TL_STREAM_SPANS, thread));
}

GArray *tl_spans_find(TlRun *run) {
  g_auto(Cutter) cutter = cutter_for(run);
  g_autofree Site *sites = g_new0(Site, run->frames->len);
  g_autoptr(GArray) used = g_array_new(false, false, sizeof(TlFrameId));
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    if (tl_run_stream(run, TL_STREAM_SPANS, id) || tl_run_in_launcher(run, id))
      continue;
    TlFrameId site = choose_site(&cutter, id, sites, used);
    if (site)
      cut(&cutter, id, tl_run_frame(run, site), false);
  }
  return g_array_ref(cutter.new_kinds);
}

void tl_spans_divide_at(TlRun *run, const TlFrame *boundary) {
  g_auto(Cutter) cutter = cutter_for(run);
  /* The run may be that of a file, which is only read. */
  g_autoptr(TlShelf) memory = tl_shelf_new_in_memory();
  g_ptr_array_set_size(run->streams[TL_STREAM_SPANS], 0);
  g_ptr_array_set_size(run->streams[TL_STREAM_SPANS], (int)run->threads->len);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    run->streams[TL_STREAM_SPANS]->pdata[id] = tl_stream_new(TL_STREAM_SPANS, memory);
    cut(&cutter, id, boundary, true);
  }
  g_array_append_vals(run->objects, cutter.new_kinds->data, cutter.new_kinds->len);
  g_ptr_array_set_size(run->streams[TL_STREAM_SPAN_TOTALS], 0);
  run->has_own_boundary = true;
  tl_run_seal(run);
}

bool tl_spans_matter(const TlRun *run) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    if (tl_object_is_annotated_span(tl_run_object(run, id)))
      return true;
  return run->has_own_boundary || tl_spans_judge_run(run);
}

bool tl_spans_judge_run(const TlRun *run) {
  uint64_t spans = tl_run_count(run, TL_STREAM_SPANS);
  /* Threads that meet at barriers work on one job, however much of it is sleep. */
  bool one_job = run->regions->len > 1;
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    one_job |= tl_run_object(run, id)->type == TL_OBJECT_BARRIER &&
               tl_run_object(run, id)->waits >= FEWEST_TURNS;
  return spans >= FEWEST_TO_JUDGE && (run->stopped || (run->blocking > run->wall / 2 && !one_job));
}
