/* The instruction says which function was called, and DWARF lists that function's tail calls. */
#include "core/symbols/tail-call.h"

#include "core/symbols/die.h"

#define X86_CALL 0xe8
#define X86_CALL_SIZE 5

static bool decode_call(const TlElfFile *binary, uint64_t return_address, uint64_t *target) {
  size_t length;
  const uint8_t *code = tl_elf_file_code(binary, return_address - X86_CALL_SIZE, &length);
  if (!code || length < X86_CALL_SIZE || *code != X86_CALL)
    return false;
  int32_t distance;
  memcpy(&distance, code + 1, sizeof distance);
  *target = return_address + (uint64_t)(int64_t)distance;
  return true;
}

static uint64_t address_within(Dwarf_Die *site) {
  Dwarf_Attribute attribute;
  Dwarf_Addr address;
  /* Not the jump's first byte, which could be taken for the function's entry. */
  if (dwarf_formaddr(dwarf_attr(site, DW_AT_call_pc, &attribute), &address) == 0)
    return address + 1;
  if (dwarf_formaddr(dwarf_attr(site, DW_AT_call_return_pc, &attribute), &address) == 0 ||
      dwarf_lowpc(site, &address) == 0)
    return address - 1;
  return 0;
}

static unsigned count_tail_calls(Dwarf_Die *scope, uint64_t *last, unsigned depth) {
  unsigned count = 0;
  Dwarf_Die child;
  TL_DIE_FOR_CHILDREN(&child, scope) {
    int tag = dwarf_tag(&child);
    if (dwarf_hasattr(&child, DW_AT_call_tail_call) || dwarf_hasattr(&child, DW_AT_GNU_tail_call)) {
      *last = address_within(&child);
      count++;
    } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
               depth < TL_DEBUG_INFO_MAX_DEPTH) {
      count += count_tail_calls(&child, last, depth + 1);
    }
  }
  return count;
}

uint64_t tl_tail_call_find(TlDebugInfo *info, const TlElfFile *binary, uint64_t address) {
  uint64_t target;
  Dwarf_Die unit;
  Dwarf_Die function;
  uint64_t jump = 0;
  bool certain = decode_call(binary, address + 1, &target) &&
                 tl_debug_info_find_unit(info, target, &unit) &&
                 tl_debug_info_find_function(info, &unit, target, &function) &&
                 tl_die_starts_at(&function, target) && count_tail_calls(&function, &jump, 0) == 1;
  return certain ? jump : 0;
}
