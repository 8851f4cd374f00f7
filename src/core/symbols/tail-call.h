/* Finds the frames that an optimiser removed from the top of a stack, by ending a function with a
 * jump to pthread_mutex_unlock() or the like instead of a call. */
#pragma once

#include "core/symbols/debug-info.h"

/* address is the last byte of a call that ended up in callee, outside this module. If it really
 * calls a function of the module, appends to jumps (uint64_t) an address within each jump on the
 * way from there, innermost first, as far as they are certain. */
void tl_tail_call_find(TlDebugInfo *info, const TlElfFile *binary, uint64_t address,
                       const char *callee, GArray *jumps);
