/* DWARF lists each function's tail calls, and the instructions say where they lead: for a function
 * in another unit, DWARF has only the name. */
#include "core/symbols/tail-call.h"

#include "core/symbols/die.h"

#define MAX_JUMPS 3

/* An x86 instruction that is an opcode and the distance from its own end. */
typedef struct {
  uint8_t opcode;
  uint8_t size;
} Branch;

static const Branch CALL = {0xe8, 5};
static const Branch JUMPS[] = {{0xe9, 5}, {0xeb, 2}};

typedef struct {
  TlDebugInfo *info;
  const TlElfFile *binary;
  const char *callee;
} Search;

typedef struct {
  uint64_t address; /* within the jump */
  bool inside;      /* it leads to target, a function of this module */
  Dwarf_Die target;
  const char *name; /* of what it leads to; NULL for an indirect jump */
} TailCall;

static bool follow(const Search *search, Branch branch, uint64_t start, Dwarf_Die *function) {
  size_t length;
  const uint8_t *code = tl_elf_file_code(search->binary, start, &length);
  if (!code || length < branch.size || *code != branch.opcode)
    return false;
  int32_t distance = code[1] - (code[1] > INT8_MAX ? 256 : 0);
  if (branch.size > sizeof distance)
    memcpy(&distance, code + 1, sizeof distance);
  uint64_t target = start + branch.size + (uint64_t)(int64_t)distance;
  Dwarf_Die unit;
  return tl_debug_info_find_unit(search->info, target, &unit) &&
         tl_debug_info_find_function(search->info, &unit, target, function) &&
         tl_die_starts_at(function, target);
}

static TailCall read_tail_call(const Search *search, Dwarf_Die *site) {
  /* Clang gives the jump's start, and GCC its end. */
  Dwarf_Attribute attribute;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  if (dwarf_formaddr(dwarf_attr(site, DW_AT_call_pc, &attribute), &start) != 0 &&
      dwarf_formaddr(dwarf_attr(site, DW_AT_call_return_pc, &attribute), &end) != 0 &&
      dwarf_lowpc(site, &end) != 0)
    return (TailCall){0};
  /* Never the first byte, which could be taken for the function's entry. */
  TailCall call = {.address = start ? start + 1 : end - 1};
  for (size_t i = 0; i < G_N_ELEMENTS(JUMPS) && !call.inside; i++)
    call.inside = follow(search, JUMPS[i], start ? start : end - JUMPS[i].size, &call.target);
  Dwarf_Die origin;
  if (tl_die_follow(site, DW_AT_call_origin, &origin) ||
      tl_die_follow(site, DW_AT_abstract_origin, &origin))
    call.name = dwarf_diename(&origin);
  return call;
}

static void list_tail_calls(const Search *search, Dwarf_Die *scope, GArray *calls, unsigned depth) {
  Dwarf_Die child;
  TL_DIE_FOR_CHILDREN(&child, scope) {
    int tag = dwarf_tag(&child);
    if (dwarf_hasattr(&child, DW_AT_call_tail_call) || dwarf_hasattr(&child, DW_AT_GNU_tail_call)) {
      TailCall call = read_tail_call(search, &child);
      g_array_append_val(calls, call);
    } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
               depth < TL_DEBUG_INFO_MAX_DEPTH) {
      list_tail_calls(search, &child, calls, depth + 1);
    }
  }
}

/* Counts the function's tail calls that can reach the callee, and gives the one that was taken:
 * the only such, or the only one of all. Its address is 0 if there is no telling. */
static unsigned choose(const Search *search, Dwarf_Die *function, unsigned jumps_left,
                       TailCall *taken) {
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(TailCall));
  list_tail_calls(search, function, calls, 0);
  unsigned reaching = 0;
  *taken = calls->len == 1 ? g_array_index(calls, TailCall, 0) : (TailCall){0};
  for (unsigned i = 0; i < calls->len; i++) {
    TailCall *call = &g_array_index(calls, TailCall, i);
    TailCall next;
    if (call->inside ? jumps_left > 1 && choose(search, &call->target, jumps_left - 1, &next)
                     : g_strcmp0(call->name, search->callee) == 0)
      *taken = reaching++ ? (TailCall){0} : *call;
  }
  return reaching;
}

void tl_tail_call_find(TlDebugInfo *info, const TlElfFile *binary, uint64_t address,
                       const char *callee, GArray *jumps) {
  Search search = {info, binary, callee};
  TailCall call = {0};
  call.inside = follow(&search, CALL, address + 1 - CALL.size, &call.target);
  for (unsigned left = MAX_JUMPS; call.inside && left > 0; left--) {
    Dwarf_Die function = call.target;
    choose(&search, &function, left, &call);
    if (call.address)
      g_array_prepend_val(jumps, call.address);
  }
}
