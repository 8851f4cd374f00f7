/* libdw's own address look-up needs .debug_aranges, which Clang does not write, and it finds an
 * entry's parent by reading its unit again. These indexes replace both. */
#include "core/symbols/debug-info.h"

#include "core/symbols/die.h"
#include "core/symbols/optimisation.h"
#include "core/symbols/range-index.h"
#include "core/symbols/source-path.h"

#define NO_SCOPE UINT32_MAX

typedef struct {
  Dwarf_Die die;
  uint32_t scope;
} Declaration;

typedef struct {
  GArray *declarations; /* in the order of the file */
  GArray *functions;    /* ranges of declarations */
} UnitIndex;

typedef struct {
  uint64_t address; /* first, to serve as the key */
  Dwarf_Die die;
} Variable;

struct TlDebugInfo {
  Dwarf *dwarf;
  Dwarf *common;
  const char *module;
  bool optimised;
  GArray *units; /* Dwarf_Die */
  GArray *unit_ranges;
  GHashTable *indexes;   /* Dwarf_CU to UnitIndex */
  GHashTable *visited;   /* the Dwarf_CU whose variables are known */
  GHashTable *variables; /* Variable */
  GHashTable *paths;     /* libdw's copy of a file name, by identity, to its path */
};

static void free_index(void *data) {
  UnitIndex *index = data;
  g_array_unref(index->declarations);
  g_array_unref(index->functions);
  g_free(index);
}

/* Of several copies of an inline function, the linker keeps the first, so that ranks highest. */
static void add_ranges(GArray *ranges, Dwarf_Die *die, uint32_t item) {
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
    if (start > 1) /* linkers move the code that they discard to 0 or 1 */
      tl_range_index_add(ranges, start, end, item, UINT32_MAX - item);
}

TlDebugInfo *tl_debug_info_new(const TlModuleFiles *files) {
  const TlElfFile *file = tl_module_files_with_lines(files);
  Dwarf *dwarf = file ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
  if (!dwarf)
    return NULL;
  g_autoptr(TlDebugInfo) info = g_new0(TlDebugInfo, 1);
  info->dwarf = dwarf;
  info->module = files->binary ? files->binary->path : file->path;
  info->units = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
  info->unit_ranges = tl_range_index_new();
  info->indexes = g_hash_table_new_full(NULL, NULL, NULL, free_index);
  info->visited = g_hash_table_new(NULL, NULL);
  info->variables = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  info->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  if (files->common) {
    info->common = dwarf_begin_elf(files->common->elf, DWARF_C_READ, NULL);
    if (!info->common)
      return NULL;
    dwarf_setalt(dwarf, info->common);
  }

  Dwarf_Die unit;
  uint8_t type;
  for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit, NULL) == 0;) {
    if (type == DW_UT_compile || type == DW_UT_skeleton) {
      add_ranges(info->unit_ranges, &unit, info->units->len);
      g_array_append_val(info->units, unit);
    }
  }
  tl_range_index_sort(info->unit_ranges);
  return info->units->len ? g_steal_pointer(&info) : NULL;
}

void tl_debug_info_free(TlDebugInfo *info) {
  g_hash_table_unref(info->paths);
  g_hash_table_unref(info->variables);
  g_hash_table_unref(info->visited);
  g_hash_table_unref(info->indexes);
  g_array_unref(info->unit_ranges);
  g_array_unref(info->units);
  dwarf_end(info->dwarf);
  dwarf_end(info->common);
  g_free(info);
}

static bool static_address(Dwarf_Die *variable, uint64_t *address) {
  Dwarf_Attribute location;
  Dwarf_Block block;
  /* The first byte sets most locals aside, before libdw decodes and keeps their expressions. */
  if (dwarf_formblock(dwarf_attr(variable, DW_AT_location, &location), &block) != 0 ||
      !block.length)
    return false;
  uint8_t code = block.data[0];
  Dwarf_Op *operations;
  size_t count;
  if ((code != DW_OP_addr && code != DW_OP_addrx && code != DW_OP_GNU_addr_index) ||
      dwarf_getlocation(&location, &operations, &count) != 0 || count != 1)
    return false;
  *address = operations->number;
  Dwarf_Attribute indexed;
  return code == DW_OP_addr || (dwarf_getlocation_attr(&location, operations, &indexed) == 0 &&
                                dwarf_formaddr(&indexed, address) == 0);
}

static bool is_scope(int tag) {
  return tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module ||
         tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* Notes the static variables under parent and, given an index, every declaration. */
static void visit(TlDebugInfo *info, UnitIndex *index, Dwarf_Die *parent, uint32_t scope,
                  unsigned depth) {
  if (depth > TL_DEBUG_INFO_MAX_DEPTH)
    return;
  Dwarf_Die child;
  TL_DIE_FOR_CHILDREN(&child, parent) {
    int tag = dwarf_tag(&child);
    uint32_t position = index ? index->declarations->len : NO_SCOPE;
    if (index && (is_scope(tag) || tag == DW_TAG_variable || tag == DW_TAG_member)) {
      Declaration declaration = {child, scope};
      g_array_append_val(index->declarations, declaration);
      if (tag == DW_TAG_subprogram)
        add_ranges(index->functions, &child, position);
    }
    Variable variable = {.die = child};
    if (tag == DW_TAG_variable && static_address(&child, &variable.address))
      g_hash_table_add(info->variables, g_memdup2(&variable, sizeof variable));
    if (is_scope(tag))
      visit(info, index, &child, position, depth + 1);
    else if (tag == DW_TAG_lexical_block || tag == DW_TAG_common_block)
      visit(info, index, &child, scope, depth + 1);
  }
}

/* The unit that has the entries: for a skeleton, the one in its .dwo file. */
static Dwarf_Die full_unit(Dwarf_CU *cu) {
  Dwarf_Die unit = {0};
  Dwarf_Die split = {0};
  uint8_t type = 0;
  dwarf_cu_info(cu, NULL, &type, &unit, NULL, NULL, NULL, NULL);
  if (type == DW_UT_skeleton)
    dwarf_cu_info(cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
  return split.addr ? split : unit;
}

static const UnitIndex *index_of(TlDebugInfo *info, const Dwarf_Die *die) {
  Dwarf_Die unit = full_unit(die->cu);
  UnitIndex *index = g_hash_table_lookup(info->indexes, unit.cu);
  if (!index) {
    index = g_new(UnitIndex, 1);
    index->declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));
    index->functions = tl_range_index_new();
    visit(info, index, &unit, NO_SCOPE, 0);
    tl_range_index_sort(index->functions);
    info->optimised |= index->functions->len && tl_optimisation_judge(&unit) >= 0;
    g_hash_table_insert(info->indexes, unit.cu, index);
    g_hash_table_add(info->visited, unit.cu);
  }
  return index;
}

bool tl_debug_info_seems_optimised(const TlDebugInfo *info) {
  return info->optimised;
}

bool tl_debug_info_find_unit(TlDebugInfo *info, uint64_t address, Dwarf_Die *unit) {
  const TlAddressRange *range = tl_range_index_find(info->unit_ranges, address);
  if (range)
    *unit = g_array_index(info->units, Dwarf_Die, range->item);
  return range != NULL;
}

bool tl_debug_info_find_function(TlDebugInfo *info, Dwarf_Die *unit, uint64_t address,
                                 Dwarf_Die *function) {
  const UnitIndex *index = index_of(info, unit);
  const TlAddressRange *range = tl_range_index_find(index->functions, address);
  if (range)
    *function = g_array_index(index->declarations, Declaration, range->item).die;
  return range != NULL;
}

static unsigned find_unit_called(TlDebugInfo *info, const char *source) {
  for (unsigned i = 0; source && i < info->units->len; i++) {
    const char *path = dwarf_diename(&g_array_index(info->units, Dwarf_Die, i));
    if (path && strcmp(basename(path), source) == 0)
      return i;
  }
  return 0;
}

bool tl_debug_info_find_variable(TlDebugInfo *info, uint64_t address, const char *source,
                                 Dwarf_Die *variable) {
  const Variable *found = g_hash_table_lookup(info->variables, &address);
  unsigned first = found ? 0 : find_unit_called(info, source);
  for (unsigned i = 0; !found && i < info->units->len; i++) {
    Dwarf_Die unit =
        full_unit(g_array_index(info->units, Dwarf_Die, (first + i) % info->units->len).cu);
    if (g_hash_table_add(info->visited, unit.cu)) {
      visit(info, NULL, &unit, NO_SCOPE, 0);
      found = g_hash_table_lookup(info->variables, &address);
    }
  }
  if (found)
    *variable = found->die;
  return found != NULL;
}

static int compare_declarations(const void *left, const void *right) {
  const char *a = ((const Declaration *)left)->die.addr;
  const char *b = ((const Declaration *)right)->die.addr;
  return (a > b) - (a < b);
}

bool tl_debug_info_find_scope(TlDebugInfo *info, Dwarf_Die *die, Dwarf_Die *scope) {
  /* A definition may stand anywhere; its first declaration is the one inside its scope. */
  Declaration wanted = {*die};
  for (unsigned i = 0; i < TL_DEBUG_INFO_MAX_DEPTH; i++)
    if (!tl_die_follow(&wanted.die, DW_AT_abstract_origin, &wanted.die) &&
        !tl_die_follow(&wanted.die, DW_AT_specification, &wanted.die))
      break;
  GArray *declarations = index_of(info, &wanted.die)->declarations;
  unsigned position;
  if (!g_array_binary_search(declarations, &wanted, compare_declarations, &position))
    return false;
  position = g_array_index(declarations, Declaration, position).scope;
  if (position != NO_SCOPE)
    *scope = g_array_index(declarations, Declaration, position).die;
  return position != NO_SCOPE;
}

GArray *tl_debug_info_list_functions(TlDebugInfo *info, Dwarf_Die *die) {
  GArray *declarations = index_of(info, die)->declarations;
  GArray *functions = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
  for (unsigned i = 0; i < declarations->len; i++) {
    Dwarf_Die *candidate = &g_array_index(declarations, Declaration, i).die;
    if (dwarf_tag(candidate) == DW_TAG_subprogram)
      g_array_append_vals(functions, candidate, 1);
  }
  return functions;
}

const char *tl_debug_info_path(TlDebugInfo *info, Dwarf_Die *die, const char *name) {
  char *path = g_hash_table_lookup(info->paths, name);
  Dwarf_Die unit;
  if (!path && name && dwarf_diecu(die, &unit, NULL, NULL)) {
    path = tl_source_path_resolve(name, tl_die_string(&unit, DW_AT_comp_dir), info->module);
    g_hash_table_insert(info->paths, (void *)name, path);
  }
  return path;
}

const char *tl_debug_info_file(TlDebugInfo *info, Dwarf_Die *die, unsigned attribute) {
  /* Not dwarf_decl_file(), which takes file 0 for none, although DWARF 5 uses it. */
  Dwarf_Attribute value;
  Dwarf_Word number;
  Dwarf_Die unit;
  Dwarf_Half version;
  Dwarf_Files *files;
  if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), &number) != 0 ||
      !dwarf_cu_die(value.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
      (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return NULL;
  return tl_debug_info_path(info, &unit, dwarf_filesrc(files, number, NULL, NULL));
}
