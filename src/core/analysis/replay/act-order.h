/* Puts a thread's acts in order of time. */
#pragma once

#include "core/analysis/replay/script.h"

/* The place of one more act. All must be added so: asking GLib for each would cost a division. */
static inline TlAct *tl_act_order_add(GArray *acts) {
  enum {
    AT_ONCE = 32
  };
  guint length = acts->len;
  if (length % AT_ONCE == 0)
    g_array_set_size(acts, length + AT_ONCE);
  acts->len = length + 1;
  return &g_array_index(acts, TlAct, length);
}

/* Acts of one instant keep their order. They come as a few series that are each nearly in order
 * already, which a general sort cannot use: O(acts x log series). */
void tl_act_order_sort(GArray *acts);
