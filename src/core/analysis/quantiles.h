/* The exact median and 99th percentile of any number of lengths, in little memory.
 *
 *   do
 *     for each length: tl_quantiles_add(&quantiles, length);
 *   while (!tl_quantiles_end_pass(&quantiles));
 */
#pragma once

#include "core/model/units.h"

/* Starts as zeros. */
typedef struct {
  TlTime median, p99; /* once they are found */
  bool found;
  uint64_t count;
  GArray *lengths;    /* all, until there are too many; in a second pass, those that matter */
  uint64_t *buckets;  /* then, how many are of about each length */
  uint32_t wanted[2]; /* the two buckets that a second pass is for */
} TlQuantiles;

void tl_quantiles_add(TlQuantiles *quantiles, TlTime length);
/* Whether they are found, and the memory freed. If not, add the same lengths once more. There must
 * be at least one. */
bool tl_quantiles_end_pass(TlQuantiles *quantiles);

/* The same for an array of one TlTime or more, which this reorders. */
void tl_quantiles_of(GArray *lengths, TlTime *median, TlTime *p99);
