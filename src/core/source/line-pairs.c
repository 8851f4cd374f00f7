/* One line is reached by many stacks, and people think in lines. */
#include "core/source/line-pairs.h"

#include <inttypes.h>

static void append_line(GString *key, const TlFrame *frame) {
  if (frame->file && frame->line)
    g_string_append_printf(key, "%s:%" PRIu32 "\n", frame->file, frame->line);
  else
    g_string_append_printf(key, "%" PRIu32 "+%" PRIu64 "\n", frame->module, frame->address);
}

static int weightiest_first(const void *one, const void *other) {
  const TlSitePair *a = one, *b = other;
  TlTime lead = a->impact == b->impact ? a->overhead - b->overhead : a->impact - b->impact;
  return (lead < 0) - (lead > 0);
}

GArray *tl_line_pairs_find(const TlRun *run, const TlProfileQuery *query,
                           GCancellable *cancellable) {
  g_autoptr(GArray) by_stack = tl_sites_pairs(run, query, cancellable);
  if (!by_stack)
    return NULL;
  GArray *by_line = g_array_new(false, false, sizeof(TlSitePair));
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < by_stack->len; i++) {
    const TlSitePair *pair = &g_array_index(by_stack, TlSitePair, i);
    g_autoptr(GString) key = g_string_new(NULL);
    append_line(key, tl_run_user_frame(run, pair->signal_stack));
    append_line(key, tl_run_user_frame(run, pair->wait_stack));
    void *place;
    if (g_hash_table_lookup_extended(places, key->str, NULL, &place)) {
      TlSitePair *same = &g_array_index(by_line, TlSitePair, GPOINTER_TO_UINT(place));
      same->impact += pair->impact;
      same->overhead += pair->overhead;
    } else {
      g_hash_table_insert(places, g_strdup(key->str), GUINT_TO_POINTER(by_line->len));
      g_array_append_vals(by_line, pair, 1);
    }
  }
  g_array_sort(by_line, weightiest_first);
  return by_line;
}
