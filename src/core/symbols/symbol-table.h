/* The functions and variables that a module's ELF symbol tables name, by address. */
#pragma once

#include "core/symbols/module-files.h"

typedef struct TlSymbolTable TlSymbolTable;

typedef struct {
  const char *name; /* mangled */
  uint64_t start;
  uint64_t end;
} TlSymbol;

/* files must outlive it. */
TlSymbolTable *tl_symbol_table_new(const TlModuleFiles *files);
void tl_symbol_table_free(TlSymbolTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSymbolTable, tl_symbol_table_free)

/* Only a symbol whose extent holds address: the nearest one would be wrong in stripped files. */
bool tl_symbol_table_find(const TlSymbolTable *table, uint64_t address, TlSymbol *symbol);
/* The name, without folders, of the source file that defines what is at address or else was linked
 * a little before it. NULL if there is no telling. */
const char *tl_symbol_table_guess_source(const TlSymbolTable *table, uint64_t address);
/* O(symbols). */
bool tl_symbol_table_address_of(const TlSymbolTable *table, const char *name, uint64_t *address);
