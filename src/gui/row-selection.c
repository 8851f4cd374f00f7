/* Translates rows into selections and filters. */
#include "gui/row-selection.h"

#include "core/analysis/profile/group-name.h"

static GArray *filters_of(const TlProfile *profile, const TlProfileRow *row) {
  GArray *filters = g_array_copy(profile->query->filters);
  tl_profile_row_narrow(row, filters);
  return filters;
}

const TlSelection *tl_row_select(TlViewState *state, const TlProfile *profile,
                                 const TlProfileRow *row) {
  g_autoptr(GArray) filters = filters_of(profile, row);
  /* Under a thread an object's row means the object, and under an object a thread's the thread. */
  const TlProfileRow *subject = row;
  while (subject->parent && subject->grouping != TL_GROUP_THREAD &&
         subject->grouping != TL_GROUP_OBJECT)
    subject = subject->parent;
  TlSelection selection = {
      .kind = TL_SELECTED_BAR,
      .thread = tl_group_thread(subject->grouping, subject->key),
      .object = tl_group_object(subject->grouping, subject->key),
      .stack = row->stack,
      .place = row->longest_stretch.thread ? row->longest_stretch : row->waits.longest,
      .filters = filters,
      .has_transitions = tl_profile_row_category(row, TL_CATEGORY_IMPACT) ||
                         tl_profile_row_category(row, TL_CATEGORY_OVERHEAD),
  };
  tl_view_state_select(state, &selection);
  return &tl_view_state_now(state)->selection;
}

void tl_row_drill_down(TlViewState *state, const TlProfile *profile, const TlProfileRow *row,
                       TlGrouping primary) {
  g_autoptr(GArray) filters = filters_of(profile, row);
  tl_view_state_set_filters(state, filters);
  tl_view_state_set_grouping(state,
                             (TlViewGrouping){primary, TL_GROUP_NONE, profile->query->scope});
  tl_view_state_set_page(state, TL_PAGE_PROFILE);
}

void tl_row_show_longest_wait(TlViewState *state, const TlProfileRow *row) {
  TlPlace place = row->waits.longest;
  const TlStream *waits = tl_run_stream(tl_view_state_run(state), TL_STREAM_WAITS, place.thread);
  g_auto(TlCursor) cursor = tl_cursor_at(waits, place.range.start);
  const TlWait *wait = tl_cursor_next(&cursor);
  if (wait) {
    TlSelection selection = tl_selection_of_wait(place.thread, wait);
    tl_view_state_show_in_timeline(state, &selection);
  }
}
