/* Says which part of a variable is at an offset. */
#pragma once

#include "core/symbols/debug-info.h"

/* Appends members and indices, as in ".shards[3].lock", down to the outermost type that belongs to
 * a library. std::array counts as an array. */
void tl_member_path_append(GString *name, TlDebugInfo *info, Dwarf_Die *variable, uint64_t offset);
