/* Changes the modules of interest of a result, without running its program again. */
#pragma once

#include "core/model/run.h"

/* Adds and removes the modules with exactly these paths, chooses the user frames again, and
 * rewrites the result if anything changed. Either list may be NULL. Returns the changed run; runs
 * that were opened earlier stay as they were. Takes as long as copying the file. */
TlRun *tl_interest_change(const char *result, const char *const *added, const char *const *removed,
                          GError **error);
