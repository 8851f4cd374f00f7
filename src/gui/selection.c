/* Decides once, for every menu and key, where a selection can lead. */
#include "config.h"

#include "gui/selection.h"

#include <glib/gi18n.h>

TlSelection tl_selection_of_thread(TlThreadId thread) {
  return (TlSelection){TL_SELECTED_THREAD, .thread = thread};
}

TlSelection tl_selection_of_object(TlObjectId object) {
  return (TlSelection){TL_SELECTED_OBJECT, .object = object};
}

TlSelection tl_selection_of_wait(TlThreadId thread, const TlWait *wait) {
  return (TlSelection){
      TL_SELECTED_WAIT, thread, wait->object, wait->stack, {thread, {wait->start, wait->end}},
      .wait = *wait};
}

TlSelection tl_selection_of_segment(const TlSegment *segment) {
  return (TlSelection){TL_SELECTED_SEGMENT,
                       segment->thread,
                       segment->object,
                       segment->stack,
                       {segment->thread, {segment->start, segment->end}},
                       .segment = *segment};
}

bool tl_selection_equal(const TlSelection *one, const TlSelection *other) {
  return one->kind == other->kind && one->thread == other->thread && one->object == other->object &&
         one->stack == other->stack && one->place.thread == other->place.thread &&
         one->place.range.start == other->place.range.start &&
         one->place.range.end == other->place.range.end && one->filters == other->filters;
}

TlThreadId tl_selection_created_thread(const TlSelection *selection, const TlRun *run) {
  return selection->object ? tl_run_object(run, selection->object)->thread : selection->thread;
}

static const char *why_no_creation(const TlSelection *selection, const TlRun *run) {
  TlThreadId id = tl_selection_created_thread(selection, run);
  if (id) {
    const TlThread *thread = tl_run_thread(run, id);
    if (thread->created_stack || thread->entry_stack || thread->closed_stack)
      return NULL;
    return thread->creator ? _("This thread’s creation was not seen.")
                           : _("This thread was already there when recording began.");
  }
  if (!selection->object)
    return _("This is not one thread or one object.");
  const TlObject *object = tl_run_object(run, selection->object);
  return object->created_stack || object->closed_stack ? NULL
                                                       : _("This object’s creation was not seen.");
}

static const char *why_no_waker(const TlWait *wait) {
  if (!wait->object)
    return _("No other thread ends a sleep, or a wait for input or output.");
  switch (wait->outcome) {
  case TL_OUTCOME_TIMED_OUT:
    return _("This wait timed out: no thread ended it.");
  case TL_OUTCOME_INTERRUPTED:
    return _("This wait was interrupted: no thread ended it.");
  case TL_OUTCOME_UNFINISHED:
    return _("This wait never ended.");
  default:
    return _("The signal that ended this wait was not seen.");
  }
}

static const char *why_no_transition(const TlSelection *selection, const TlRun *run) {
  const char *nobody = _("No thread keeps another waiting here.");
  switch (selection->kind) {
  case TL_SELECTED_WAIT:
    return selection->wait.waker ? NULL : why_no_waker(&selection->wait);
  case TL_SELECTED_SEGMENT:
    return selection->segment.other ? NULL : nobody;
  case TL_SELECTED_BAR:
    return selection->has_transitions ? NULL : nobody;
  case TL_SELECTED_OBJECT:
    return tl_run_object(run, selection->object)->impact
               ? NULL
               : _("This object has no impact. Pick one of its waits instead.");
  default:
    return _("Pick a wait, a transition or an impact bar.");
  }
}

const char *tl_selection_why_not(const TlSelection *selection, const TlRun *run,
                                 TlSourceView view) {
  if (view == TL_SOURCE_CREATION)
    return why_no_creation(selection, run);
  if (view == TL_SOURCE_TRANSITION)
    return why_no_transition(selection, run);
  return selection->stack ? NULL : _("No stack was recorded here.");
}
