/* Finds which of many address ranges holds an address. Ranges may overlap. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  uint64_t start;
  uint64_t end;
  uint64_t reach; /* the greatest end of this range and those before it */
  uint32_t item;  /* the caller's */
  uint32_t rank;  /* of ranges with one start, the highest wins */
} TlAddressRange;

/* An array of TlAddressRange. Add, then sort, then find. */
GArray *tl_range_index_new(void);
void tl_range_index_add(GArray *index, uint64_t start, uint64_t end, uint32_t item, uint32_t rank);
void tl_range_index_sort(GArray *index);
/* Of the ranges that hold address, the one that starts last; NULL if there is none. */
const TlAddressRange *tl_range_index_find(const GArray *index, uint64_t address);
