#include "core/model/units.h"

char *tl_time_format(TlTime length) {
  static const char *const units[] = {"ns", "µs", "ms", "s"};
  double value = (double)length;
  size_t unit = 0;
  while (ABS(value) >= 999.5 && unit + 1 < G_N_ELEMENTS(units)) {
    value /= 1000;
    unit++;
  }
  int decimals = unit == 0 || ABS(value) >= 99.95 ? 0 : ABS(value) >= 9.995 ? 1 : 2;
  return g_strdup_printf("%.*f %s", decimals, value, units[unit]);
}

int tl_time_compare(const void *first, const void *second) {
  TlTime a = *(const TlTime *)first, b = *(const TlTime *)second;
  return (a > b) - (a < b);
}

TlTime tl_time_select(TlTime *times, size_t count, size_t index) {
  /* Random pivots, so that no order of times is slow. */
  for (TlTime *low = times, *high = times + count - 1, *wanted = times + index; low < high;) {
    TlTime pivot = low[g_random_int() % (size_t)(high - low + 1)];
    TlTime *left = low, *right = high;
    for (;; left++, right--) {
      while (*left < pivot)
        left++;
      while (*right > pivot)
        right--;
      if (left >= right)
        break;
      TlTime swapped = *left;
      *left = *right;
      *right = swapped;
    }
    if (left == right && left == wanted)
      break;
    if (wanted < left)
      high = left - 1;
    else
      low = right + 1;
  }
  return times[index];
}
