/* Zooming and panning. */
#include "gui/timeline/viewport.h"

#include <math.h>

static TlTime scaled(TlTime length, double factor) {
  return llround(CLAMP((double)length * factor, -(double)TL_TIME_MAX, (double)TL_TIME_MAX));
}

TlTime tl_viewport_time_at(TlRange visible, double place) {
  return visible.start + (TlTime)floor((double)tl_viewport_length(visible) * place);
}

static TlTime allowed_length(TlTime length, TlTime wall) {
  return MAX(MIN(length, wall), TL_VIEWPORT_SHORTEST);
}

static TlRange starting_at(TlTime start, TlTime length, TlTime wall) {
  length = allowed_length(length, wall);
  start = MAX(0, MIN(start, wall - length));
  return (TlRange){start, start + length};
}

TlRange tl_viewport_clamp(TlRange visible, TlTime wall) {
  return starting_at(visible.start, tl_viewport_length(visible), wall);
}

TlRange tl_viewport_zoom(TlRange visible, double place, double factor, TlTime wall) {
  TlTime before = tl_viewport_length(visible), after = scaled(before, 1 / factor);
  /* Rounding must not swallow the small steps of a touchpad. */
  if (after == before)
    after += (factor < 1) - (factor > 1);
  after = allowed_length(after, wall);
  return starting_at(visible.start + scaled(before - after, place), after, wall);
}

TlRange tl_viewport_pan(TlRange visible, double lengths, TlTime wall) {
  TlTime length = tl_viewport_length(visible);
  return starting_at(visible.start + scaled(length, lengths), length, wall);
}

static TlRange around(TlRange subject, TlTime length, TlTime wall) {
  length = allowed_length(length, wall);
  return starting_at(subject.start - (length - tl_viewport_length(subject)) / 2, length, wall);
}

TlRange tl_viewport_fit(TlRange subject, TlTime wall) {
  return around(subject, scaled(tl_viewport_length(subject), 1.2), wall);
}

TlRange tl_viewport_reveal(TlRange visible, TlRange subject, TlTime wall) {
  TlTime length = tl_viewport_length(visible), wanted = tl_viewport_length(subject);
  if (wanted < length / 2000)
    return around(subject, wanted * 100, wall);
  if (wanted > length * 3 / 4 && tl_range_overlap(visible, subject.start, subject.end) < wanted)
    return around(subject, scaled(wanted, 2), wall);
  if (subject.start < visible.start || subject.end > visible.end)
    return around(subject, length, wall);
  return visible;
}

TlRange tl_viewport_between(TlRange from, TlRange to, double share) {
  TlTime start = to.start + scaled(from.start - to.start, 1 - share);
  TlTime end = to.end + scaled(from.end - to.end, 1 - share);
  return (TlRange){start, MAX(end, start + 1)};
}
