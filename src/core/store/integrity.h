/* What the rest of Tautline may take for granted about a run. For the store's own use. */
#pragma once

#include "core/model/run.h"

/* Checks a run that has just been read, and the TlChunkEntry rows for its streams. Returns the name
 * of a table that breaks a rule, or NULL. O(rows). */
const char *tl_integrity_find_damage(const TlRun *run, GArray *chunks);
