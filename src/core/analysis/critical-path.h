/* The critical path, as docs/terms.md defines it. */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

/* Among a thread's holds, that of lock which covers the instant released, if it is known. */
const TlHold *tl_critical_path_find_hold(TlCursor *cursor, TlObjectId lock, TlTime released);

/* Whether the thread that joined this one at joined also ended its wait, by a means that has no
 * waker: a helper is cancelled or sent a signal, and joined at once. */
bool tl_critical_path_is_dismissal(const TlRun *run, const TlWait *wait, TlTime joined);

/* Walks back from thread at time to the start of the run, prepends the segments to path (a stream
 * of TL_STREAM_PATH) and seals it. They tile 0 to time exactly. Returns false if cancelled.
 * O(waits on the path), in memory that grows only with the number of threads. */
bool tl_critical_path_walk(const TlRun *run, TlThreadId thread, TlTime time, TlStream *path,
                           GCancellable *cancellable);

/* A path's segments, cut wherever the concurrency changes and at the edges of a range. */
typedef struct {
  TlCursor segments, steps;
  const TlSegment *segment;
  const TlStep *step;
  TlRange left;
} TlPathCursor;

TlPathCursor tl_path_cursor_over(const TlRun *run, const TlStream *path, TlRange range);
/* Sets piece to the next stretch, during which cursor->segment and cursor->step hold. */
static inline bool tl_path_cursor_next(TlPathCursor *cursor, TlRange *piece) {
  TlRange *left = &cursor->left;
  while (left->start < left->end) {
    if (!cursor->segment || cursor->segment->end <= left->start) {
      if (!(cursor->segment = tl_cursor_next(&cursor->segments)))
        return false;
      left->start = MAX(left->start, cursor->segment->start);
    } else if (!cursor->step || cursor->step->end <= left->start) {
      if (!(cursor->step = tl_cursor_next(&cursor->steps)))
        return false;
      left->start = MAX(left->start, cursor->step->start);
    } else {
      *piece = (TlRange){left->start, MIN(left->end, MIN(cursor->segment->end, cursor->step->end))};
      left->start = piece->end;
      return true;
    }
  }
  return false;
}

void tl_path_cursor_clear(TlPathCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPathCursor, tl_path_cursor_clear)
