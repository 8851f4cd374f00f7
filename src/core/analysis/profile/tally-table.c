/* A hash table of its own, because every wait of a run passes through it: GHashTable would cost an
 * allocation a key and two calls a look-up. */
#include "core/analysis/profile/tally-table.h"

#include <math.h>

#define MOST_CACHED_TALLIES 8192
#define FETCHED_AT_ONCE 32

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

/* A tally's first bytes, which are its key and a little more. */
typedef union {
  uint64_t words[4];
  char bytes[offsetof(TlTally, longest_start)];
} Key;

/* Has all bits set in the parts of a key that a detail keeps. */
static Key mask_of(TlDetail detail) {
  TlTally kept;
  memset(&kept, 0, sizeof kept);
  kept.category = kept.state = kept.concurrency = kept.launcher = UINT8_MAX;
  kept.thread = detail & TL_DETAIL_THREAD ? UINT32_MAX : 0;
  kept.object = kept.stack = detail & TL_DETAIL_SITE ? UINT32_MAX : 0;
  kept.other_stack = detail & TL_DETAIL_PAIR ? UINT32_MAX : 0;
  kept.level = detail & TL_DETAIL_LEVEL ? UINT8_MAX : 0;
  kept.bucket = detail & TL_DETAIL_LENGTH ? UINT32_MAX : 0;
  Key mask;
  G_STATIC_ASSERT(sizeof mask.words == sizeof mask.bytes);
  memcpy(&mask, &kept, sizeof mask);
  return mask;
}

static inline uint64_t word_of(const TlTally *tally, size_t i) {
  uint64_t word;
  memcpy(&word, (const char *)tally + i * sizeof word, sizeof word);
  return word;
}

G_ALWAYS_INLINE static inline uint32_t hash_of(const Key *mask, const TlTally *tally) {
#define PART(i) (word_of(tally, i) & mask->words[i])
  uint64_t hash = (PART(0) + PART(3)) * UINT64_C(0x9e3779b97f4a7c15) +
                  PART(1) * UINT64_C(0xc2b2ae3d27d4eb4f) + PART(2) * UINT64_C(0x165667b19e3779f9);
  return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

G_ALWAYS_INLINE static inline uint32_t *place_of(const TlTallyTable *table, const Key *mask,
                                                 const TlTally *tally) {
#define DIFFERENCE(i) ((word_of(tally, i) ^ word_of(found, i)) & mask->words[i])
  for (uint32_t i = hash_of(mask, tally);; i++) {
    uint32_t *place = &table->places[i & (table->n_places - 1)];
    if (G_UNLIKELY(!*place))
      return place;
    const TlTally *found = &table->tallies[*place - 1];
    if (G_LIKELY(!(DIFFERENCE(0) | DIFFERENCE(1) | DIFFERENCE(2) | DIFFERENCE(3) |
                   (!found->bucket ^ !tally->bucket))))
      return place;
  }
}

/* At most a quarter of the places are taken: a look-up that meets another key is mispredicted. */
static void grow(TlTallyTable *table, const Key *mask) {
  table->n_places = MAX(table->n_places * 4, 1024);
  table->tallies = g_renew(TlTally, table->tallies, table->n_places / 4);
  g_free(table->places);
  table->places = g_new0(uint32_t, table->n_places);
  for (uint32_t i = 0; i < table->length; i++)
    *place_of(table, mask, &table->tallies[i]) = i + 1;
}

/* In a long table each look-up would wait for memory twice. Inlined, or GCC finds that it has no
 * effect and drops it. */
G_ALWAYS_INLINE static inline void fetch(const TlTallyTable *table, const Key *mask,
                                         const TlTally *tallies, size_t count) {
  const uint32_t *places[FETCHED_AT_ONCE];
  for (size_t i = 0; i < count; i++) {
    places[i] = &table->places[hash_of(mask, &tallies[i]) & (table->n_places - 1)];
    __builtin_prefetch(places[i]);
  }
  for (size_t i = 0; i < count; i++) {
    const TlTally *found = &table->tallies[MAX(*places[i], 1) - 1];
    __builtin_prefetch(found);
    __builtin_prefetch((const char *)(found + 1) - 1);
  }
}

static uint32_t add(TlTallyTable *table, const Key mask, const TlTally *tallies, size_t count) {
  uint32_t number = 0;
  for (const TlTally *tally = tallies; tally < tallies + count; tally++) {
    if (G_UNLIKELY(table->length == table->n_places / 4))
      grow(table, &mask);
    uint32_t *place = place_of(table, &mask, tally);
    if (G_UNLIKELY(!*place)) {
      table->tallies[table->length] = *tally;
      number = *place = ++table->length;
      continue;
    }
    number = *place;
    TlTally *sum = &table->tallies[number - 1];
    sum->time += tally->time;
    sum->ready += tally->ready;
    sum->count += tally->count;
    if (G_UNLIKELY(tally->longest > sum->longest)) {
      sum->longest = tally->longest;
      sum->longest_start = tally->longest_start;
      sum->longest_thread = tally->longest_thread;
    }
  }
  return number - 1;
}

uint32_t tl_tally_table_add(TlTallyTable *table, const TlTally *tallies, size_t count) {
  const Key mask = mask_of(table->detail);
  uint32_t last = 0;
  for (size_t done = 0, some; done < count; done += some) {
    bool is_long = table->length > MOST_CACHED_TALLIES;
    some = MIN(count - done, is_long ? FETCHED_AT_ONCE : MOST_CACHED_TALLIES);
    if (is_long)
      fetch(table, &mask, tallies + done, some);
    last = add(table, mask, tallies + done, some);
  }
  return last;
}

TlTime tl_tally_typical_length(const TlTally *tally, bool fine) {
  if (fine || tally->count == 1)
    return tally->longest;
  uint32_t one = 1U << TL_BUCKET_FINE_BITS;
  uint32_t fraction = one + tally->bucket % one + TL_BUCKET_COARSE_STEP / 2;
  double middle = ldexp(fraction, (int)(tally->bucket / one) - 1 - TL_BUCKET_FINE_BITS);
  return middle < (double)tally->longest ? (TlTime)middle : tally->longest;
}
