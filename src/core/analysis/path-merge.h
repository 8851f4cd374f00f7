/* Tells when a walk to some other end has run into the run's own critical path, whose rest it can
 * then borrow instead of walking it again. */
#pragma once

#include "core/model/run.h"

static inline bool tl_segments_are_alike(const TlSegment *a, const TlSegment *b) {
  return a->category == b->category && a->thread == b->thread && a->state == b->state &&
         a->object == b->object && a->stack == b->stack && a->other == b->other &&
         a->other_stack == b->other_stack && a->blocked_stack == b->blocked_stack;
}

typedef struct {
  const TlRun *run;
  TlCursor own;
  TlRange agreed; /* from where the walk stands to where the two last differed */
  uint64_t pieces, pieces_needed;
} TlPathMerge;

TlPathMerge tl_path_merge_new(const TlRun *run, TlTime end);
void tl_path_merge_clear(TlPathMerge *merge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPathMerge, tl_path_merge_clear)

/* Notes that the walk has gone back to start, laying this. */
void tl_path_merge_note(TlPathMerge *merge, TlTime start, const TlSegment *segment);
/* If the two have met, completes and seals path, of which earliest is the first segment so far. */
bool tl_path_merge_try(TlPathMerge *merge, TlStream *path, TlSegment *earliest);
