/* Two walks that lay the same segments for long also carry the same state, with one exception that
 * is looked for: a long wait for a lock, which only one has crossed, and which nearer ones hide. */
#include "core/analysis/path-merge.h"

#define FEWEST_PIECES 4096

TlPathMerge tl_path_merge_new(const TlRun *run, TlTime end) {
  return (TlPathMerge){
      run, tl_cursor_at(tl_run_stream(run, TL_STREAM_PATH, 0), end), {end, end}, 0, FEWEST_PIECES};
}

void tl_path_merge_clear(TlPathMerge *merge) {
  tl_cursor_clear(&merge->own);
}

void tl_path_merge_note(TlPathMerge *merge, TlTime start, const TlSegment *segment) {
  tl_cursor_seek(&merge->own, start);
  const TlSegment *own = tl_cursor_next(&merge->own);
  if (own && own->start <= start && own->end >= merge->agreed.start &&
      tl_segments_are_alike(own, segment)) {
    merge->pieces++;
  } else {
    merge->pieces = 0;
    merge->agreed.end = start;
  }
  merge->agreed.start = start;
}

static bool is_within_a_lock_wait(const TlRun *run, TlRange range) {
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), range.end - 1);
    const TlWait *wait = tl_cursor_next(&waits);
    if (wait && wait->waker && wait->earlier > wait->start - range.start &&
        tl_object_type_is_lock(tl_run_object(run, wait->object)->type))
      return true;
  }
  return false;
}

bool tl_path_merge_try(TlPathMerge *merge, TlStream *path, TlSegment *earliest) {
  if (merge->pieces < merge->pieces_needed)
    return false;
  if (is_within_a_lock_wait(merge->run, merge->agreed)) {
    merge->pieces_needed *= 2;
    return false;
  }
  /* The cursor is just past the segment that earliest is part of. */
  TlCursor *own = &merge->own;
  earliest->start = ((const TlSegment *)tl_cursor_previous(own))->start;
  while (own->place > own->first)
    TL_STREAM_PREPEND(path, TlSegment) = *(const TlSegment *)tl_cursor_previous(own);
  tl_stream_seal(path);
  tl_stream_borrow(path, own->stream, own->chunk);
  return true;
}
