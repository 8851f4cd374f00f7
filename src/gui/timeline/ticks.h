/* Round times for a ruler, with labels that stay short at any zoom. */
#pragma once

#include "core/model/units.h"

typedef struct {
  TlTime first; /* at or before the start of the range */
  TlTime step;
  TlTime base; /* labels count from here */
  TlTime unit;
} TlTicks;

/* At most `most` steps fit in visible. */
TlTicks tl_ticks_for(TlRange visible, int most);
/* "1.5 ms", or "+250 ns" where there is a base, or "1:30:00". */
char *tl_ticks_label(const TlTicks *ticks, TlTime time);
/* An instant with every digit down to resolution, less trailing zeros: "12.000345 s". */
char *tl_ticks_instant(TlTime time, TlTime resolution);
