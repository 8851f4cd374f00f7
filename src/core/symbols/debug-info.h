/* A module's DWARF, indexed a unit at a time: a large program's other units are never read. */
#pragma once

#include "core/symbols/module-files.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Deeper nesting, or a longer chain of references, is taken for damage. */
#define TL_DEBUG_INFO_MAX_DEPTH 128

typedef struct TlDebugInfo TlDebugInfo;

/* NULL if files, which must outlive it, have no DWARF that can be read. */
TlDebugInfo *tl_debug_info_new(const TlModuleFiles *files);
void tl_debug_info_free(TlDebugInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDebugInfo, tl_debug_info_free)

/* Whether any unit with code that has been read so far may have been optimised. */
bool tl_debug_info_seems_optimised(const TlDebugInfo *info);

/* The unit whose code holds address. Of a split unit, this is the skeleton, which has the lines. */
bool tl_debug_info_find_unit(TlDebugInfo *info, uint64_t address, Dwarf_Die *unit);
/* The function whose own code, or code inlined into it, holds address. */
bool tl_debug_info_find_function(TlDebugInfo *info, Dwarf_Die *unit, uint64_t address,
                                 Dwarf_Die *function);
/* The static variable that starts at address. Units are searched from the one called source, which
 * may be NULL or wrong, on. */
bool tl_debug_info_find_variable(TlDebugInfo *info, uint64_t address, const char *source,
                                 Dwarf_Die *variable);
/* The function, type, namespace or Fortran module that declares a function, type or variable. */
bool tl_debug_info_find_scope(TlDebugInfo *info, Dwarf_Die *die, Dwarf_Die *scope);
/* All functions of die's unit, as Dwarf_Die, whether or not they have code. */
GArray *tl_debug_info_list_functions(TlDebugInfo *info, Dwarf_Die *die);

/* A normalised path for a file name in die's unit, absolute wherever that can be told. It belongs
 * to info. NULL stays NULL. */
const char *tl_debug_info_path(TlDebugInfo *info, Dwarf_Die *die, const char *name);
/* Likewise for the file that DW_AT_decl_file or DW_AT_call_file names. */
const char *tl_debug_info_file(TlDebugInfo *info, Dwarf_Die *die, unsigned attribute);
