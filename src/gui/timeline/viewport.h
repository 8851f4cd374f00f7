/* The arithmetic of looking at a range of a run. Times stay whole nanoseconds, and only offsets
 * within the range become doubles, so an hour into a run is as exact as its start. */
#pragma once

#include "core/model/units.h"

/* Zooming in stops at this length. */
#define TL_VIEWPORT_SHORTEST 16

static inline TlTime tl_viewport_length(TlRange visible) {
  return visible.end - visible.start;
}

/* A place is 0 at the left edge and 1 at the right. */
static inline double tl_viewport_place_of(TlRange visible, TlTime time) {
  return (double)(time - visible.start) / (double)tl_viewport_length(visible);
}
/* The nanosecond that holds place. */
TlTime tl_viewport_time_at(TlRange visible, double place);

/* Each of these gives a range within a run of length wall. */

TlRange tl_viewport_clamp(TlRange visible, TlTime wall);
/* Magnifies by factor, and keeps the time at place there. */
TlRange tl_viewport_zoom(TlRange visible, double place, double factor, TlTime wall);
/* Moves later by a number of its own lengths. */
TlRange tl_viewport_pan(TlRange visible, double lengths, TlTime wall);
/* Shows subject with a margin. */
TlRange tl_viewport_fit(TlRange subject, TlTime wall);
/* Moves, and zooms in, only if that is needed to make subject out. */
TlRange tl_viewport_reveal(TlRange visible, TlRange subject, TlTime wall);

/* A share of the way from one range to another. A time that both have at one place stays there. */
TlRange tl_viewport_between(TlRange from, TlRange to, double share);
