/* Merges tallies (see events.h) that have the same key. */
#pragma once

#include "core/model/events.h"

/* The parts of a tally's key that can be left out. Category, state, class and launcher stay. */
typedef enum {
  TL_DETAIL_THREAD = 1 << 0,
  TL_DETAIL_SITE = 1 << 1, /* object and stack */
  TL_DETAIL_LEVEL = 1 << 2,
  TL_DETAIL_PAIR = 1 << 3,   /* the other stack */
  TL_DETAIL_LENGTH = 1 << 4, /* the bucket, beyond whether there is one */
} TlDetail;

typedef struct {
  TlDetail detail;
  TlTally *tallies; /* in the order in which they first came */
  uint32_t length;
  uint32_t *places; /* open addressing: 1 + an index in tallies */
  uint32_t n_places;
} TlTallyTable;

/* An empty table needs only its detail: (TlTallyTable){detail}. Clearing makes it so again. */
void tl_tally_table_clear(TlTallyTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlTallyTable, tl_tally_table_clear)
/* Empties the table and keeps its memory. */
void tl_tally_table_reset(TlTallyTable *table);

/* Returns the index of the tally that took the last of them. */
uint32_t tl_tally_table_add(TlTallyTable *table, const TlTally *tallies, size_t count);

/* Buckets are small floating-point numbers in the order of the lengths that they hold, from 1 up.
 * A fine one is within 0.1% of its lengths, and the middle of a coarse one within 6.25%. */
#define TL_N_BUCKETS (1 << 16)
#define TL_BUCKET_FINE_BITS 10
#define TL_BUCKET_COARSE_STEP (1U << 7)

static inline uint32_t tl_bucket_of(TlTime length, bool fine) {
  uint64_t value = (uint64_t)MAX(length, 1);
  unsigned zeros = (unsigned)__builtin_clzll(value);
  uint64_t fraction = value << zeros << 1 >> (64 - TL_BUCKET_FINE_BITS);
  uint32_t bucket = (64 - zeros) << TL_BUCKET_FINE_BITS | (uint32_t)fraction;
  return fine ? bucket : bucket & ~(TL_BUCKET_COARSE_STEP - 1);
}

/* The length that stands for a tally's waits in a median. */
TlTime tl_tally_typical_length(const TlTally *tally, bool fine);
