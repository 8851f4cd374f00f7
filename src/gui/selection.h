/* What the user has picked in any view, and which source views it can lead to. */
#pragma once

#include "core/analysis/profile/profile.h"

typedef enum {
  TL_SELECTED_NOTHING,
  TL_SELECTED_THREAD,
  TL_SELECTED_OBJECT,
  TL_SELECTED_WAIT,    /* and the transition that ends it */
  TL_SELECTED_SEGMENT, /* of the critical path; a fork is its overhead segment */
  TL_SELECTED_BAR,     /* a row of a profile */
} TlSelectionKind;

/* Make one with the functions below; a bar is filled in by hand. */
typedef struct {
  TlSelectionKind kind;
  TlThreadId thread; /* these three are set, for any kind, where there is just one */
  TlObjectId object;
  TlStackId stack;
  TlPlace place; /* when it was, for Show in Timeline; of a bar, its longest stretch or wait */
  TlWait wait;   /* of thread */
  TlSegment segment;
  GArray *filters;      /* a bar: from tl_profile_row_narrow(); the state keeps a reference */
  bool has_transitions; /* a bar: it has impact or overhead */
} TlSelection;

typedef enum {
  TL_SOURCE_NONE,
  TL_SOURCE_CREATION,
  TL_SOURCE_TRANSITION,
  TL_SOURCE_LOCATION, /* just the selection's stack, such as a sleep's */
} TlSourceView;

TlSelection tl_selection_of_thread(TlThreadId thread);
TlSelection tl_selection_of_object(TlObjectId object);
TlSelection tl_selection_of_wait(TlThreadId thread, const TlWait *wait);
TlSelection tl_selection_of_segment(const TlSegment *segment);
bool tl_selection_equal(const TlSelection *one, const TlSelection *other);

/* The thread whose creation a selection leads to, or 0 if it leads to its object's. */
TlThreadId tl_selection_created_thread(const TlSelection *selection, const TlRun *run);
/* NULL if view can be shown, and else a translated sentence that says why not. */
const char *tl_selection_why_not(const TlSelection *selection, const TlRun *run, TlSourceView view);
