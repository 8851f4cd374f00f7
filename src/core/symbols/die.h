/* Reading DWARF entries without the ceremony. Attributes are inherited from the declaration or the
 * abstract instance that an entry refers to. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#define TL_DIE_FOR_CHILDREN(child, parent)                                                         \
  for (int more_ = dwarf_child(parent, child); more_ == 0; more_ = dwarf_siblingof(child, child))

static inline const char *tl_die_string(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static inline uint64_t tl_die_number(Dwarf_Die *die, unsigned name, uint64_t otherwise) {
  Dwarf_Attribute attribute;
  Dwarf_Word value;
  return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0 ? value
                                                                                   : otherwise;
}

/* target may be die itself. */
static inline bool tl_die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), target) != NULL;
}

static inline const char *tl_die_symbol(Dwarf_Die *die) {
  const char *symbol = tl_die_string(die, DW_AT_linkage_name);
  return symbol ? symbol : tl_die_string(die, DW_AT_MIPS_linkage_name);
}

static inline bool tl_die_starts_at(Dwarf_Die *function, uint64_t address) {
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  return dwarf_ranges(function, 0, &base, &start, &end) > 0 && start == address;
}

static inline bool tl_die_is_fortran(Dwarf_Die *die) {
  Dwarf_Die unit;
  int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
         language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
         language == DW_LANG_Fortran08;
}
