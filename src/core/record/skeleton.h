/* Chooses, of the events before a flight recorder's window, those that the window still needs: who
 * lives and where they were made, modules, stacks, names, and waits that have not ended. What it
 * keeps grows with what is alive, not with the length of the run. */
#pragma once

#include "collector/raw-format.h"

#include <glib.h>

typedef struct TlSkeleton TlSkeleton;

TlSkeleton *tl_skeleton_new(void);
void tl_skeleton_free(TlSkeleton *skeleton);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSkeleton, tl_skeleton_free)

/* Give it one stream after another, each in order. Events must outlive it. */
void tl_skeleton_add(TlSkeleton *skeleton, const TlRawEvent *event);
void tl_skeleton_end_stream(TlSkeleton *skeleton);
/* For each stream, in that order, a GPtrArray of the events to keep. */
GPtrArray *tl_skeleton_choose(TlSkeleton *skeleton);
