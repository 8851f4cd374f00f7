/* A path's segments, cut wherever the concurrency changes and at the edges of a range. */
#pragma once

#include "core/model/run.h"

typedef struct {
  TlCursor segments, steps;
  const TlSegment *segment;
  const TlStep *step;
  TlRange left;
} TlPathCursor;

TlPathCursor tl_path_cursor_over(const TlRun *run, const TlStream *path, TlRange range);
void tl_path_cursor_clear(TlPathCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPathCursor, tl_path_cursor_clear)

/* Sets piece to the next stretch, during which cursor->segment and cursor->step hold. */
bool tl_path_cursor_next(TlPathCursor *cursor, TlRange *piece);

typedef struct {
  TlTime start, end;
  const TlSegment *segment;
  const TlStep *step;
} TlPiece;

#define TL_PIECES_AT_ONCE 128

/* The same for several at once, which last until the next move. Returns how many; 0 at the end. */
size_t tl_path_cursor_fill(TlPathCursor *cursor, TlPiece pieces[TL_PIECES_AT_ONCE]);
