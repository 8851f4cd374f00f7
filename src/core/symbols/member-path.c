/* Descends through a variable's type, one member or element at a time. */
#include "core/symbols/member-path.h"

#include "core/symbols/die-name.h"
#include "core/symbols/die.h"
#include "core/symbols/runtime.h"

#define MAX_DIMENSIONS 15

typedef struct {
  TlDebugInfo *info;
  GString *name;
  Dwarf_Die type;
  uint64_t offset; /* within type */
  bool fortran;
  bool in_std_array; /* between that class and the plain array inside it */
} Descent;

static uint64_t size_of(Dwarf_Die *type) {
  Dwarf_Word size;
  Dwarf_Die defined = *type;
  dwarf_peel_type(&defined, &defined);
  tl_die_follow(&defined, DW_AT_signature, &defined);
  return dwarf_aggregate_size(&defined, &size) == 0 ? size : 0;
}

static bool belongs_to_library(TlDebugInfo *info, Dwarf_Die *type) {
  const char *file = tl_debug_info_file(info, type, DW_AT_decl_file);
  if (file)
    return tl_runtime_owns_source(file);
  g_autofree char *name = tl_die_name(info, type);
  return tl_runtime_owns_name(name);
}

/* How likely a member of this type is to be the object, where several overlap. */
static int fitness(TlDebugInfo *info, Dwarf_Die *type, uint64_t offset) {
  uint64_t size = size_of(type);
  if (size && offset >= size)
    return 0;
  /* An empty class has a size of one, and shares its address with the next member. */
  if (size == 1)
    return 1;
  if (!size)
    return 2;
  return size > sizeof(void *) && belongs_to_library(info, type) ? 4 : 3;
}

static bool enter_member(Descent *descent) {
  Dwarf_Die member;
  Dwarf_Die best = {0};
  uint64_t best_start = 0;
  int best_fitness = 0;
  uint64_t unplaced = dwarf_tag(&descent->type) == DW_TAG_union_type ? 0 : UINT64_MAX;
  TL_DIE_FOR_CHILDREN(&member, &descent->type) {
    int tag = dwarf_tag(&member);
    uint64_t start = tl_die_number(&member, DW_AT_data_member_location, unplaced);
    Dwarf_Die type;
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || start > descent->offset ||
        !tl_die_follow(&member, DW_AT_type, &type))
      continue;
    int fit = fitness(descent->info, &type, descent->offset - start);
    if (fit && (start > best_start || (start == best_start && fit > best_fitness))) {
      best = member;
      best_start = start;
      best_fitness = fit;
    }
  }
  if (!best_fitness)
    return false;
  const char *name = dwarf_diename(&best);
  if (name && !descent->in_std_array) {
    /* Rust calls a tuple's fields __0, __1 and so on. */
    if (g_str_has_prefix(name, "__") && g_ascii_isdigit(name[2]))
      name += 2;
    g_string_append_printf(descent->name, "%c%s", descent->fortran ? '%' : '.', name);
  }
  descent->offset -= best_start;
  return tl_die_follow(&best, DW_AT_type, &descent->type);
}

static bool enter_element(Descent *descent) {
  int64_t firsts[MAX_DIMENSIONS];
  uint64_t counts[MAX_DIMENSIONS];
  unsigned rank = 0;
  Dwarf_Die range;
  TL_DIE_FOR_CHILDREN(&range, &descent->type) {
    if (dwarf_tag(&range) != DW_TAG_subrange_type || rank == MAX_DIMENSIONS)
      return false;
    uint64_t first = tl_die_number(&range, DW_AT_lower_bound, descent->fortran);
    uint64_t last = tl_die_number(&range, DW_AT_upper_bound, first - 1);
    firsts[rank] = (int64_t)first;
    counts[rank++] = tl_die_number(&range, DW_AT_count, last - first + 1);
  }
  uint64_t size =
      tl_die_follow(&descent->type, DW_AT_type, &descent->type) ? size_of(&descent->type) : 0;
  if (!size || !rank)
    return false;

  /* Fortran's first index varies fastest, and C's last. */
  uint64_t indices[MAX_DIMENSIONS];
  uint64_t element = descent->offset / size;
  for (unsigned step = 0; step < rank; step++) {
    unsigned i = descent->fortran ? step : rank - 1 - step;
    indices[i] = (uint64_t)firsts[i] + (counts[i] ? element % counts[i] : element);
    element = counts[i] ? element / counts[i] : 0;
  }
  for (unsigned i = 0; i < rank; i++) {
    if (descent->fortran)
      g_string_append_printf(descent->name, "%c%" G_GINT64_FORMAT "%s", i ? ',' : '(',
                             (int64_t)indices[i], i + 1 == rank ? ")" : "");
    else
      g_string_append_printf(descent->name, "[%" G_GUINT64_FORMAT "]", indices[i]);
  }
  descent->offset %= size;
  descent->in_std_array = false;
  return true;
}

static bool descend(Descent *descent) {
  /* Under -fdebug-types-section, a stub stands for the type. */
  tl_die_follow(&descent->type, DW_AT_signature, &descent->type);
  switch (dwarf_tag(&descent->type)) {
  case DW_TAG_typedef:
  case DW_TAG_const_type:
  case DW_TAG_volatile_type:
  case DW_TAG_atomic_type:
    return tl_die_follow(&descent->type, DW_AT_type, &descent->type);
  case DW_TAG_array_type:
    return enter_element(descent);
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type:
    if (belongs_to_library(descent->info, &descent->type)) {
      const char *name = dwarf_diename(&descent->type);
      descent->in_std_array = name && g_str_has_prefix(name, "array<");
      if (!descent->in_std_array)
        return false;
    }
    return enter_member(descent);
  default:
    return false;
  }
}

void tl_member_path_append(GString *name, TlDebugInfo *info, Dwarf_Die *variable, uint64_t offset) {
  Descent descent = {info, name, .offset = offset, .fortran = tl_die_is_fortran(variable)};
  bool going = tl_die_follow(variable, DW_AT_type, &descent.type);
  for (unsigned depth = 0; going && depth < TL_DEBUG_INFO_MAX_DEPTH; depth++)
    going = descend(&descent);
}
