/* Turns addresses in a run's modules into frames and variable names. */
#pragma once

#include "core/model/run.h"
#include "core/symbols/symbol-search.h"
#include "core/symbols/unwind.h"

typedef struct TlSymbols TlSymbols;

/* Resolves into run, which must outlive it. A module is opened when it is first needed, and its
 * TlModule.symbols is set then. A file whose build-id is not the module's is never used. */
TlSymbols *tl_symbols_new(TlRun *run, GCancellable *cancellable);
/* The same, for a search other than that of the usual places and the user's debuginfod servers.
 * What search points to must outlive it. */
TlSymbols *tl_symbols_new_searching(TlRun *run, const TlSymbolSearch *search);
void tl_symbols_free(TlSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSymbols, tl_symbols_free)

/* Opens a module, even downloading for one that is not of interest, and says what it found without
 * changing the run. */
TlSymbolStatus tl_symbols_search(TlSymbols *symbols, TlModuleId module);

/* Appends to frames (TlFrameId) those at an address in module's file, innermost first: at least
 * one, also for module 0. For a return address, pass the address before it. Each address adds its
 * frames to the run only once. */
void tl_symbols_add_frames(TlSymbols *symbols, TlModuleId module, uint64_t address, GArray *frames);

/* For a stack's innermost call site, which entered callee ("pthread_mutex_unlock"): if the call
 * really went to a function that ends by jumping there, appends the frames that are missing. Where
 * several jumps could have been taken it appends none, and the caller's line stands. */
void tl_symbols_add_tail_frames(TlSymbols *symbols, TlModuleId module, uint64_t address,
                                const char *callee, GArray *frames);

/* Moves copy from its frame at address to the caller's. */
bool tl_symbols_unwind(TlSymbols *symbols, TlModuleId module, uint64_t address, TlStackCopy *copy);
/* Where a program's own code begins: Fortran's main program, or else main(). */
bool tl_symbols_find_main(TlSymbols *symbols, TlModuleId module, uint64_t *address);

/* Names a static object from its module and module_address. If no init call was seen, also makes
 * its definition its created_stack and origin. */
void tl_symbols_name_object(TlSymbols *symbols, TlObjectId object);

/* Names any other object after the member that it is, if that can be told at its created_stack. */
void tl_symbols_name_member(TlSymbols *symbols, TlObjectId object);

/* Sets the status of modules of interest that were never needed, fills run->sources, and diagnoses
 * the modules of interest that lack symbols. */
void tl_symbols_finish(TlSymbols *symbols, bool embed_sources);
