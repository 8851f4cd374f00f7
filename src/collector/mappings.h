/* Finds the file behind an object that is shared between processes, since each may see it at
 * another address. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether address is in a shared mapping, which is written if it is new. Call within the log. */
__attribute__((visibility("hidden"))) bool tl_mappings_announce(uintptr_t address);
