/* Says what is at an address in one module, from its DWARF or else its ELF symbols. */
#pragma once

#include "core/model/run.h"
#include "core/symbols/module-files.h"
#include "core/symbols/unwind.h"

typedef struct TlModuleReader TlModuleReader;

/* Takes files. Strings are interned in run. Without read_lines, only ELF symbols are used. */
TlModuleReader *tl_module_reader_new(TlRun *run, TlModuleFiles *files, bool read_lines);
void tl_module_reader_free(TlModuleReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlModuleReader, tl_module_reader_free)

/* The best that it can give. */
TlSymbolStatus tl_module_reader_status(const TlModuleReader *reader);

/* Judged by the units that have given frames so far. */
bool tl_module_reader_seems_optimised(const TlModuleReader *reader);

/* The TlFrame at an address in code, innermost first and at least one, without module and address.
 * A function's first address gives just that function, at the line that names it. */
GArray *tl_module_reader_frames(TlModuleReader *reader, uint64_t address);

bool tl_module_reader_unwind(TlModuleReader *reader, uint64_t address, TlStackCopy *copy);
bool tl_module_reader_find_function(TlModuleReader *reader, const char *symbol, uint64_t *address);

/* The jumps of tl_tail_call_find(). */
GArray *tl_module_reader_tail_calls(TlModuleReader *reader, uint64_t address, const char *callee);

/* As tl_heap_name_find(), for the frame at address that is inside this many others there. */
const char *tl_module_reader_member(TlModuleReader *reader, uint64_t address, unsigned outer_frames,
                                    TlObjectType type, const char *line);

/* The name of the static variable, or part of one, at address; NULL if unknown. Sets the file and
 * line of definition if they are known. */
const char *tl_module_reader_variable(TlModuleReader *reader, uint64_t address,
                                      TlFrame *definition);
