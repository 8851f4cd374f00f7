/* Merges the symbol tables of a module's files into one index. */
#include "core/symbols/symbol-table.h"

#include "core/symbols/range-index.h"

typedef struct {
  const char *name;
  const char *source; /* known for local symbols only */
} Entry;

struct TlSymbolTable {
  GArray *entries;
  GArray *ranges;
};

/* Of several names for one address, people know the public and the short one. */
static uint32_t rank_of(const GElf_Sym *symbol, const char *name) {
  uint32_t underscores = (uint32_t)MIN(strspn(name, "_"), 3);
  uint32_t is_public = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
  return is_public << 10 | (3 - underscores) << 8 | (255 - (uint32_t)strnlen(name, 255));
}

static bool add_section(TlSymbolTable *table, const TlElfFile *file, const char *section_name) {
  Elf_Scn *section = tl_elf_file_section(file, section_name);
  GElf_Shdr header;
  Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
  if (!data)
    return false;
  const char *source = NULL;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
    int type = GELF_ST_TYPE(symbol.st_info);
    const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
    if (type == STT_FILE)
      source = name && *name ? name : NULL;
    if (!name || !*name || symbol.st_shndx == SHN_UNDEF ||
        (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_OBJECT))
      continue;
    tl_range_index_add(table->ranges, symbol.st_value, symbol.st_value + symbol.st_size,
                       table->entries->len, rank_of(&symbol, name));
    Entry entry = {name, GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? source : NULL};
    g_array_append_val(table->entries, entry);
  }
  return true;
}

TlSymbolTable *tl_symbol_table_new(const TlModuleFiles *files) {
  TlSymbolTable *table = g_new(TlSymbolTable, 1);
  table->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  table->ranges = tl_range_index_new();
  if (!add_section(table, files->debug, ".symtab") &&
      !add_section(table, files->binary, ".symtab")) {
    add_section(table, files->mini, ".symtab");
    add_section(table, files->binary, ".dynsym");
  }
  tl_range_index_sort(table->ranges);
  return table;
}

void tl_symbol_table_free(TlSymbolTable *table) {
  g_array_unref(table->entries);
  g_array_unref(table->ranges);
  g_free(table);
}

bool tl_symbol_table_find(const TlSymbolTable *table, uint64_t address, TlSymbol *symbol) {
  const TlAddressRange *range = tl_range_index_find(table->ranges, address);
  if (range)
    *symbol = (TlSymbol){g_array_index(table->entries, Entry, range->item).name, range->start,
                         range->end};
  return range != NULL;
}

const char *tl_symbol_table_guess_source(const TlSymbolTable *table, uint64_t address) {
  const TlAddressRange *first = (const TlAddressRange *)table->ranges->data;
  const TlAddressRange *range = tl_range_index_find(table->ranges, address);
  for (ptrdiff_t i = range ? range - first : -1; i >= 0; i--) {
    const char *source = g_array_index(table->entries, Entry, first[i].item).source;
    if (source)
      return source;
  }
  return NULL;
}

bool tl_symbol_table_address_of(const TlSymbolTable *table, const char *name, uint64_t *address) {
  for (guint i = 0; i < table->ranges->len; i++) {
    const TlAddressRange *range = &g_array_index(table->ranges, TlAddressRange, i);
    if (g_str_equal(g_array_index(table->entries, Entry, range->item).name, name)) {
      *address = range->start;
      return true;
    }
  }
  return false;
}
