/* Steps of 1, 2 and 5 up to ten seconds, and those of a clock beyond. */
#include "gui/timeline/ticks.h"

#include <locale.h>

#define MINUTE (60 * TL_SECOND)
#define HOUR (60 * MINUTE)

static TlTime round_step(TlTime least) {
  static const TlTime clock_steps[] = {15 * TL_SECOND, 30 * TL_SECOND, MINUTE,      2 * MINUTE,
                                       5 * MINUTE,     10 * MINUTE,    30 * MINUTE, HOUR};
  for (size_t i = 0; least > 10 * TL_SECOND && i < G_N_ELEMENTS(clock_steps); i++)
    if (clock_steps[i] >= least)
      return clock_steps[i];
  TlTime power = least > HOUR ? HOUR : 1;
  while (5 * power < least)
    power *= 10;
  return power * (power >= least ? 1 : 2 * power >= least ? 2 : 5);
}

TlTicks tl_ticks_for(TlRange visible, int most) {
  TlTicks ticks = {.step = round_step((visible.end - visible.start - 1) / MAX(most, 1) + 1)};
  ticks.first = visible.start - visible.start % ticks.step;
  for (ticks.unit = 1; ticks.unit < TL_SECOND && ticks.unit * 100 <= ticks.step;)
    ticks.unit *= 1000;
  if (ticks.unit < TL_SECOND)
    ticks.base = ticks.first - ticks.first % (1000 * ticks.unit);
  return ticks;
}

static char *in_units(const char *sign, TlTime time, TlTime unit) {
  GString *text = g_string_new(sign);
  g_string_append_printf(text, "%" G_GINT64_FORMAT, time / unit);
  if (time % unit)
    g_string_append(text, localeconv()->decimal_point);
  for (TlTime rest = time % unit, digit = unit / 10; rest > 0; rest %= digit, digit /= 10)
    g_string_append_c(text, (char)('0' + rest / digit));
  g_string_append(text, unit == 1                ? " ns"
                        : unit == TL_MICROSECOND ? " µs"
                        : unit == TL_MILLISECOND ? " ms"
                                                 : " s");
  return g_string_free(text, false);
}

char *tl_ticks_label(const TlTicks *ticks, TlTime time) {
  if (ticks->step <= 10 * TL_SECOND)
    return in_units(ticks->base ? "+" : "", time - ticks->base, ticks->unit);
  return g_strdup_printf("%d:%02d:%02d", (int)(time / HOUR), (int)(time % HOUR / MINUTE),
                         (int)(time % MINUTE / TL_SECOND));
}

char *tl_ticks_instant(TlTime time, TlTime resolution) {
  TlTime digit = 1, unit = 1;
  while (digit <= resolution / 10)
    digit *= 10;
  while (unit < TL_SECOND && unit * 1000 <= time)
    unit *= 1000;
  return in_units("", time - time % digit, unit);
}
