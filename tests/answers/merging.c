/* Merging written ranks whose clocks disagree. */
#include "core/analysis/analysis.h"
#include "core/analysis/merge.h"
#include "support/written-run.h"

#define RANKS 256
#define ROUNDS 200
#define PERIOD (10 * TL_MILLISECOND)

static int32_t late_rank(TlTime round) {
  return (int32_t)(round * 7 % RANKS);
}

static TlRun *written_rank(int32_t rank) {
  TlTime ahead = (TlTime)(rank * 37 % 101) * TL_SECOND;
  TlRun *run = written_run_new(ahead + (ROUNDS + 1) * PERIOD, 1);
  tl_run_process(run, 1)->rank = rank;
  run->ranks = RANKS + 1;
  TlThreadId thread = written_thread(run, NULL, 0, ahead, run->wall);
  TlStackId stack = written_stack(run, "MPI_Barrier", 7);
  TlObjectId barrier =
      tl_run_add_object(run, &(TlObject){TL_OBJECT_COLLECTIVE, 1, .created_stack = stack});
  for (TlTime round = 0; round < ROUNDS; round++) {
    TlTime start =
        ahead + round * PERIOD + (rank == late_rank(round) ? 9 : 1) * TL_MILLISECOND + rank;
    TlTime end = ahead + round * PERIOD + 9 * TL_MILLISECOND + 2000 + (rank + round) % 5 * 100;
    tl_stream_append(tl_run_open_stream(run, TL_STREAM_MARKS, thread),
                     &(TlMark){start, 1, barrier, stack, TL_MARK_MEET});
    tl_stream_append(tl_run_open_stream(run, TL_STREAM_WAITS, thread),
                     &(TlWait){start, end, end, 0, barrier, stack, .state = TL_STATE_SPINNING});
  }
  tl_run_seal(run);
  return run;
}

static void test_many_ranks(void) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) whole = tl_run_new(shelf);
  g_autoptr(TlMerge) merge = tl_merge_new(whole);
  for (int32_t turn = 0; turn < 2 * RANKS; turn++) {
    g_autoptr(TlRun) run = written_rank(turn % RANKS);
    (turn < RANKS ? tl_merge_align : tl_merge_add)(merge, run);
  }
  tl_merge_finish(merge);

  g_assert_cmpuint(TL_LAST_ID(whole->objects), ==, 1);
  g_assert_cmpuint(tl_run_object(whole, 1)->waits, ==, (uint64_t)(RANKS - 1) * ROUNDS);
  TlTime zero = tl_run_thread(whole, 1)->start;
  for (TlThreadId id = 1; id <= RANKS; id++) {
    g_assert_cmpint(ABS(tl_run_thread(whole, id)->start - zero), <, TL_MICROSECOND);
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(whole, TL_STREAM_WAITS, id), -1);
    for (const TlWait *wait; (wait = tl_cursor_next(&waits));) {
      g_assert_cmpint((int32_t)wait->waker - 1, ==, late_rank((wait->start - zero) / PERIOD));
      g_assert_cmpint(wait->signal, <, wait->end);
    }
  }
  g_assert_nonnull(
      strstr(g_array_index(whole->diagnostics, TlDiagnostic, 0).text, "missing: 256."));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/merge/many-ranks", test_many_ranks);
  return g_test_run();
}
