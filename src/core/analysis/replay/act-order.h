/* Puts a thread's acts in order of time. */
#pragma once

#include "core/analysis/replay/script.h"

/* Acts of one instant keep their order. They come as a few series that are each in order already,
 * which a general sort cannot use: O(acts x log series). */
void tl_act_order_sort(GArray *acts);
