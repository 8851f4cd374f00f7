/* The critical path and the concurrency of written runs. A path is compared as text, one segment a
 * line: its range, thread, category, state and object. */
#include "core/analysis/critical-path.h"
#include "core/analysis/analysis.h"
#include "core/analysis/path-cursor.h"
#include "support/written-run.h"

static void assert_stream(const TlRun *run, const TlStream *path, const char *expected) {
  g_autoptr(GString) text = g_string_new("");
  g_auto(TlCursor) cursor = tl_cursor_at(path, -1);
  for (const TlSegment *segment; (segment = tl_cursor_next(&cursor));)
    g_string_append_printf(text, "%d-%d %s %s %s %s\n", (int)segment->start, (int)segment->end,
                           tl_run_thread(run, segment->thread)->name,
                           tl_term_keyword(TL_TERMS_CATEGORY, segment->category),
                           tl_term_keyword(TL_TERMS_STATE, segment->state),
                           segment->object ? tl_run_object(run, segment->object)->variable : "-");
  g_assert_cmpstr(text->str, ==, expected);
}

static void assert_path(TlRun *run, const char *expected) {
  tl_analysis_complete(run);
  assert_stream(run, tl_run_stream(run, TL_STREAM_PATH, 0), expected);
}

enum {
  A = 1,
  B,
  C,
  D
};

/* Four threads that live from 0 to 100. The path ends on A. */
static TlRun *four_threads(void) {
  TlRun *run = written_run_new(100, 2);
  for (const char *name = "A\0B\0C\0D\0"; *name; name += 2)
    written_thread(run, name, *name == 'A' ? 0 : A, 0, 100);
  return run;
}

static void waits(TlRun *run, TlThreadId thread, TlObjectId object, TlTime start, TlThreadId waker,
                  TlTime signal, TlTime end) {
  written_wait(
      run, thread,
      (TlWait){.start = start, .end = end, .signal = signal, .object = object, .waker = waker});
}

static void holds(TlRun *run, TlThreadId thread, TlObjectId lock, TlThreadId previous,
                  TlTime previous_end, TlTime start, TlTime end) {
  TlHold hold = {.start = start,
                 .end = end,
                 .previous_end = previous_end,
                 .object = lock,
                 .previous = previous};
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_HOLDS, thread), &hold);
}

static void test_sleep_under_lock(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, lock, 30, B, 80, 85);
  waits(run, B, 0, 10, 0, 0, 60);
  assert_path(run, "0-10 B cruise running -\n"
                   "10-30 B blocking blocked -\n"
                   "30-60 B impact blocked lock\n"
                   "60-80 B impact running lock\n"
                   "80-85 A overhead ready lock\n"
                   "85-100 A cruise running -\n");
  g_assert_cmpint(tl_run_object(run, lock)->impact, ==, 50);
  g_assert_cmpint(tl_run_object(run, lock)->wait_time, ==, 55);
}

static void test_a_timer_that_gets_in_the_way(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, lock, 82, B, 84, 85);
  waits(run, B, 0, 10, 0, 0, 80);
  assert_path(run, "0-80 A cruise running -\n"
                   "80-82 B cruise running -\n"
                   "82-84 B impact running lock\n"
                   "84-85 A overhead ready lock\n"
                   "85-100 A cruise running -\n");
}

static void test_a_sleeper_whom_the_other_waited_for(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, 0, 5, 0, 0, 81);
  waits(run, A, lock, 82, B, 84, 85);
  waits(run, B, 0, 10, 0, 0, 80);
  assert_path(run, "0-10 B cruise running -\n"
                   "10-80 B blocking blocked -\n"
                   "80-82 B cruise running -\n"
                   "82-84 B impact running lock\n"
                   "84-85 A overhead ready lock\n"
                   "85-100 A cruise running -\n");
}

static void test_a_launcher_leads_to_its_rank(void) {
  g_autoptr(TlRun) run = written_run_new(100, 2);
  written_thread(run, "A", 0, 0, 100);
  TlThread *rank = tl_run_thread(run, written_thread(run, "B", A, 10, 80));
  rank->process = tl_run_add_process(run, &(TlProcess){.pid = rank->tid, .rank = 0, .end = 80});
  tl_run_process(run, 1)->launcher = true;
  waits(run, A, 0, 20, 0, 0, 90);
  assert_path(run, "0-10 A cruise running -\n"
                   "10-80 B cruise running -\n"
                   "80-90 A blocking blocked -\n"
                   "90-100 A cruise running -\n");
}

static void test_waiting_off_the_path(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId decoy = written_object(run, "decoy", TL_OBJECT_MUTEX);
  waits(run, C, decoy, 5, B, 90, 91);
  waits(run, D, decoy, 5, C, 95, 96);
  assert_path(run, "0-100 A cruise running -\n");
  g_assert_cmpint(tl_run_object(run, decoy)->impact, ==, 0);
}

static void test_barging(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, lock, 20, D, 90, 92);
  holds(run, C, lock, 0, 1, 1, 8);
  holds(run, B, lock, C, 8, 10, 40);
  holds(run, C, lock, B, 40, 41, 70);
  holds(run, D, lock, C, 70, 72, 90);
  assert_path(run, "0-20 B cruise running -\n"
                   "20-40 B impact running lock\n"
                   "40-70 C impact running lock\n"
                   "70-90 D impact running lock\n"
                   "90-92 A overhead ready lock\n"
                   "92-100 A cruise running -\n");

  g_autoptr(TlStream) to_here = tl_stream_new(TL_STREAM_PATH, run->shelf);
  tl_critical_path_walk(run, A, 50, to_here);
  assert_stream(run, to_here,
                "0-20 B cruise running -\n"
                "20-40 B impact running lock\n"
                "40-50 C impact running lock\n");
}

static void test_chain_of_waits(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId outer = written_object(run, "outer", TL_OBJECT_MUTEX);
  TlObjectId inner = written_object(run, "inner", TL_OBJECT_MUTEX);
  waits(run, A, outer, 10, B, 90, 91);
  waits(run, B, inner, 40, C, 70, 72);
  assert_path(run, "0-10 C cruise running -\n"
                   "10-40 C impact running outer\n"
                   "40-70 C impact running inner\n"
                   "70-72 B overhead ready inner\n"
                   "72-90 B impact running outer\n"
                   "90-91 A overhead ready outer\n"
                   "91-100 A cruise running -\n");
}

static void test_only_locks_reach_down_a_chain(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId done = written_object(run, "done", TL_OBJECT_CONDITION);
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, done, 10, B, 90, 91);
  waits(run, B, lock, 40, C, 70, 72);
  assert_path(run, "0-40 C cruise running -\n"
                   "40-70 C impact running lock\n"
                   "70-72 B overhead ready lock\n"
                   "72-90 B impact running done\n"
                   "90-91 A overhead ready done\n"
                   "91-100 A cruise running -\n");
}

static void test_notifier_keeps_the_mutex(void) {
  g_autoptr(TlRun) run = four_threads();
  waits(run, A, written_object(run, "ready", TL_OBJECT_CONDITION), 10, B, 50, 51);
  waits(run, A, written_object(run, "lock", TL_OBJECT_MUTEX), 51, B, 90, 92);
  assert_path(run, "0-10 B cruise running -\n"
                   "10-51 B impact running ready\n"
                   "51-90 B impact running lock\n"
                   "90-92 A overhead ready lock\n"
                   "92-100 A cruise running -\n");
}

static void test_retries_are_one_wait(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId ready = written_object(run, "ready", TL_OBJECT_CONDITION);
  waits(run, A, ready, 10, 0, 0, 40);
  written_wait(run, A, (TlWait){41, 90, 88, .earlier = 31, .object = ready, .waker = B});
  assert_path(run, "0-10 B cruise running -\n"
                   "10-88 B impact running ready\n"
                   "88-90 A overhead ready ready\n"
                   "90-100 A cruise running -\n");
}

static void test_join_is_not_impact(void) {
  g_autoptr(TlRun) run = written_run_new(100, 2);
  written_thread(run, "A", 0, 0, 100);
  written_thread(run, "B", A, 10, 90);
  tl_run_thread(run, B)->start = 15;
  waits(run, A, written_object(run, "end", TL_OBJECT_THREAD), 20, B, 90, 95);
  assert_path(run, "0-10 A cruise running -\n"
                   "10-15 B overhead ready -\n"
                   "15-90 B cruise running -\n"
                   "90-95 A overhead ready end\n"
                   "95-100 A cruise running -\n");
}

static void test_join_under_a_lock(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  waits(run, A, lock, 10, B, 90, 91);
  waits(run, B, written_object(run, "end", TL_OBJECT_THREAD), 5, C, 80, 81);
  assert_path(run, "0-10 C cruise running -\n"
                   "10-80 C impact running lock\n"
                   "80-81 B overhead ready end\n"
                   "81-90 B impact running lock\n"
                   "90-91 A overhead ready lock\n"
                   "91-100 A cruise running -\n");
}

static void test_unobserved_is_not_running(void) {
  g_autoptr(TlRun) run = four_threads();
  written_wait(run, A, (TlWait){.start = 20, .end = 70, .state = TL_STATE_UNKNOWN});
  assert_path(run, "0-20 A cruise running -\n"
                   "20-70 A cruise unknown -\n"
                   "70-100 A cruise running -\n");
}

static void test_ring_of_wakers_ends(void) {
  g_autoptr(TlRun) run = four_threads();
  TlObjectId event = written_object(run, "event", TL_OBJECT_SEMAPHORE);
  waits(run, A, event, 10, B, 50, 100);
  waits(run, B, event, 10, A, 50, 100);
  tl_analysis_complete(run);
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_PATH, 0), -1);
  g_assert_cmpint(((const TlSegment *)tl_cursor_next(&cursor))->start, ==, 0);
}

static const TlWait *wait_at(TlCursor *cursor, TlTime time) {
  for (const TlWait *wait; (wait = tl_cursor_next(cursor));)
    if (wait->start <= time && time < wait->end)
      return wait;
  return NULL;
}

/* What a thread is doing, found the slow way. Unknown outside its life. */
static TlState state_at(const TlRun *run, TlThreadId id, TlTime time) {
  const TlThread *thread = tl_run_thread(run, id);
  if (time < thread->created || time >= thread->end)
    return TL_STATE_UNKNOWN;
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), -1);
  const TlWait *wait = wait_at(&cursor, time);
  if (wait)
    return time < wait->signal ? wait->state : TL_STATE_READY;
  return time < thread->start ? TL_STATE_READY : TL_STATE_RUNNING;
}

static void test_pieces_at_once_match_single_ones(void) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = written_run_random(shelf, 1, 5, 12000);
  const TlStream *path = tl_run_stream(run, TL_STREAM_PATH, 0);
  for (TlTime cut = 0; cut < run->wall / 2; cut += run->wall / 7) {
    TlRange range = {cut, run->wall - cut}, single = {0};
    g_auto(TlPathCursor) fast = tl_path_cursor_over(run, path, range);
    g_auto(TlPathCursor) slow = tl_path_cursor_over(run, path, range);
    TlPiece pieces[TL_PIECES_AT_ONCE];
    for (size_t count; (count = tl_path_cursor_fill(&fast, pieces));) {
      for (const TlPiece *piece = pieces; piece < pieces + count; piece++) {
        g_assert_true(tl_path_cursor_next(&slow, &single));
        g_assert_true(piece->start == single.start && piece->end == single.end);
        g_assert_true(piece->segment->end == slow.segment->end &&
                      piece->step->end == slow.step->end);
      }
    }
    g_assert_cmpint(single.end, ==, range.end);
  }
}

static void check_path(const TlRun *run, const TlStream *path, TlTime end) {
  g_auto(TlPathCursor) cursor = tl_path_cursor_over(run, path, TL_RANGE_ALL);
  TlTime reached = 0;
  for (TlRange piece; tl_path_cursor_next(&cursor, &piece); reached = piece.end) {
    const TlSegment *segment = cursor.segment;
    g_assert_cmpint(piece.start, ==, reached);
    g_assert_cmpint(piece.end, >, piece.start);
    g_assert_cmpint(segment->state, ==, state_at(run, segment->thread, piece.start));
    g_assert_cmpint(segment->state, ==, state_at(run, segment->thread, piece.end - 1));

    uint32_t active = 0;
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
      active += state_at(run, id, piece.start) <= TL_STATE_READY;
    g_assert_cmpuint(cursor.step->threads, ==, active);

    if (segment->category == TL_CATEGORY_IMPACT) {
      g_auto(TlCursor) held_up =
          tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, segment->other), -1);
      const TlWait *wait = wait_at(&held_up, piece.start);
      g_assert_nonnull(wait);
      g_assert_cmpuint(wait->object, ==, segment->object);
    }
  }
  g_assert_cmpint(reached, ==, end);
}

static void test_random_runs(void) {
  for (uint32_t seed = 1; seed <= 40; seed++) {
    g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
    g_autoptr(TlRun) run = written_run_random(shelf, seed, 1 + seed % 9, 300);
    check_path(run, tl_run_stream(run, TL_STREAM_PATH, 0), run->wall);

    TlThreadId thread = 1 + seed % MAX(TL_LAST_ID(run->threads), 1);
    TlTime time = tl_run_thread(run, thread)->end / 2;
    g_autoptr(TlStream) to_here = tl_critical_path_to(run, thread, time, NULL);
    check_path(run, to_here, time);
    g_assert_false(tl_shelf_is_damaged(shelf));
  }
}

/* Returns whether it borrowed. */
static bool check_against_whole_walk(TlRun *run, TlThreadId thread, TlTime time) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlStream) slow = tl_stream_new(TL_STREAM_PATH, shelf);
  tl_critical_path_walk(run, thread, time, slow);
  g_autoptr(TlStream) fast = tl_critical_path_to(run, thread, time, NULL);
  g_assert_cmpuint(tl_stream_length(fast), ==, tl_stream_length(slow));
  g_auto(TlCursor) found = tl_cursor_at(fast, -1);
  g_auto(TlCursor) expected = tl_cursor_at(slow, -1);
  for (const TlSegment *segment; (segment = tl_cursor_next(&expected));)
    g_assert_cmpint(memcmp(tl_cursor_next(&found), segment, offsetof(TlSegment, state) + 1), ==, 0);
  return tl_stream_borrowed_until(fast) > 0;
}

static void test_merging_against_whole_walks(void) {
  unsigned borrowed = 0;
  for (uint32_t seed = 1; seed <= 6; seed++) {
    g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
    g_autoptr(TlRun) run = written_run_random(shelf, seed, 1 + seed, 40000);
    for (TlThreadId thread = 1; thread <= TL_LAST_ID(run->threads); thread++)
      borrowed += check_against_whole_walk(run, thread, run->wall - run->wall / 20 * thread);
  }
  g_assert_cmpuint(borrowed, >, 10);
}

/* Main waits for a lock that A holds throughout. A and B then pass a semaphore to and fro, which
 * hides that. */
static void test_no_merging_under_a_hidden_wait(void) {
  enum {
    TURNS = 20000,
    WALL = 10 * TURNS + 200
  };
  g_autoptr(TlRun) run = written_run_new(WALL, 2);
  TlThreadId first = written_thread(run, "main", 0, 0, WALL);
  TlThreadId pair[] = {written_thread(run, "a", first, 1, WALL),
                       written_thread(run, "b", first, 2, WALL)};
  TlObjectId lock = written_object(run, "lock", TL_OBJECT_MUTEX);
  TlObjectId baton = written_object(run, "baton", TL_OBJECT_SEMAPHORE);
  for (TlTime turn = 0, start = 100; turn < TURNS; turn++, start += 10)
    waits(run, pair[turn % 2], baton, start - 1, pair[1 - turn % 2], start + 8, start + 9);
  waits(run, first, lock, 5, pair[1], WALL - 50, WALL - 49);
  tl_analysis_complete(run);
  g_assert_false(check_against_whole_walk(run, pair[0], WALL - 1000));
}

static void test_classes(void) {
  g_assert_cmpint(tl_concurrency_class(0, 4), ==, TL_CLASS_IDLE);
  g_assert_cmpint(tl_concurrency_class(1, 4), ==, TL_CLASS_SERIAL);
  g_assert_cmpint(tl_concurrency_class(3, 4), ==, TL_CLASS_UNDER_SUBSCRIBED);
  g_assert_cmpint(tl_concurrency_class(4, 4), ==, TL_CLASS_PARALLEL);
  g_assert_cmpint(tl_concurrency_class(5, 4), ==, TL_CLASS_OVER_SUBSCRIBED);
  g_assert_cmpint(tl_concurrency_class(1, 1), ==, TL_CLASS_PARALLEL);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/path/sleep-under-lock", test_sleep_under_lock);
  g_test_add_func("/path/a-timer-that-gets-in-the-way", test_a_timer_that_gets_in_the_way);
  g_test_add_func("/path/a-sleeper-whom-the-other-waited-for",
                  test_a_sleeper_whom_the_other_waited_for);
  g_test_add_func("/path/a-launcher-leads-to-its-rank", test_a_launcher_leads_to_its_rank);
  g_test_add_func("/path/waiting-off-the-path", test_waiting_off_the_path);
  g_test_add_func("/path/barging", test_barging);
  g_test_add_func("/path/chain-of-waits", test_chain_of_waits);
  g_test_add_func("/path/only-locks-reach-down-a-chain", test_only_locks_reach_down_a_chain);
  g_test_add_func("/path/notifier-keeps-the-mutex", test_notifier_keeps_the_mutex);
  g_test_add_func("/path/retries-are-one-wait", test_retries_are_one_wait);
  g_test_add_func("/path/join-is-not-impact", test_join_is_not_impact);
  g_test_add_func("/path/join-under-a-lock", test_join_under_a_lock);
  g_test_add_func("/path/unobserved-is-not-running", test_unobserved_is_not_running);
  g_test_add_func("/path/ring-of-wakers-ends", test_ring_of_wakers_ends);
  g_test_add_func("/path/random-runs", test_random_runs);
  g_test_add_func("/path/merging-against-whole-walks", test_merging_against_whole_walks);
  g_test_add_func("/path/no-merging-under-a-hidden-wait", test_no_merging_under_a_hidden_wait);
  g_test_add_func("/concurrency/classes", test_classes);
  g_test_add_func("/critical-path/pieces-at-once", test_pieces_at_once_match_single_ones);
  return g_test_run();
}
