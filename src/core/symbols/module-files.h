/* The files that describe one module: itself, and what was stripped from it. */
#pragma once

#include "core/model/terms.h"
#include "core/symbols/elf-file.h"
#include "core/symbols/symbol-search.h"

/* Any of them may be NULL. All belong to the build that was asked for. */
typedef struct {
  TlElfFile *binary;
  TlElfFile *debug;  /* separate debug information */
  TlElfFile *common; /* what dwz moved out of the debug information */
  TlElfFile *mini;   /* MiniDebugInfo */
} TlModuleFiles;

/* Finds them without reading any debug information. Without a build_id, the file at path is taken
 * on trust. */
TlModuleFiles *tl_module_files_find(const char *path, const char *build_id,
                                    const TlSymbolSearch *search);
void tl_module_files_free(TlModuleFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlModuleFiles, tl_module_files_free)

void tl_module_files_close_descriptors(TlModuleFiles *files);
/* The one that holds usable DWARF, or NULL. */
const TlElfFile *tl_module_files_with_lines(const TlModuleFiles *files);
TlSymbolStatus tl_module_files_status(const TlModuleFiles *files);
