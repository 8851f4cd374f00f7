/* Unwinds a copy of another process's stack, with a module's call frame information. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t pc, sp;
  uint64_t fp;    /* 0 while it is not known */
  uint64_t start; /* the address that bytes had */
  const char *bytes;
  size_t size;
} TlStackCopy;

struct Dwarf_CFI_s;

/* Moves from the frame at address, as in the module's file, to its caller. */
bool tl_unwind_step(struct Dwarf_CFI_s *rules, uint64_t address, TlStackCopy *copy);
