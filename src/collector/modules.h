/* Tells import which modules are at which addresses, without taking the loader's locks. */
#pragma once

#include "collector/log.h"

#include <link.h>

#pragma GCC visibility push(hidden)
/* Rises when a module is unloaded. What was learnt about an address holds for one generation. */
extern _Atomic uint32_t tl_modules_generation;

/* Rises with each dlclose(), whether or not anything is being recorded. */
extern _Atomic uint32_t tl_modules_closes;

/* The loader's entry for the module at address, or NULL. */
const struct link_map *tl_modules_find(uintptr_t address);
/* Writes the module at address, if it is new. Call between tl_log_enter() and tl_log_leave(). */
void tl_modules_announce(uintptr_t address);
/* Writes every new module. Call only when none can be unloaded meanwhile. */
void tl_modules_announce_all(void);

bool tl_modules_is_collector(uintptr_t address);
/* The collector's path, as LD_PRELOAD has it. */
const char *tl_modules_collector(void);
const char *tl_modules_executable(void);
#pragma GCC visibility pop
