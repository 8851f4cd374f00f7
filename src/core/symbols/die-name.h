/* What the user calls a function, type or variable that DWARF describes. */
#pragma once

#include "core/symbols/debug-info.h"

/* Qualified, without parameters or template arguments: "Pool::run", "main::{lambda:41}". The body
 * of an OpenMP construct has the name of the function around it. NULL if it has no name. */
char *tl_die_name(TlDebugInfo *info, Dwarf_Die *die);
