/* GCC records its switches in the name of the unit's producer. */
#include "core/symbols/optimisation.h"

#include "core/symbols/die.h"

#include <glib.h>

static int judge_switches(const char *producer) {
  const char *level = g_strrstr(producer, " -O");
  if (level)
    return level[strlen(" -O")] == '0' ? -1 : 1;
  return g_str_has_prefix(producer, "GNU ") && strstr(producer, " -g") ? -1 : 0;
}

/* Clang records no switches, but describes a function's calls only when it optimises. */
static int judge_functions(Dwarf_Die *unit) {
  Dwarf_Die child;
  TL_DIE_FOR_CHILDREN(&child, unit) {
    if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_low_pc) &&
        dwarf_hasattr(&child, DW_AT_external))
      return dwarf_hasattr(&child, DW_AT_call_all_calls) ||
                     dwarf_hasattr(&child, DW_AT_GNU_all_call_sites)
                 ? 1
                 : -1;
  }
  return 0;
}

int tl_optimisation_judge(Dwarf_Die *unit) {
  const char *producer = tl_die_string(unit, DW_AT_producer);
  if (!producer)
    return 0;
  int verdict = judge_switches(producer);
  return !verdict && strstr(producer, "clang version") ? judge_functions(unit) : verdict;
}
