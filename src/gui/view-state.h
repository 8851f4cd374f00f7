/* Everything that the views of one result share. Views change it and observe it, and never speak
 * to each other.
 *
 * Its one signal is  void changed(TlViewState *, unsigned changes, void *data),  with TlChanges.
 * Setting what is already set emits nothing. Use it on the main thread only.
 */
#pragma once

#include "core/analysis/span-series.h"
#include "gui/selection.h"

#include <gio/gio.h>

#define TL_TYPE_VIEW_STATE (tl_view_state_get_type())
G_DECLARE_FINAL_TYPE(TlViewState, tl_view_state, TL, VIEW_STATE, GObject)

typedef enum {
  TL_PAGE_SUMMARY,
  TL_PAGE_PROFILE,
  TL_PAGE_TIMELINE,
  TL_PAGE_SOURCE,
  TL_PAGE_WHAT_IF,
  TL_PAGE_REGIONS,
  TL_PAGE_SPANS,
  TL_N_PAGES,
} TlPage;

typedef enum {
  TL_CHANGED_PAGE = 1 << 0,
  TL_CHANGED_PATH = 1 << 1,
  TL_CHANGED_CPUS = 1 << 2,
  TL_CHANGED_VISIBLE = 1 << 3,
  TL_CHANGED_RANGE = 1 << 4,
  TL_CHANGED_SELECTION = 1 << 5,
  TL_CHANGED_FILTERS = 1 << 6,
  TL_CHANGED_GROUPING = 1 << 7,
  TL_CHANGED_SOURCE = 1 << 8,
  TL_CHANGED_HISTORY = 1 << 9,
  TL_CHANGED_WALKING = 1 << 10,
  TL_CHANGED_REVEAL = 1 << 11,       /* the timeline is asked to scroll to the selection's lane */
  TL_CHANGED_SOURCE_FILES = 1 << 12, /* a moved source tree has been located */
  TL_CHANGED_SPANS = 1 << 13,        /* they have been worked out */
  TL_CHANGED_BUDGET = 1 << 14,
} TlChanges;

/* How the Profile groups its rows. It is here so that other views can set it and Back restore it.
 */
typedef struct {
  TlGrouping primary;
  TlGrouping secondary;
  TlScope scope;
} TlViewGrouping;

/* Where the user is. Back and Forward move from one of these to another. */
typedef struct {
  TlPage page;
  TlStream *path;         /* the critical path in force; take a reference to use it on a thread */
  TlThreadId path_thread; /* where Critical Path To Here ends it; 0 for the run's own */
  TlTime path_end;
  uint32_t cpus;   /* the processor count that the user chose; 0 for the recorded ones */
  TlRange visible; /* in the timeline; never empty */
  TlRange range;   /* that the user dragged, which filters the Profile; else TL_RANGE_ALL */
  TlSelection selection;
  GArray *filters; /* TlFilter; never NULL, and never changed: set another */
  TlViewGrouping grouping;
  TlSourceView source_view; /* what the Source page shows, of source_subject */
  TlSelection source_subject;
} TlViewpoint;

TlViewState *tl_view_state_new(TlRun *run);
TlRun *tl_view_state_run(TlViewState *self);
/* The pointer lasts as long as self, and always shows the present. */
const TlViewpoint *tl_view_state_now(TlViewState *self);
bool tl_view_state_has_range(TlViewState *self);
/* The present grouping, range, path and filters. It borrows them until the next change. */
TlProfileQuery tl_view_state_query(TlViewState *self);

/* NULL until a worker thread has made it, and for a run whose spans do not matter. */
const TlSpanSeries *tl_view_state_spans(TlViewState *self);
/* How long a span may take. */
TlTime tl_view_state_budget(TlViewState *self);
void tl_view_state_set_budget(TlViewState *self, TlTime budget);

/* These are no steps of their own for Back, since they follow the pointer. */

void tl_view_state_set_visible(TlViewState *self, TlRange visible);
/* An empty range clears it. */
void tl_view_state_set_range(TlViewState *self, TlRange range);
/* Copies selection; NULL clears it. */
void tl_view_state_select(TlViewState *self, const TlSelection *selection);
/* Has Back return to the present viewpoint: call it before a zoom or a drag begins. All the steps
 * taken before the main loop next idles count as one. */
void tl_view_state_remember(TlViewState *self);

/* Each of these is a step. */

void tl_view_state_set_page(TlViewState *self, TlPage page);
/* Keeps a reference, so do not change filters afterwards. NULL clears them. */
void tl_view_state_set_filters(TlViewState *self, GArray *filters);
void tl_view_state_set_grouping(TlViewState *self, TlViewGrouping grouping);
void tl_view_state_set_cpus(TlViewState *self, uint32_t cpus);
/* Selects, turns to the timeline and, for a wait, a segment or a bar's longest, zooms to it. */
void tl_view_state_show_in_timeline(TlViewState *self, const TlSelection *selection);
/* Zooms the timeline to a span, with the critical path that leads to its end. */
void tl_view_state_show_span(TlViewState *self, TlPlace span);
/* Selects and turns to the Source page, unless tl_selection_why_not() has a reason. */
void tl_view_state_show_source(TlViewState *self, const TlSelection *selection, TlSourceView view);
/* The same with the most telling view that is possible: for a double click or Enter. */
bool tl_view_state_open_source(TlViewState *self, const TlSelection *selection);

/* Has every source view look for its file again. */
void tl_view_state_reload_sources(TlViewState *self);

/* Critical Path To Here. Walks off the main thread, and takes the step when done. Thread 0 cancels
 * a walk, and returns to the run's own path. The window shows progress and offers the way back. */
void tl_view_state_set_path_end(TlViewState *self, TlThreadId thread, TlTime time);
bool tl_view_state_is_walking(TlViewState *self);

bool tl_view_state_can_go_back(TlViewState *self);
bool tl_view_state_can_go_forward(TlViewState *self);
void tl_view_state_go_back(TlViewState *self);
void tl_view_state_go_forward(TlViewState *self);
