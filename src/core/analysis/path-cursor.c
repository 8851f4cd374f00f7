#include "core/analysis/path-cursor.h"

TlPathCursor tl_path_cursor_over(const TlRun *run, const TlStream *path, TlRange range) {
  return (TlPathCursor){
      .segments = tl_cursor_at(path, range.start),
      .steps = tl_cursor_at(tl_run_stream(run, TL_STREAM_STEPS, 0), range.start),
      .left = range,
  };
}

void tl_path_cursor_clear(TlPathCursor *cursor) {
  tl_cursor_clear(&cursor->segments);
  tl_cursor_clear(&cursor->steps);
}

bool tl_path_cursor_next(TlPathCursor *cursor, TlRange *piece) {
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

size_t tl_path_cursor_fill(TlPathCursor *cursor, TlPiece pieces[TL_PIECES_AT_ONCE]) {
  TlRange first;
  if (!tl_path_cursor_next(cursor, &first))
    return 0;
  /* The rest are those that follow without a gap, and without another chunk. */
  TlPiece piece = pieces[0] = (TlPiece){first.start, first.end, cursor->segment, cursor->step};
  const void *no_segment = cursor->segments.last, *no_step = cursor->steps.last;
  TlTime limit = cursor->left.end;
  size_t count = 1;
  for (; count < TL_PIECES_AT_ONCE; count++) {
    const TlSegment *segment = piece.segment + (piece.segment->end == piece.end);
    const TlStep *step = piece.step + (piece.step->end == piece.end);
    if (segment == no_segment || step == no_step)
      break;
    TlTime end = MIN(limit, MIN(segment->end, step->end));
    if (end <= piece.end || MAX(segment->start, step->start) > piece.end)
      break;
    pieces[count] = piece = (TlPiece){piece.end, end, segment, step};
  }
  cursor->left.start = piece.end;
  cursor->segments.place = (const char *)((cursor->segment = piece.segment) + 1);
  cursor->steps.place = (const char *)((cursor->step = piece.step) + 1);
  return count;
}
