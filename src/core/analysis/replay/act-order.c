#include "core/analysis/replay/act-order.h"

#define NEAR 32

/* Moves back each act that is only a few places late, as the start of a hold around others is.
 * Returns where each series that is then in order begins, and where the last ends. */
static GPtrArray *find_series(TlAct *acts, size_t count) {
  GPtrArray *edges = g_ptr_array_new();
  g_ptr_array_add(edges, acts);
  for (TlAct *first = acts, *next = acts + 1; next < acts + count; next++) {
    if (G_LIKELY(next[-1].time <= next->time))
      continue;
    if (next - first > NEAR && next[-NEAR - 1].time > next->time) {
      g_ptr_array_add(edges, first = next);
      continue;
    }
    TlAct act = *next, *place = next;
    for (; place > first && place[-1].time > act.time; place--)
      *place = place[-1];
    *place = act;
  }
  g_ptr_array_add(edges, acts + count);
  return edges;
}

/* These two set one series aside, and leave alone what of the other is already in its place. */

static void merge_forwards(TlAct *to, const TlAct *right, const TlAct *end) {
  g_autofree TlAct *copy = g_memdup2(to, (size_t)(right - to) * sizeof *to);
  for (const TlAct *left = copy; to < right; to++) {
    bool takes_right = right < end && right->time < left->time;
    *to = *(takes_right ? right : left);
    right += takes_right;
    left += !takes_right;
  }
}

static void merge_backwards(const TlAct *start, const TlAct *left, TlAct *to) {
  g_autofree TlAct *copy = g_memdup2(left, (size_t)(to - left) * sizeof *to);
  for (const TlAct *right = copy + (to - left); to > left;) {
    bool takes_left = left > start && left[-1].time > right[-1].time;
    left -= takes_left;
    right -= !takes_left;
    *--to = *(takes_left ? left : right);
  }
}

/* Dividing near the middle act makes a long series wait for the short ones, and so move seldom. */
static void merge_series(TlAct *const *edges, size_t count) {
  if (count < 2)
    return;
  TlAct *start = edges[0], *end = edges[count];
  size_t cut = 1;
  while (cut + 1 < count && edges[cut + 1] - start < end - edges[cut])
    cut++;
  merge_series(edges, cut);
  merge_series(edges + cut, count - cut);
  if (edges[cut] - start < end - edges[cut])
    merge_forwards(start, edges[cut], end);
  else
    merge_backwards(start, edges[cut], end);
}

void tl_act_order_sort(GArray *acts) {
  g_autoptr(GPtrArray) edges = find_series((TlAct *)acts->data, acts->len);
  merge_series((TlAct **)edges->pdata, edges->len - 1);
}
