/* Reads the stops out of a run's tables and its critical path, and names each for what it is. */
#include "config.h"

#include "core/source/stop.h"

#include <glib/gi18n.h>

/* How many segments a thread's stretch of the path is followed for. */
#define LONGEST_STRETCH 200000
#define MOST_NESTED_HOLDS 16

static TlStop make_stop(const TlRun *run, TlThreadId thread, TlStackId stack, const char *title,
                        const char *about, const char *otherwise) {
  TlFrameId frame = tl_run_stack(run, stack)->user_frame;
  if (stack && stack == tl_run_thread(run, thread)->entry_stack)
    frame = tl_run_entry_frame(run, thread);
  return (TlStop){title, frame ? about : otherwise, thread, stack, frame};
}

TlStop tl_stop_at(const TlRun *run, TlThreadId thread, TlStackId stack) {
  TlStop stop = {_("Location"), _("Where the time was spent"), thread, stack};
  stop.frame = tl_run_stack(run, stack)->user_frame;
  return stop;
}

TlLife tl_life_of_thread(const TlRun *run, TlThreadId id) {
  const TlThread *thread = tl_run_thread(run, id);
  return (TlLife){{
      make_stop(run, thread->creator, thread->created_stack, _("Create"),
                _("Where the thread is created"), _("The thread’s creation was not seen.")),
      make_stop(run, id, thread->entry_stack, _("Entry"), _("The function that the thread runs"),
                _("The thread’s entry function was not seen.")),
      make_stop(run, 0, thread->closed_stack, _("Close"),
                _("Where the thread is joined or detached, or exits"),
                _("The thread was not seen to be joined or detached, or to exit.")),
  }};
}

TlLife tl_life_of_object(const TlRun *run, TlObjectId id) {
  const TlObject *object = tl_run_object(run, id);
  const char *title = _("First Use");
  const char *about = _("It has no init call. Objects that reused its address may be merged in.");
  if (object->origin == TL_ORIGIN_INIT) {
    title = _("Create");
    about = _("Where the object is initialised");
  } else if (object->origin == TL_ORIGIN_DEFINITION) {
    title = _("Definition");
    about = _("Where the variable is defined");
  }
  return (TlLife){{
      make_stop(run, 0, object->created_stack, title, about, _("Its creation was not seen.")),
      make_stop(run, 0, object->closed_stack, _("Close"), _("Where the object is destroyed"),
                _("The object was not seen to be destroyed.")),
  }};
}

/* The last segment of thread's stretch in one direction from time, and the one beyond it. */
static bool follow(const TlStream *path, TlThreadId thread, TlTime time, bool forwards,
                   TlSegment *last, TlSegment *beyond) {
  g_auto(TlCursor) cursor = tl_cursor_at(path, time);
  const TlSegment *segment = tl_cursor_next(&cursor);
  *last = *beyond = (TlSegment){0};
  if (segment && !forwards)
    segment = tl_cursor_previous(&cursor);
  for (int i = 0; segment && segment->thread == thread && i < LONGEST_STRETCH; i++) {
    *last = *segment;
    segment = forwards ? tl_cursor_next(&cursor) : tl_cursor_previous(&cursor);
  }
  if (segment && segment->thread != thread)
    *beyond = *segment;
  return last->thread != 0;
}

static TlStop find_taking_over(const TlRun *run, const TlStream *path, TlThreadId thread,
                               TlTime on_path) {
  TlSegment first, before;
  const char *otherwise = _("The signaller is not on the critical path here.");
  if (follow(path, thread, on_path, false, &first, &before))
    otherwise = before.thread ? _("The signaller took the lock, and the path, without waiting.")
                              : _("The signaller has had the critical path from the start.");
  return make_stop(run, thread, first.category == TL_CATEGORY_OVERHEAD ? first.stack : 0,
                   _("Took Over"), _("Where the signaller took over the critical path"), otherwise);
}

static TlStop find_passing_on(const TlRun *run, const TlStream *path, TlThreadId thread,
                              TlTime on_path) {
  TlSegment last, after;
  const char *otherwise = _("The receiver is not on the critical path here.");
  TlStackId stack = 0;
  if (follow(path, thread, on_path, true, &last, &after)) {
    otherwise = after.thread ? _("The receiver passed the critical path on by ending.")
                             : _("The receiver keeps the critical path to the end.");
    if (after.category == TL_CATEGORY_OVERHEAD && after.other == thread)
      stack = after.other_stack;
    else if (after.thread && last.category == TL_CATEGORY_IMPACT)
      stack = last.stack;
  }
  return make_stop(run, thread, stack, _("Passed On"),
                   _("Where the receiver passed the critical path on"), otherwise);
}

static TlStop make_signal(const TlRun *run, TlObjectId object, TlThreadId thread, TlStackId stack) {
  TlObjectType type = tl_run_object(run, object)->type;
  const char *about = !object                        ? _("Creates the thread")
                      : tl_object_type_is_lock(type) ? _("Releases the lock")
                      : type == TL_OBJECT_BARRIER    ? _("Arrives last")
                                                     : _("Ends the wait");
  if (object && !stack && !tl_object_type_takes_impact(type)) {
    stack = tl_run_thread(run, thread)->entry_stack;
    about = _("Ends, by returning from this function");
  }
  return make_stop(run, thread, stack, _("Signal"), about, _("The signal has no stack."));
}

/* wait's waker is on the path at signalled, if at all, and thread at wait's signal. */
static TlTransition describe(const TlRun *run, const TlStream *path, TlThreadId thread,
                             const TlWait *wait, TlTime signalled) {
  return (TlTransition){
      wait->object,
      find_taking_over(run, path, wait->waker, signalled),
      make_signal(run, wait->object, wait->waker, wait->waker_stack),
      make_stop(run, thread, wait->stack, _("Receive"), wait->object ? _("Waits") : _("Starts"),
                _("The receiver has no stack.")),
      find_passing_on(run, path, thread, wait->signal),
      *wait,
  };
}

TlTransition tl_transition_of_wait(const TlRun *run, const TlStream *path, TlThreadId thread,
                                   const TlWait *wait) {
  return describe(run, path, thread, wait, wait->signal - 1);
}

static TlWait wait_at(const TlRun *run, TlThreadId thread, TlTime time) {
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), time);
  const TlWait *wait = tl_cursor_next(&cursor);
  return wait && wait->start <= time ? *wait : (TlWait){.start = time, .end = time, .signal = time};
}

static bool holds_lock(const TlRun *run, const TlSegment *segment) {
  g_auto(TlCursor) cursor =
      tl_cursor_at(tl_run_stream(run, TL_STREAM_HOLDS, segment->thread), segment->start);
  const TlHold *hold;
  for (int i = 0; i < MOST_NESTED_HOLDS && (hold = tl_cursor_next(&cursor)); i++)
    if (hold->object == segment->object)
      return hold->start <= segment->end;
  return false;
}

TlTransition tl_transition_of_segment(const TlRun *run, const TlStream *path,
                                      const TlSegment *segment) {
  bool impact = segment->category == TL_CATEGORY_IMPACT;
  TlThreadId receiver = impact ? segment->other : segment->thread;
  TlWait wait = wait_at(run, receiver, segment->start);
  wait.object = segment->object;
  wait.stack = impact ? segment->other_stack : segment->stack;
  wait.waker_stack = impact ? segment->stack : segment->other_stack;
  if (!impact) {
    wait.waker = segment->other;
    wait.end = segment->end;
  } else if (!wait.waker || holds_lock(run, segment)) {
    /* The wait may outlast this holder, and be ended by a later one. */
    wait.waker = segment->thread;
    return describe(run, path, receiver, &wait, segment->start);
  }
  return tl_transition_of_wait(run, path, receiver, &wait);
}
