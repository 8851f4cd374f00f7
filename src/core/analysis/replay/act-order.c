#include "core/analysis/replay/act-order.h"

static const TlAct *end_of_series(const TlAct *act, const TlAct *end) {
  while (act < end && ++act < end && act[-1].time <= act->time)
    ;
  return act;
}

/* Merges each series with the next, and returns how many that leaves. */
static size_t merge_pairs(const TlAct *from, const TlAct *end, TlAct *to) {
  size_t n_series = 0;
  for (; from < end; n_series++) {
    const TlAct *left = from, *middle = end_of_series(from, end), *right = middle;
    from = end_of_series(middle, end);
    while (left < middle && right < from) {
      bool takes_right = right->time < left->time;
      *to++ = *(takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
    to = mempcpy(to, left, (size_t)(middle - left) * sizeof *to);
    to = mempcpy(to, right, (size_t)(from - right) * sizeof *to);
  }
  return n_series;
}

void tl_act_order_sort(GArray *acts) {
  g_autofree TlAct *spare = g_new(TlAct, acts->len);
  TlAct *own = (TlAct *)acts->data;
  while (merge_pairs(own, own + acts->len, spare) > 1)
    if (merge_pairs(spare, spare + acts->len, own) <= 1)
      return;
  memcpy(own, spare, acts->len * sizeof *own);
}
