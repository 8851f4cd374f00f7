/* Tells the user which modules of interest lack symbols, and what to do about it. */
#pragma once

#include "core/model/run.h"

/* Adds a diagnostic for each status short of lines that a module of interest has. */
void tl_missing_symbols_diagnose(TlRun *run);
/* Removes those diagnostics again, before the statuses change. */
void tl_missing_symbols_retract(TlRun *run);
