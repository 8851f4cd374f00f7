/* A sorted array serves symbols, units and functions alike. */
#include "core/symbols/range-index.h"

GArray *tl_range_index_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(TlAddressRange));
}

void tl_range_index_add(GArray *index, uint64_t start, uint64_t end, uint32_t item, uint32_t rank) {
  TlAddressRange range = {.start = start, .end = end, .item = item, .rank = rank};
  if (start < end)
    g_array_append_val(index, range);
}

static int compare_ranges(const void *left, const void *right) {
  const TlAddressRange *a = left;
  const TlAddressRange *b = right;
  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  return (a->rank > b->rank) - (a->rank < b->rank);
}

void tl_range_index_sort(GArray *index) {
  g_array_sort(index, compare_ranges);
  uint64_t reach = 0;
  for (unsigned i = 0; i < index->len; i++) {
    TlAddressRange *range = &g_array_index(index, TlAddressRange, i);
    range->reach = reach = MAX(reach, range->end);
  }
}

const TlAddressRange *tl_range_index_find(const GArray *index, uint64_t address) {
  unsigned low = 0;
  for (unsigned high = index->len; low < high;) {
    unsigned middle = low + (high - low) / 2;
    if (g_array_index(index, TlAddressRange, middle).start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  while (low-- > 0) {
    const TlAddressRange *range = &g_array_index(index, TlAddressRange, low);
    if (range->reach <= address)
      break;
    if (range->end > address)
      return range;
  }
  return NULL;
}
