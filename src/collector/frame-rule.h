/* How to get from a frame to its caller's, boiled down from a module's .eh_frame.
 *
 * libgcc's unwinder works this out anew for every frame of every stack, in microseconds and
 * kilobytes of stack, and aborts on what it cannot read. A rule is worked out once for each call
 * site and fits in a word. It holds for frames of any size, as those with alloca are found by their
 * frame pointer.
 */
#pragma once

#include <stdint.h>

enum {
  TL_RULE_KNOWN = 1 << 0,   /* without this, the frame is the last */
  TL_RULE_FROM_FP = 1 << 1, /* the frame's top is relative to the frame pointer, else the stack's */
  TL_RULE_INDIRECT = 1 << 2,   /* and is stored there, as in a frame that realigns the stack */
  TL_RULE_SAVES_FP = 1 << 3,   /* the caller's frame pointer is at fp, from the top */
  TL_RULE_FP_FROM_FP = 1 << 4, /* or from the frame pointer */
  TL_RULE_COLLECTOR = 1 << 5,  /* one of our own frames, which is not shown */
};

/* Offsets are in words. */
typedef union {
  struct {
    int16_t return_address; /* from the top */
    int16_t fp;
    uint32_t flags : 8;
    int32_t top : 24;
  };
  uint64_t bits;
} TlFrameRule;

/* The rule at an address within a call. Takes no lock. */
__attribute__((visibility("hidden"))) TlFrameRule tl_frame_rule_find(uintptr_t address);
