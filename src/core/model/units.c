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
