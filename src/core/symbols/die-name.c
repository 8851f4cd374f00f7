/* Prefers the mangled name, which is whole even under -g1, and otherwise joins the scopes. */
#include "core/symbols/die-name.h"

#include "core/symbols/demangle.h"
#include "core/symbols/die.h"

static bool is_outlined(const char *name) {
  return name && (strstr(name, "._omp_") || strstr(name, ".omp_") || strstr(name, ".omp."));
}

static bool is_type(Dwarf_Die *die) {
  int tag = dwarf_tag(die);
  return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* Clang does not say which function it outlined code from: take the last that starts before it. */
static bool find_preceding_function(TlDebugInfo *info, Dwarf_Die *outlined, Dwarf_Die *found) {
  const char *file = tl_debug_info_file(info, outlined, DW_AT_decl_file);
  uint64_t line = tl_die_number(outlined, DW_AT_decl_line, 0);
  uint64_t best = 0;
  g_autoptr(GArray) functions = tl_debug_info_list_functions(info, outlined);
  for (unsigned i = 0; i < functions->len; i++) {
    Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
    uint64_t start = tl_die_number(function, DW_AT_decl_line, 0);
    Dwarf_Die scope;
    if (start > best && start <= line && !dwarf_hasattr(function, DW_AT_declaration) &&
        dwarf_diename(function) && !is_outlined(dwarf_diename(function)) &&
        g_strcmp0(tl_debug_info_file(info, function, DW_AT_decl_file), file) == 0 &&
        !(tl_debug_info_find_scope(info, function, &scope) && is_type(&scope) &&
          !dwarf_diename(&scope))) {
      best = start;
      *found = *function;
    }
  }
  return best > 0;
}

/* NULL for a lambda's, which numbers it where the line would say more. */
static char *name_from_symbol(Dwarf_Die *die) {
  const char *symbol = tl_die_symbol(die);
  if (!symbol || is_type(die) ||
      !(g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R")))
    return NULL;
  g_autofree char *name = tl_demangle_name(symbol);
  return strstr(name, "{lambda") && strcmp(name, symbol) != 0 ? NULL : g_steal_pointer(&name);
}

static char *own_name(Dwarf_Die *die) {
  const char *name = dwarf_diename(die);
  if (is_type(die) && (!name || g_str_has_prefix(name, "<lambda")))
    return g_strdup_printf("{lambda:%" G_GUINT64_FORMAT "}",
                           tl_die_number(die, DW_AT_decl_line, 0));
  return name ? tl_demangle_shorten(name) : NULL;
}

static char *name_at_depth(TlDebugInfo *info, Dwarf_Die *die, unsigned depth) {
  if (depth > TL_DEBUG_INFO_MAX_DEPTH)
    return NULL;
  Dwarf_Die scope;
  const char *plain = dwarf_diename(die);
  if (is_outlined(plain) || is_outlined(tl_die_symbol(die))) {
    if ((tl_debug_info_find_scope(info, die, &scope) && dwarf_tag(&scope) == DW_TAG_subprogram) ||
        (plain && *plain == '.' && find_preceding_function(info, die, &scope)))
      return name_at_depth(info, &scope, depth + 1);
    return plain ? tl_demangle_name(plain) : NULL;
  }
  char *name = name_from_symbol(die);
  if (name)
    return name;

  g_autofree char *own = own_name(die);
  g_autofree char *outer =
      tl_debug_info_find_scope(info, die, &scope) ? name_at_depth(info, &scope, depth + 1) : NULL;
  if (!own)
    return dwarf_tag(die) == DW_TAG_namespace ? g_steal_pointer(&outer) : NULL;
  if (outer && g_str_has_suffix(outer, "}") && strcmp(own, "operator()") == 0)
    return g_steal_pointer(&outer);
  return outer ? g_strconcat(outer, "::", own, NULL) : g_steal_pointer(&own);
}

char *tl_die_name(TlDebugInfo *info, Dwarf_Die *die) {
  return name_at_depth(info, die, 0);
}
