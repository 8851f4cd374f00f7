/* Names an object that is not static by the member that it is: "Queue::mutex". */
#pragma once

#include "core/model/terms.h"
#include "core/symbols/debug-info.h"

/* scopes (Dwarf_Die) are a function and the blocks in it around a use of the object. line is the
 * source text of that use, or NULL. Returns NULL unless just one member fits. */
char *tl_heap_name_find(TlDebugInfo *info, GArray *scopes, TlObjectType type, const char *line);
