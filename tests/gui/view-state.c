/* Back and Forward, Critical Path To Here, and where a selection can lead. */
#include "gui/view-state.h"
#include "support/written-run.h"

static TlViewState *new_state(void) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = written_run_random(shelf, 1, 4, 2000);
  return tl_view_state_new(run);
}

static void idle(void) {
  while (g_main_context_iteration(NULL, false))
    continue;
}

static void collect(TlViewState *state, unsigned changes, unsigned *all) {
  *all |= changes;
}

static void test_back_restores_a_whole_step(void) {
  g_autoptr(TlViewState) state = new_state();
  const TlViewpoint *now = tl_view_state_now(state);
  g_assert_false(tl_view_state_can_go_back(state));
  g_autoptr(GArray) filters = g_array_new(false, false, sizeof(TlFilter));
  tl_filters_add(filters, &(TlFilter){TL_GROUP_OBJECT, 1});
  tl_view_state_set_page(state, TL_PAGE_PROFILE);
  tl_view_state_set_filters(state, filters);
  idle();
  tl_view_state_remember(state);
  tl_view_state_set_visible(state, (TlRange){5, 10});
  idle();

  tl_view_state_go_back(state);
  g_assert_cmpint(now->visible.start, ==, 0);
  g_assert_cmpuint(now->filters->len, ==, 1);
  unsigned changes = 0;
  g_signal_connect(state, "changed", G_CALLBACK(collect), &changes);
  tl_view_state_go_back(state);
  g_assert_cmphex(changes, ==, TL_CHANGED_PAGE | TL_CHANGED_FILTERS | TL_CHANGED_HISTORY);
  g_assert_cmpint(now->page, ==, TL_PAGE_SUMMARY);
  g_assert_false(tl_view_state_can_go_back(state));

  tl_view_state_go_forward(state);
  g_assert_true(now->filters == filters);
  tl_view_state_set_page(state, TL_PAGE_TIMELINE);
  g_assert_false(tl_view_state_can_go_forward(state));
}

static void test_no_change_is_silent(void) {
  g_autoptr(TlViewState) state = new_state();
  unsigned changes = 0;
  g_signal_connect(state, "changed", G_CALLBACK(collect), &changes);
  tl_view_state_set_page(state, TL_PAGE_SUMMARY);
  tl_view_state_set_filters(state, NULL);
  tl_view_state_set_range(state, (TlRange){7, 7});
  tl_view_state_select(state, NULL);
  tl_view_state_set_path_end(state, 0, 0);
  g_assert_cmphex(changes, ==, 0);
}

static void test_path_to_here(void) {
  g_autoptr(TlViewState) state = new_state();
  const TlViewpoint *now = tl_view_state_now(state);
  const TlStream *own = now->path;
  TlTime middle = tl_view_state_run(state)->wall / 2;
  tl_view_state_set_path_end(state, 3, middle / 2);
  tl_view_state_set_path_end(state, 2, middle);
  while (tl_view_state_is_walking(state))
    g_main_context_iteration(NULL, true);
  g_auto(TlCursor) cursor = tl_cursor_at(now->path, TL_TIME_MAX);
  g_assert_cmpint(((const TlSegment *)tl_cursor_previous(&cursor))->end, ==, middle);
  g_assert_cmpuint(now->path_thread, ==, 2);
  tl_view_state_go_back(state);
  g_assert_true(now->path == own);
  g_assert_false(tl_view_state_can_go_back(state));
}

static void test_sleep_has_no_transition(void) {
  g_autoptr(TlViewState) state = new_state();
  const TlViewpoint *now = tl_view_state_now(state);
  TlSelection sleep = tl_selection_of_wait(1, &(TlWait){100, 200, 200, .stack = 1});
  g_assert_nonnull(tl_selection_why_not(&sleep, tl_view_state_run(state), TL_SOURCE_TRANSITION));
  tl_view_state_show_source(state, &sleep, TL_SOURCE_TRANSITION);
  g_assert_cmpint(now->page, ==, TL_PAGE_SUMMARY);
  g_assert_true(tl_view_state_open_source(state, &sleep));
  g_assert_cmpint(now->source_view, ==, TL_SOURCE_LOCATION);
  tl_view_state_show_in_timeline(state, &sleep);
  g_assert_cmpint(now->visible.end, ==, 300);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/view-state/back-restores-a-whole-step", test_back_restores_a_whole_step);
  g_test_add_func("/view-state/no-change-is-silent", test_no_change_is_silent);
  g_test_add_func("/view-state/path-to-here", test_path_to_here);
  g_test_add_func("/view-state/sleep-has-no-transition", test_sleep_has_no_transition);
  return g_test_run();
}
