/* Adds symbols to a run that was recorded without them. */
#pragma once

#include "core/model/run.h"
#include "core/symbols/symbol-search.h"

/* Looks for each module that the run's stacks and objects use, by its build-id, and where it finds
 * better symbols than the run has, resolves that module's frames and variables again. Nothing is
 * ever made worse. Stack ids stay as they are; frame ids do not. Returns the TlModuleId of the
 * improved modules, or NULL if the search was cancelled, and leaves the run alone if there are
 * none. */
GArray *tl_late_symbols_add(TlRun *run, const TlSymbolSearch *search, GError **error);
