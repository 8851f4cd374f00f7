/* A large run keeps the mix of its lanes in a few thousand slices of equal length, so that its
 * timeline has a picture to show before every event is indexed. Channels and values are those of
 * layer.h. A lane has no slice where it has nothing. */
#pragma once

#include "core/analysis/path-cursor.h"

#define TL_MOST_SLICES 2048

typedef struct TlSlices TlSlices;

/* NULL for a run that is quick to index, or has too few waits in each thread for a picture. */
TlSlices *tl_slices_new(TlRun *run);
/* Each thread's waits must come in order, as must the path's pieces. */
void tl_slices_add_wait(TlSlices *slices, TlThreadId thread, const TlWait *wait);
void tl_slices_add_pieces(TlSlices *slices, const TlPiece *pieces, size_t count);
/* Writes the rest to the run's streams, and frees slices. */
void tl_slices_finish(TlSlices *slices);
