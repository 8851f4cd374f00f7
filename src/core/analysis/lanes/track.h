/* What one lane holds at every instant, indexed so that drawing costs pixels, not events.
 *
 * A track is a row of stretches that starts at time 0. Every few dozen stretches it notes the
 * running total of each channel, so the exact mix between any two notes is one subtraction, and a
 * single nanosecond of a rare channel is never rounded away. A NULL track is an empty one.
 */
#pragma once

#include "core/analysis/lanes/spill.h"
#include "core/model/units.h"

/* What channels mean is up to the track's maker, except that this one is nothing at all. */
#define TL_CHANNEL_NONE 0
#define TL_N_CHANNELS 7
#define TL_CHANNEL_MIXED TL_N_CHANNELS

typedef struct {
  TlTime start;
  TlTime end;
  uint32_t value;
  uint32_t other;
  uint8_t channel;
} TlStretch;

typedef struct {
  TlTime time[TL_N_CHANNELS];
  uint64_t area; /* the sum of value times length */
} TlMix;

/* One stretch, or several that are too short to tell apart: then the channel is TL_CHANNEL_MIXED.
 * Either way mix is exact from start to end. */
typedef struct {
  TlStretch stretch;
  TlMix mix;
} TlSpan;

typedef struct TlTrack TlTrack;

/* Totals are noted after every `stride` stretches: more takes less memory, and is a little slower
 * to draw. */
TlTrack *tl_track_new(TlSpill *spill, uint32_t stride);
void tl_track_free(TlTrack *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTrack, tl_track_free)

/* Adds a stretch from the end of the last one; one that would end sooner has no length. */
void tl_track_add(TlTrack *track, TlTime end, uint8_t channel, uint32_t value, uint32_t other);
/* Adds the part of stretch that lies after the track's end, behind a gap if need be. */
void tl_track_place(TlTrack *track, const TlStretch *stretch);
/* Adds the mix from the track's end up to end, in place of stretches. A track that is made this way
 * has none to read or find, and is sampled in mixed spans that are at least as long as these. */
void tl_track_add_mix(TlTrack *track, TlTime end, const TlMix *mix, uint32_t highest);
/* From here on the track is only read, from any thread. */
void tl_track_seal(TlTrack *track);

TlTime tl_track_end(const TlTrack *track);
/* The time in all channels but TL_CHANNEL_NONE. */
TlTime tl_track_busy_time(const TlTrack *track);
uint32_t tl_track_highest_value(const TlTrack *track);

typedef struct {
  const TlTrack *track;
  const uint8_t *bytes;
  uint32_t note;
  uint32_t left; /* stretches until the next note */
  TlStretch stretch;
} TlTrackReader;

/* Stands before the first stretch that ends after time; at -1, before all. O(log n). */
TlTrackReader tl_track_read_from(const TlTrack *track, TlTime time);
/* The stretch lasts until the next call. NULL at the end. */
const TlStretch *tl_track_read(TlTrackReader *reader);

/* The stretch that holds time; beyond the track's end, a blank one. O(log n), as are the next two.
 */
TlStretch tl_track_at(const TlTrack *track, TlTime time);
TlMix tl_track_mix(const TlTrack *track, TlRange range);
/* The stretch of channel that holds time, or else the nearest before or after it. */
bool tl_track_find(const TlTrack *track, TlTime time, uint8_t channel, bool forwards,
                   TlStretch *found);

/* Calls back with spans, in order and without gaps, that cover as much of range as the track does
 * and may stick out of it. Spans are at most 4 grains long unless they are one stretch, and a
 * stretch of 2 grains or more is a span of its own. O(grains in range x log n). */
typedef void (*TlSpanFunc)(const TlSpan *span, void *data);
void tl_track_sample(const TlTrack *track, TlRange range, TlTime grain, TlSpanFunc func,
                     void *data);
