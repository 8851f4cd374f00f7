/* A call stack to click through, innermost frame first.
 *
 * Signal "picked" (unsigned frame). */
#pragma once

#include "core/model/run.h"

#include <gtk/gtk.h>

#define TL_TYPE_STACK_LIST (tl_stack_list_get_type())
G_DECLARE_FINAL_TYPE(TlStackList, tl_stack_list, TL, STACK_LIST, GtkBox)

/* run must outlive it. */
TlStackList *tl_stack_list_new(const TlRun *run);
/* Emits "picked" for frame, if that is on the stack. */
void tl_stack_list_show(TlStackList *self, TlStackId stack, TlFrameId frame);
