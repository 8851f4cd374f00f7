/* Gives each distinct call stack a number, and writes it out the first time. */
#pragma once

#include "collector/log.h"

/* For a wrapper, or TL_INLINE code within one. called is the wrapper's name. */
#define TL_CALLER_OF(called)                                                                       \
  (&(const TlCaller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(),     \
                     *(const uintptr_t *)__builtin_frame_address(0), called})
#define TL_CALLER TL_CALLER_OF(__func__)

/* 0 if it cannot be written. Call between tl_log_enter() and tl_log_leave(), and before reading the
 * time of the event that uses it, so that the definition comes first. */
__attribute__((visibility("hidden"))) uint32_t tl_stack_capture(const TlCaller *caller);
