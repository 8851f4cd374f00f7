/* Counts stays that overlap, such as the waits on one object, into a track. */
#pragma once

#include "core/analysis/lanes/track.h"

/* The channel of a stretch with anyone present. Its value is how many, and its other is the one
 * who has been there longest. */
#define TL_CHANNEL_PRESENT 1

typedef struct TlCrowd TlCrowd;

TlCrowd *tl_crowd_new(TlTrack *track);
/* Stays must come in order of start. O(log present). */
void tl_crowd_add(TlCrowd *crowd, TlRange stay, uint32_t who);
/* Adds the rest to the track, and frees crowd. */
void tl_crowd_finish(TlCrowd *crowd);
