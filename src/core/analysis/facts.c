#include "core/analysis/facts.h"

TlFacts tl_facts_new(const TlRun *run) {
  TlFacts facts = {run, g_new0(TlObjectFacts, run->objects->len),
                   g_new0(TlThreadFacts, run->threads->len), g_new0(TlSiteFacts, run->frames->len)};
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    facts.objects[id].is_lock = tl_object_type_is_lock(tl_run_object(run, id)->type);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    facts.threads[id].is_launcher = tl_run_in_launcher(run, id);
  return facts;
}

void tl_facts_clear(TlFacts *facts) {
  g_free(facts->objects);
  g_free(facts->threads);
  g_free(facts->sites);
}

void tl_facts_add_wait(TlFacts *facts, TlThreadId thread, const TlWait *wait) {
  TlObjectFacts *object = &facts->objects[wait->object];
  TlObjectType type = tl_run_object(facts->run, wait->object)->type;
  TlTime length = wait->end - wait->start;
  facts->threads[thread].waited += length;
  object->waits++;
  object->wait_time += length;
  object->retries += wait->earlier && wait->waker;
  object->waiters += object->last_waiter != thread;
  object->last_waiter = thread;
  if (length > object->longest_wait) {
    object->longest_wait = length;
    object->longest_wait_stack = wait->stack;
  }
  if (wait->waker && tl_object_type_passes_work(type)) {
    TlThreadFacts *waker = &facts->threads[wait->waker];
    waker->awaited += wait->signal - wait->start;
    waker->signals++;
    waker->signalled = wait->object;
  }
}

void tl_facts_add_holds(TlFacts *facts, TlThreadId thread) {
  g_auto(TlCursor) holds = tl_cursor_at(tl_run_stream(facts->run, TL_STREAM_HOLDS, thread), -1);
  for (const TlHold *hold; (hold = tl_cursor_next(&holds));) {
    facts->objects[hold->object].holds += hold->count;
    facts->objects[hold->object].held += hold->end - hold->start - hold->gaps;
  }
}

static inline void add_piece(TlFacts *facts, const TlPiece *piece) {
  const TlRun *run = facts->run;
  const TlSegment *segment = piece->segment;
  const TlStep *step = piece->step;
  TlTime time = piece->end - piece->start;
  TlObjectFacts *object = &facts->objects[segment->object];
  facts->threads[segment->thread].on_path += segment->state == TL_STATE_RUNNING ? time : 0;
  facts->unknown += segment->state == TL_STATE_UNKNOWN ? time : 0;
  facts->blocking += segment->category == TL_CATEGORY_BLOCKING ? time : 0;
  object->impact += segment->category == TL_CATEGORY_IMPACT ? time : 0;
  facts->all_busy += step->threads >= step->cpus ? time : 0;
  if (facts->threads[segment->thread].is_launcher)
    return;
  facts->crowded += step->threads >= 3 * step->cpus ? time : 0;
  if (segment->state == TL_STATE_RUNNING && !object->is_lock) {
    facts->threads[segment->thread].running += time;
    facts->threads[segment->thread].serial += step->threads == 1 && step->cpus > 1 ? time : 0;
  }
  /* A thread that is waking up is counted among the busy ones, but uses no processor yet. */
  bool waking = segment->category == TL_CATEGORY_OVERHEAD;
  if (segment->category != TL_CATEGORY_BLOCKING && step->threads < step->cpus + waking &&
      (waking || segment->state != TL_STATE_READY))
    object->idling += time;
  if (waking) {
    object->overhead += time;
    facts->starting +=
        segment->object && tl_run_object(run, segment->object)->type != TL_OBJECT_THREAD ? 0 : time;
  } else if (segment->category == TL_CATEGORY_BLOCKING) {
    TlSiteFacts *site = &facts->sites[tl_run_stack(run, segment->stack)->user_frame];
    *site = (TlSiteFacts){
        site->blocking + time, site->while_others_run + (step->threads ? time : 0),
        site->count + (piece->start == segment->start), segment->stack, segment->object};
  } else if (segment->category == TL_CATEGORY_IMPACT) {
    object->states[segment->state] += time;
    if (segment->blocked_stack)
      object->blocked_stack = segment->blocked_stack;
  }
  if (segment->category == TL_CATEGORY_IMPACT && time > object->longest) {
    object->longest = time;
    object->signal_stack = segment->stack;
    object->wait_stack = segment->other_stack;
  }
}

void tl_facts_add_pieces(TlFacts *facts, const TlPiece *pieces, size_t count) {
  TlFacts in_registers = *facts;
  for (size_t i = 0; i < count; i++)
    add_piece(&in_registers, &pieces[i]);
  *facts = in_registers;
}

void tl_facts_store_totals(const TlFacts *facts, TlRun *run) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    TlObject *object = tl_run_object(run, id);
    object->waits = facts->objects[id].waits;
    object->wait_time = facts->objects[id].wait_time;
    object->impact = facts->objects[id].impact;
  }
  /* What recording cost a thread delays the run as far as the thread ran on the path, or took a
   * processor that another wanted. The recorder can only do the latter. */
  double recording = 0, all = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlThread *thread = tl_run_thread(run, id);
    TlTime running = thread->end - thread->start - facts->threads[id].waited;
    recording += (double)facts->threads[id].on_path * (double)thread->recording /
                 (double)MAX(running, thread->recording + 1);
    all += (double)thread->recording;
  }
  double crowding = (double)facts->all_busy / (double)MAX(run->wall, 1) / MAX(run->cpus, 1);
  recording = MAX(recording, all * crowding) + (double)run->recorder_time * crowding;
  run->recording = (TlTime)MIN(recording, (double)run->wall);
  run->blocking = facts->blocking;
}
