#include "core/analysis/quantiles.h"

#include "core/analysis/profile/tally-table.h"

/* As much memory as the buckets take. */
#define MOST_LENGTHS TL_N_BUCKETS

static uint64_t rank_of(size_t which, uint64_t count) {
  return which == 0 ? (count - 1) / 2 : count * 99 / 100;
}

void tl_quantiles_of(GArray *lengths, TlTime *median, TlTime *p99) {
  *median = tl_time_select((TlTime *)lengths->data, lengths->len, rank_of(0, lengths->len));
  *p99 = tl_time_select((TlTime *)lengths->data, lengths->len, rank_of(1, lengths->len));
}

void tl_quantiles_add(TlQuantiles *quantiles, TlTime length) {
  uint32_t bucket = tl_bucket_of(length, true);
  if (quantiles->wanted[0]) {
    if (bucket == quantiles->wanted[0] || bucket == quantiles->wanted[1])
      g_array_append_val(quantiles->lengths, length);
  } else if (quantiles->count++ >= MOST_LENGTHS) {
    if (G_UNLIKELY(!quantiles->buckets))
      quantiles->buckets = g_new0(uint64_t, TL_N_BUCKETS);
    quantiles->buckets[bucket]++;
  } else {
    if (!quantiles->lengths)
      quantiles->lengths = g_array_new(false, false, sizeof(TlTime));
    g_array_append_val(quantiles->lengths, length);
  }
}

/* The bucket that has a rank, which becomes one within that bucket. */
static uint32_t find_bucket(const uint64_t *buckets, uint64_t *rank) {
  uint32_t bucket = 0;
  for (; *rank >= buckets[bucket]; bucket++)
    *rank -= buckets[bucket];
  return bucket;
}

bool tl_quantiles_end_pass(TlQuantiles *quantiles) {
  GArray *lengths = quantiles->lengths;
  uint64_t *buckets = quantiles->buckets;
  if (!buckets) {
    tl_quantiles_of(lengths, &quantiles->median, &quantiles->p99);
  } else {
    bool is_first = !quantiles->wanted[0];
    for (guint i = 0; is_first && i < lengths->len; i++)
      buckets[tl_bucket_of(g_array_index(lengths, TlTime, i), true)]++;
    uint64_t ranks[2] = {rank_of(0, quantiles->count), rank_of(1, quantiles->count)};
    for (size_t i = 0; i < 2; i++)
      quantiles->wanted[i] = find_bucket(buckets, &ranks[i]);
    if (is_first) {
      g_array_set_size(lengths, 0);
      return false;
    }
    ranks[1] += quantiles->wanted[1] != quantiles->wanted[0] ? buckets[quantiles->wanted[0]] : 0;
    /* A chunk that could not be read again leaves fewer. */
    TlTime *times = (TlTime *)g_array_append_vals(lengths, &(TlTime){0}, !lengths->len)->data;
    quantiles->median = tl_time_select(times, lengths->len, MIN(ranks[0], lengths->len - 1));
    quantiles->p99 = tl_time_select(times, lengths->len, MIN(ranks[1], lengths->len - 1));
  }
  g_clear_pointer(&quantiles->lengths, g_array_unref);
  g_clear_pointer(&quantiles->buckets, g_free);
  return quantiles->found = true;
}
