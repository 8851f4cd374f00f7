/* The present viewpoint is a value: every change makes a new one, and history is a list of old
 * ones. */
#include "gui/view-state.h"

#include "core/analysis/critical-path.h"

#define HISTORY_LIMIT 200

struct _TlViewState {
  GObject parent;
  TlRun *run;
  TlViewpoint now;
  GQueue back, forward; /* TlViewpoint, nearest first */
  unsigned step_source; /* set while further changes belong to the same step */
  GCancellable *walk;
  TlSpanSeries *spans;
  bool spans_wanted;
  TlTime budget;
};

G_DEFINE_FINAL_TYPE(TlViewState, tl_view_state, G_TYPE_OBJECT)

static unsigned changed_signal;

static void emit(TlViewState *self, unsigned changes) {
  if (changes)
    g_signal_emit(self, changed_signal, 0, changes);
}

static TlViewpoint copy_viewpoint(const TlViewpoint *viewpoint) {
  GArray *filters[] = {viewpoint->filters, viewpoint->selection.filters,
                       viewpoint->source_subject.filters};
  for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
    if (filters[i])
      g_array_ref(filters[i]);
  if (viewpoint->path)
    tl_stream_ref(viewpoint->path);
  return *viewpoint;
}

static void clear_viewpoint(TlViewpoint *viewpoint) {
  g_clear_pointer(&viewpoint->filters, g_array_unref);
  g_clear_pointer(&viewpoint->selection.filters, g_array_unref);
  g_clear_pointer(&viewpoint->source_subject.filters, g_array_unref);
  g_clear_pointer(&viewpoint->path, tl_stream_unref);
}

static void free_viewpoint(void *viewpoint) {
  clear_viewpoint(viewpoint);
  g_free(viewpoint);
}

static bool same_range(TlRange one, TlRange other) {
  return one.start == other.start && one.end == other.end;
}

static unsigned compare_viewpoints(const TlViewpoint *a, const TlViewpoint *b) {
  bool same_grouping = a->grouping.primary == b->grouping.primary &&
                       a->grouping.secondary == b->grouping.secondary &&
                       a->grouping.scope == b->grouping.scope;
  bool same_source = a->source_view == b->source_view &&
                     tl_selection_equal(&a->source_subject, &b->source_subject);
  return (a->page == b->page ? 0U : TL_CHANGED_PAGE) | (a->path == b->path ? 0U : TL_CHANGED_PATH) |
         (a->cpus == b->cpus ? 0U : TL_CHANGED_CPUS) |
         (same_range(a->visible, b->visible) ? 0U : TL_CHANGED_VISIBLE) |
         (same_range(a->range, b->range) ? 0U : TL_CHANGED_RANGE) |
         (tl_selection_equal(&a->selection, &b->selection) ? 0U : TL_CHANGED_SELECTION) |
         (a->filters == b->filters ? 0U : TL_CHANGED_FILTERS) |
         (same_grouping ? 0U : TL_CHANGED_GROUPING) | (same_source ? 0U : TL_CHANGED_SOURCE);
}

/* next only borrows its references. */
static void move_to(TlViewState *self, const TlViewpoint *next, unsigned changes) {
  TlViewpoint old = self->now;
  self->now = copy_viewpoint(next);
  emit(self, changes | compare_viewpoints(&old, &self->now));
  clear_viewpoint(&old);
}

static void push_viewpoint(TlViewState *self, GQueue *history) {
  TlViewpoint copy = copy_viewpoint(&self->now);
  g_queue_push_head(history, g_memdup2(&copy, sizeof copy));
  if (history->length > HISTORY_LIMIT)
    free_viewpoint(g_queue_pop_tail(history));
}

static gboolean end_step(void *data) {
  TL_VIEW_STATE(data)->step_source = 0;
  return G_SOURCE_REMOVE;
}

void tl_view_state_remember(TlViewState *self) {
  if (self->step_source)
    return;
  self->step_source = g_idle_add_full(G_PRIORITY_HIGH, end_step, self, NULL);
  if (!self->back.length || compare_viewpoints(g_queue_peek_head(&self->back), &self->now))
    push_viewpoint(self, &self->back);
  g_queue_clear_full(&self->forward, free_viewpoint);
  emit(self, TL_CHANGED_HISTORY);
}

static void step_to(TlViewState *self, const TlViewpoint *next, unsigned changes) {
  if (compare_viewpoints(&self->now, next))
    tl_view_state_remember(self);
  move_to(self, next, changes);
}

static void cancel_walk(TlViewState *self) {
  if (!self->walk)
    return;
  g_cancellable_cancel(self->walk);
  g_clear_object(&self->walk);
  emit(self, TL_CHANGED_WALKING);
}

static void travel(TlViewState *self, GQueue *from, GQueue *to) {
  TlViewpoint *next = g_queue_pop_head(from);
  if (!next)
    return;
  cancel_walk(self);
  g_clear_handle_id(&self->step_source, g_source_remove);
  push_viewpoint(self, to);
  move_to(self, next, TL_CHANGED_HISTORY);
  free_viewpoint(next);
}

bool tl_view_state_can_go_back(TlViewState *self) {
  return self->back.length > 0;
}

bool tl_view_state_can_go_forward(TlViewState *self) {
  return self->forward.length > 0;
}

void tl_view_state_go_back(TlViewState *self) {
  travel(self, &self->back, &self->forward);
}

void tl_view_state_go_forward(TlViewState *self) {
  travel(self, &self->forward, &self->back);
}

void tl_view_state_set_visible(TlViewState *self, TlRange visible) {
  TlViewpoint next = self->now;
  next.visible = (TlRange){visible.start, MAX(visible.end, visible.start + 1)};
  move_to(self, &next, 0);
}

void tl_view_state_set_range(TlViewState *self, TlRange range) {
  TlViewpoint next = self->now;
  next.range = range.start < range.end ? range : TL_RANGE_ALL;
  move_to(self, &next, 0);
}

bool tl_view_state_has_range(TlViewState *self) {
  return !same_range(self->now.range, TL_RANGE_ALL);
}

void tl_view_state_select(TlViewState *self, const TlSelection *selection) {
  TlViewpoint next = self->now;
  next.selection = selection ? *selection : (TlSelection){0};
  move_to(self, &next, 0);
}

void tl_view_state_set_page(TlViewState *self, TlPage page) {
  TlViewpoint next = self->now;
  next.page = page;
  step_to(self, &next, 0);
}

void tl_view_state_set_filters(TlViewState *self, GArray *filters) {
  TlViewpoint next = self->now;
  g_autoptr(GArray) none = g_array_new(false, false, sizeof(TlFilter));
  if (filters || next.filters->len)
    next.filters = filters ? filters : none;
  step_to(self, &next, 0);
}

void tl_view_state_set_grouping(TlViewState *self, TlViewGrouping grouping) {
  TlViewpoint next = self->now;
  next.grouping = grouping;
  step_to(self, &next, 0);
}

void tl_view_state_set_cpus(TlViewState *self, uint32_t cpus) {
  TlViewpoint next = self->now;
  next.cpus = cpus;
  step_to(self, &next, 0);
}

void tl_view_state_show_in_timeline(TlViewState *self, const TlSelection *selection) {
  TlViewpoint next = self->now;
  next.page = TL_PAGE_TIMELINE;
  next.selection = *selection;
  TlRange shown = selection->place.range;
  TlTime margin = shown.end - shown.start;
  if (margin > 0 && shown.start < self->run->wall)
    next.visible =
        (TlRange){MAX(0, shown.start - margin), MIN(self->run->wall, shown.end + margin)};
  step_to(self, &next, TL_CHANGED_REVEAL);
}

void tl_view_state_show_source(TlViewState *self, const TlSelection *selection, TlSourceView view) {
  if (tl_selection_why_not(selection, self->run, view))
    return;
  tl_view_state_select(self, selection);
  TlViewpoint next = self->now;
  next.page = TL_PAGE_SOURCE;
  next.source_view = view;
  next.source_subject = next.selection;
  step_to(self, &next, 0);
}

bool tl_view_state_open_source(TlViewState *self, const TlSelection *selection) {
  static const TlSourceView views[] = {TL_SOURCE_TRANSITION, TL_SOURCE_LOCATION,
                                       TL_SOURCE_CREATION};
  for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
    if (!tl_selection_why_not(selection, self->run, views[i])) {
      tl_view_state_show_source(self, selection, views[i]);
      return true;
    }
  return false;
}

void tl_view_state_reload_sources(TlViewState *self) {
  emit(self, TL_CHANGED_SOURCE_FILES);
}

static void use_own_path(TlViewpoint *viewpoint, TlRun *run) {
  viewpoint->path = (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0);
  viewpoint->path_thread = 0;
  viewpoint->path_end = run->wall;
}

typedef struct {
  TlThreadId thread;
  TlTime time;
} Walk;

static void walk_in_thread(GTask *task, void *object, void *data, GCancellable *cancellable) {
  const Walk *walk = data;
  TlStream *path =
      tl_critical_path_to(TL_VIEW_STATE(object)->run, walk->thread, walk->time, cancellable);
  g_task_return_pointer(task, path, (GDestroyNotify)tl_stream_unref);
}

static void on_walked(GObject *object, GAsyncResult *result, void *data) {
  TlViewState *self = TL_VIEW_STATE(object);
  g_autoptr(TlStream) path = g_task_propagate_pointer(G_TASK(result), NULL);
  if (!path)
    return;
  const Walk *walk = g_task_get_task_data(G_TASK(result));
  g_clear_object(&self->walk);
  TlViewpoint next = self->now;
  next.path = path;
  next.path_thread = walk->thread;
  next.path_end = walk->time;
  step_to(self, &next, TL_CHANGED_WALKING);
}

void tl_view_state_set_path_end(TlViewState *self, TlThreadId thread, TlTime time) {
  cancel_walk(self);
  if (!thread) {
    TlViewpoint next = self->now;
    use_own_path(&next, self->run);
    step_to(self, &next, 0);
    return;
  }
  self->walk = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(self, self->walk, on_walked, NULL);
  g_task_set_task_data(task, g_memdup2(&(Walk){thread, time}, sizeof(Walk)), g_free);
  g_task_run_in_thread(task, walk_in_thread);
  emit(self, TL_CHANGED_WALKING);
}

bool tl_view_state_is_walking(TlViewState *self) {
  return self->walk != NULL;
}

TlRun *tl_view_state_run(TlViewState *self) {
  return self->run;
}

const TlViewpoint *tl_view_state_now(TlViewState *self) {
  return &self->now;
}

TlProfileQuery tl_view_state_query(TlViewState *self) {
  const TlViewpoint *now = &self->now;
  return (TlProfileQuery){
      now->grouping.scope, now->grouping.primary, now->grouping.secondary, now->range, now->cpus,
      now->path,           now->filters};
}

static void make_spans(GTask *task, void *object, void *data, GCancellable *cancellable) {
  const TlRun *run = TL_VIEW_STATE(object)->run;
  g_task_return_pointer(task, tl_spans_matter(run) ? tl_span_series_new(run) : NULL, NULL);
}

static void on_spans_made(GObject *object, GAsyncResult *result, void *data) {
  enum {
    MEDIANS_IN_A_BUDGET = 3
  };
  TlViewState *self = TL_VIEW_STATE(object);
  self->spans = g_task_propagate_pointer(G_TASK(result), NULL);
  if (self->spans && self->spans->kinds->len)
    self->budget = MEDIANS_IN_A_BUDGET * g_array_index(self->spans->kinds, TlSpanKind, 0).median;
  emit(self, self->spans ? TL_CHANGED_SPANS : 0);
}

const TlSpanSeries *tl_view_state_spans(TlViewState *self) {
  if (!self->spans_wanted) {
    self->spans_wanted = true;
    g_autoptr(GTask) task = g_task_new(self, NULL, on_spans_made, NULL);
    g_task_run_in_thread(task, make_spans);
  }
  return self->spans;
}

TlTime tl_view_state_budget(TlViewState *self) {
  return self->budget;
}

void tl_view_state_set_budget(TlViewState *self, TlTime budget) {
  self->budget = budget;
  emit(self, TL_CHANGED_BUDGET);
}

void tl_view_state_show_span(TlViewState *self, TlPlace span) {
  if (!span.thread)
    return;
  tl_view_state_show_in_timeline(self, &(TlSelection){TL_SELECTED_BAR, span.thread, .place = span});
  tl_view_state_set_range(self, span.range);
  tl_view_state_set_path_end(self, span.thread, span.range.end);
}

static void finalize(GObject *object) {
  TlViewState *self = TL_VIEW_STATE(object);
  g_clear_pointer(&self->spans, tl_span_series_free);
  g_clear_handle_id(&self->step_source, g_source_remove);
  g_queue_clear_full(&self->back, free_viewpoint);
  g_queue_clear_full(&self->forward, free_viewpoint);
  clear_viewpoint(&self->now);
  tl_run_unref(self->run);
  G_OBJECT_CLASS(tl_view_state_parent_class)->finalize(object);
}

static void tl_view_state_class_init(TlViewStateClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  changed_signal = g_signal_new("changed", TL_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tl_view_state_init(TlViewState *self) {}

TlViewState *tl_view_state_new(TlRun *run) {
  TlViewState *self = g_object_new(TL_TYPE_VIEW_STATE, NULL);
  self->run = tl_run_ref(run);
  g_autoptr(GArray) filters = g_array_new(false, false, sizeof(TlFilter));
  TlViewpoint first = {.filters = filters,
                       .visible = {0, MAX(run->wall, 1)},
                       .range = TL_RANGE_ALL,
                       .grouping = {TL_GROUP_OBJECT, TL_GROUP_NONE}};
  use_own_path(&first, run);
  self->now = copy_viewpoint(&first);
  return self;
}
