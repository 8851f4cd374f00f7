/* A hash table of its own, because every wait of a run passes through it: GHashTable would cost an
 * allocation a key and two calls a look-up. */
#include "core/analysis/profile/tally-table.h"

#include <math.h>

void tl_tally_table_clear(TlTallyTable *table) {
  g_free(table->tallies);
  g_free(table->places);
  *table = (TlTallyTable){table->detail};
}

void tl_tally_table_reset(TlTallyTable *table) {
  if (table->length)
    memset(table->places, 0, table->n_places * sizeof *table->places);
  table->length = 0;
}

typedef struct {
  uint64_t site, who, rest;
} Key;

static inline Key key_of(const TlTally *tally, TlDetail detail) {
  uint64_t bucket = detail & TL_DETAIL_LENGTH ? tally->bucket : tally->bucket != 0;
  uint64_t level = detail & TL_DETAIL_LEVEL ? tally->level : 0;
  return (Key){
      .site = detail & TL_DETAIL_SITE ? (uint64_t)tally->object << 32 | tally->stack : 0,
      .who = (detail & TL_DETAIL_THREAD ? (uint64_t)tally->thread << 32 : 0) |
             (detail & TL_DETAIL_PAIR ? tally->other_stack : 0),
      .rest = bucket << 40 | level << 32 | (uint64_t)tally->concurrency << 24 |
              (uint64_t)tally->category << 16 | (uint64_t)tally->state << 8 | tally->launcher,
  };
}

static inline uint32_t *place_of(const TlTallyTable *table, Key key) {
  uint64_t hash = key.site * UINT64_C(0x9e3779b97f4a7c15) ^ key.who * UINT64_C(0xc2b2ae3d27d4eb4f) ^
                  key.rest * UINT64_C(0x165667b19e3779f9);
  hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
  for (uint32_t i = (uint32_t)(hash >> 32);; i++) {
    uint32_t *place = &table->places[i & (table->n_places - 1)];
    if (!*place)
      return place;
    Key found = key_of(&table->tallies[*place - 1], table->detail);
    if (found.site == key.site && found.who == key.who && found.rest == key.rest)
      return place;
  }
}

static void grow(TlTallyTable *table) {
  table->n_places = MAX(table->n_places * 4, 1024);
  table->tallies = g_renew(TlTally, table->tallies, table->n_places / 2);
  g_free(table->places);
  table->places = g_new0(uint32_t, table->n_places);
  for (uint32_t i = 0; i < table->length; i++)
    *place_of(table, key_of(&table->tallies[i], table->detail)) = i + 1;
}

uint32_t tl_tally_table_add(TlTallyTable *table, const TlTally *tally) {
  if (G_UNLIKELY(table->length == table->n_places / 2))
    grow(table);
  uint32_t *place = place_of(table, key_of(tally, table->detail));
  if (!*place) {
    table->tallies[table->length] = *tally;
    *place = ++table->length;
    return *place - 1;
  }
  TlTally *sum = &table->tallies[*place - 1];
  sum->time += tally->time;
  sum->ready += tally->ready;
  sum->count += tally->count;
  if (tally->longest > sum->longest) {
    sum->longest = tally->longest;
    sum->longest_start = tally->longest_start;
    sum->longest_thread = tally->longest_thread;
  }
  return *place - 1;
}

TlTime tl_tally_typical_length(const TlTally *tally, bool fine) {
  if (fine || tally->count == 1)
    return tally->longest;
  uint32_t one = 1U << TL_BUCKET_FINE_BITS;
  uint32_t fraction = one + tally->bucket % one + TL_BUCKET_COARSE_STEP / 2;
  double middle = ldexp(fraction, (int)(tally->bucket / one) - 1 - TL_BUCKET_FINE_BITS);
  return middle < (double)tally->longest ? (TlTime)middle : tally->longest;
}
