/* Combines the line table, the tree of inlined calls and the symbol table into frames. */
#include "core/symbols/module-reader.h"

#include "core/symbols/demangle.h"
#include "core/symbols/die-name.h"
#include "core/symbols/die.h"
#include "core/symbols/heap-name.h"
#include "core/symbols/member-path.h"
#include "core/symbols/runtime.h"
#include "core/symbols/symbol-table.h"
#include "core/symbols/tail-call.h"

struct TlModuleReader {
  TlRun *run;
  TlModuleFiles *files;
  TlDebugInfo *info;    /* NULL without lines */
  TlSymbolTable *table; /* made on first use */
  Dwarf_CFI *rules;     /* likewise */
  TlSymbolStatus status;
};

TlModuleReader *tl_module_reader_new(TlRun *run, TlModuleFiles *files, bool read_lines) {
  TlModuleReader *reader = g_new0(TlModuleReader, 1);
  reader->run = run;
  reader->files = files;
  reader->info = read_lines ? tl_debug_info_new(files) : NULL;
  reader->status =
      MIN(tl_module_files_status(files), reader->info ? TL_SYMBOLS_LINES : TL_SYMBOLS_NAMES);
  tl_module_files_close_descriptors(files);
  return reader;
}

void tl_module_reader_free(TlModuleReader *reader) {
  g_clear_pointer(&reader->rules, dwarf_cfi_end);
  g_clear_pointer(&reader->table, tl_symbol_table_free);
  g_clear_pointer(&reader->info, tl_debug_info_free);
  tl_module_files_free(reader->files);
  g_free(reader);
}

TlSymbolStatus tl_module_reader_status(const TlModuleReader *reader) {
  return reader->status;
}

bool tl_module_reader_seems_optimised(const TlModuleReader *reader) {
  return reader->info && tl_debug_info_seems_optimised(reader->info);
}

static const char *keep(TlModuleReader *reader, char *text) {
  g_autofree char *owned = text;
  return tl_run_intern(reader->run, owned);
}

static const TlSymbolTable *table_of(TlModuleReader *reader) {
  if (!reader->table)
    reader->table = tl_symbol_table_new(reader->files);
  return reader->table;
}

static bool find_symbol(TlModuleReader *reader, uint64_t address, TlSymbol *symbol) {
  return tl_symbol_table_find(table_of(reader), address, symbol);
}

bool tl_module_reader_find_function(TlModuleReader *reader, const char *symbol, uint64_t *address) {
  return tl_symbol_table_address_of(table_of(reader), symbol, address);
}

bool tl_module_reader_unwind(TlModuleReader *reader, uint64_t address, TlStackCopy *copy) {
  if (!reader->rules && reader->files->binary)
    reader->rules = dwarf_getcfi_elf(reader->files->binary->elf);
  return reader->rules && tl_unwind_step(reader->rules, address, copy);
}

static void place_at_declaration(TlModuleReader *reader, TlFrame *frame, Dwarf_Die *die) {
  frame->file = tl_run_intern(reader->run, tl_debug_info_file(reader->info, die, DW_AT_decl_file));
  frame->line = (uint32_t)tl_die_number(die, DW_AT_decl_line, 0);
}

static void place_at_address(TlModuleReader *reader, TlFrame *frame, Dwarf_Die *unit,
                             uint64_t address) {
  Dwarf_Line *row = dwarf_getsrc_die(unit, address);
  int line;
  if (dwarf_lineno(row, &line) != 0)
    return;
  const char *name = dwarf_linesrc(row, NULL, NULL);
  frame->file = tl_run_intern(reader->run, tl_debug_info_path(reader->info, unit, name));
  frame->line = (uint32_t)line;
}

/* Replaces scope with the block or inlined call directly inside it that holds address. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address) {
  Dwarf_Die child;
  TL_DIE_FOR_CHILDREN(&child, scope) {
    int tag = dwarf_tag(&child);
    if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
        dwarf_haspc(&child, address) > 0) {
      *scope = child;
      return true;
    }
  }
  return false;
}

static void name_after_die(TlModuleReader *reader, TlFrame *frame, Dwarf_Die *die) {
  const char *symbol = tl_die_symbol(die);
  frame->function = keep(reader, tl_die_name(reader->info, die));
  frame->full_name = symbol && g_str_has_prefix(symbol, "_Z")
                         ? keep(reader, tl_demangle_full_name(symbol))
                         : frame->function;
  /* gfortran wraps the program in a main() of its own, and gives it the user's last line. */
  frame->runtime = g_strcmp0(frame->function, "main") == 0 && tl_die_is_fortran(die) &&
                   !dwarf_hasattr_integrate(die, DW_AT_main_subprogram);
}

static void add_described_frames(TlModuleReader *reader, uint64_t address, GArray *frames) {
  Dwarf_Die unit;
  Dwarf_Die scope;
  if (!reader->info || !tl_debug_info_find_unit(reader->info, address, &unit))
    return;
  TlFrame frame = {0};
  if (tl_debug_info_find_function(reader->info, &unit, address, &scope)) {
    name_after_die(reader, &frame, &scope);
    bool entry = tl_die_starts_at(&scope, address);
    if (entry)
      place_at_declaration(reader, &frame, &scope);
    while (!entry && frames->len < TL_DEBUG_INFO_MAX_DEPTH && enter_scope(&scope, address)) {
      if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
        continue;
      frame.file =
          tl_run_intern(reader->run, tl_debug_info_file(reader->info, &scope, DW_AT_call_file));
      frame.line = (uint32_t)tl_die_number(&scope, DW_AT_call_line, 0);
      g_array_prepend_val(frames, frame);
      frame = (TlFrame){.inlined = true};
      name_after_die(reader, &frame, &scope);
    }
  }
  if (!frame.line)
    place_at_address(reader, &frame, &unit, address);
  g_array_prepend_val(frames, frame);
}

GArray *tl_module_reader_frames(TlModuleReader *reader, uint64_t address) {
  GArray *frames = g_array_new(FALSE, TRUE, sizeof(TlFrame));
  add_described_frames(reader, address, frames);
  if (!frames->len)
    g_array_set_size(frames, 1);

  TlFrame *outermost = &g_array_index(frames, TlFrame, frames->len - 1);
  TlSymbol symbol;
  if (!outermost->function && find_symbol(reader, address, &symbol)) {
    outermost->function = keep(reader, tl_demangle_name(symbol.name));
    outermost->full_name = keep(reader, tl_demangle_full_name(symbol.name));
  }
  for (unsigned i = 0; i < frames->len; i++) {
    TlFrame *frame = &g_array_index(frames, TlFrame, i);
    frame->runtime |=
        frame->file ? tl_runtime_owns_source(frame->file) : tl_runtime_owns_name(frame->function);
  }
  return frames;
}

GArray *tl_module_reader_tail_calls(TlModuleReader *reader, uint64_t address, const char *callee) {
  GArray *jumps = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  if (reader->info && reader->files->binary)
    tl_tail_call_find(reader->info, reader->files->binary, address, callee, jumps);
  return jumps;
}

const char *tl_module_reader_member(TlModuleReader *reader, uint64_t address, unsigned outer_frames,
                                    TlObjectType type, const char *line) {
  Dwarf_Die unit, scope;
  if (!reader->info || !tl_debug_info_find_unit(reader->info, address, &unit) ||
      !tl_debug_info_find_function(reader->info, &unit, address, &scope))
    return NULL;
  g_autoptr(GArray) scopes = g_array_new(false, false, sizeof scope);
  g_array_append_val(scopes, scope);
  while (scopes->len < TL_DEBUG_INFO_MAX_DEPTH && enter_scope(&scope, address)) {
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
      if (outer_frames-- == 0)
        break;
      g_array_set_size(scopes, 0);
    }
    g_array_append_val(scopes, scope);
  }
  return keep(reader, tl_heap_name_find(reader->info, scopes, type, line));
}

static GString *variable_from_symbol(const char *symbol) {
  g_autofree char *plain = tl_demangle_name(symbol);
  GString *name = g_string_new(plain);
  /* A C function's static variable is "lock.0" to GCC, and "function.lock" to Clang. */
  const char *dot = strchr(symbol, '.');
  if (dot && (g_ascii_isalpha(dot[1]) || dot[1] == '_') && !strchr(dot + 1, '.'))
    g_string_append_printf(name, "::%s", dot + 1);
  return name;
}

const char *tl_module_reader_variable(TlModuleReader *reader, uint64_t address,
                                      TlFrame *definition) {
  TlSymbol symbol;
  if (!find_symbol(reader, address, &symbol))
    return NULL;
  g_autoptr(GString) name = variable_from_symbol(symbol.name);
  uint64_t offset = address - symbol.start;
  Dwarf_Die variable;
  if (reader->info && tl_debug_info_find_variable(
                          reader->info, symbol.start,
                          tl_symbol_table_guess_source(reader->table, address), &variable)) {
    /* Clang's DWARF loses the function around a static variable once that is inlined. */
    g_autofree char *described = tl_die_name(reader->info, &variable);
    if (described && (strstr(described, "::") || !strstr(name->str, "::")))
      g_string_assign(name, described);
    tl_member_path_append(name, reader->info, &variable, offset);
    place_at_declaration(reader, definition, &variable);
  } else if (offset) {
    g_string_append_printf(name, "+0x%" G_GINT64_MODIFIER "x", offset);
  }
  return tl_run_intern(reader->run, name->str);
}
