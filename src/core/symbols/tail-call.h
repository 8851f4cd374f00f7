/* Finds the frame that an optimiser removed from the top of a stack, by ending a function with a
 * jump to pthread_mutex_unlock() or the like instead of a call. */
#pragma once

#include "core/symbols/debug-info.h"

/* address is the last byte of a call that is known to have ended up outside this module. If it
 * calls a function of the module that has just one tail call, returns an address within that jump;
 * else 0. */
uint64_t tl_tail_call_find(TlDebugInfo *info, const TlElfFile *binary, uint64_t address);
