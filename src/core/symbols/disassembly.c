/* Decodes with Capstone, from the start of the function: on x86 no other place is sure to be the
 * start of an instruction. */
#include "config.h"

#include "core/symbols/disassembly.h"

#include "core/symbols/demangle.h"
#include "core/symbols/symbol-table.h"

#include <capstone/capstone.h>
#include <glib/gi18n.h>

/* Instructions shown on each side of the marked one. */
#define REACH 1000
#define LONGEST_INSTRUCTION 15

typedef struct {
  const TlElfFile *file;
  const TlSymbolTable *table;
  csh capstone;
} Decoder;

/* Even a stripped file lists where its functions start, in the table that unwinders search. */
static bool find_in_unwind_table(const TlElfFile *file, uint64_t address, TlSymbol *function) {
  /* Version 1, and the encodings that linkers use: pairs of 32-bit offsets from the table. */
  static const uint8_t usual[] = {0x01, 0x1b, 0x03, 0x3b};
  Elf_Scn *section = tl_elf_file_section(file, ".eh_frame_hdr");
  GElf_Shdr header;
  const Elf_Data *data = gelf_getshdr(section, &header) ? elf_rawdata(section, NULL) : NULL;
  if (!data || data->d_size < sizeof usual || memcmp(data->d_buf, usual, sizeof usual) != 0)
    return false;
  *function = (TlSymbol){.end = UINT64_MAX};
  int32_t pair[2];
  for (size_t at = 3 * sizeof *pair; at + sizeof pair <= data->d_size; at += sizeof pair) {
    memcpy(pair, (const char *)data->d_buf + at, sizeof pair);
    uint64_t start = header.sh_addr + (uint64_t)(int64_t)pair[0];
    if (start > address) {
      function->end = start;
      break;
    }
    function->start = start;
  }
  return function->start != 0;
}

/* The symbol whose address the loader stores in a slot of the global offset table. */
static const char *name_of_slot(const TlElfFile *file, uint64_t slot) {
  static const char *const tables[] = {".rela.plt", ".rela.dyn"};
  Elf_Scn *symbols = tl_elf_file_section(file, ".dynsym");
  GElf_Shdr header;
  for (size_t t = 0; t < G_N_ELEMENTS(tables) && gelf_getshdr(symbols, &header); t++) {
    Elf_Data *data = elf_getdata(tl_elf_file_section(file, tables[t]), NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++)
      if (relocation.r_offset == slot && GELF_R_SYM(relocation.r_info) &&
          gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol))
        return elf_strptr(file->elf, header.sh_link, symbol.st_name);
  }
  return NULL;
}

static const char *name_through_slot(const Decoder *decoder, const cs_insn *branch) {
  const cs_x86_op *operand = &branch->detail->x86.operands[0];
  if (operand->type != X86_OP_MEM || operand->mem.base != X86_REG_RIP)
    return NULL;
  return name_of_slot(decoder->file, branch->address + branch->size + (uint64_t)operand->mem.disp);
}

/* A stub in the procedure linkage table is a jump through a slot, perhaps after an endbr64. */
static const char *name_of_stub(const Decoder *decoder, uint64_t address) {
  size_t length;
  const uint8_t *code = tl_elf_file_code(decoder->file, address, &length);
  cs_insn *stub = NULL;
  size_t count = code ? cs_disasm(decoder->capstone, code, length, address, 2, &stub) : 0;
  size_t jump = count && stub->id == X86_INS_ENDBR64;
  const char *name =
      jump < count && stub[jump].id == X86_INS_JMP ? name_through_slot(decoder, &stub[jump]) : NULL;
  cs_free(stub, count);
  return name;
}

static char *name_target(const Decoder *decoder, const cs_insn *instruction) {
  if (instruction->id != X86_INS_CALL && instruction->id != X86_INS_JMP)
    return NULL;
  const cs_x86_op *operand = &instruction->detail->x86.operands[0];
  const char *name = name_through_slot(decoder, instruction);
  TlSymbol symbol;
  if (operand->type == X86_OP_IMM) {
    uint64_t target = (uint64_t)operand->imm;
    if (!tl_symbol_table_find(decoder->table, target, &symbol))
      name = name_of_stub(decoder, target);
    else if (symbol.start == target)
      name = symbol.name;
  }
  g_autofree char *readable = name ? tl_demangle_name(name) : NULL;
  return readable ? g_utf8_make_valid(readable, -1) : NULL;
}

static void clear_instruction(void *data) {
  TlInstruction *instruction = data;
  g_free(instruction->text);
  g_free(instruction->target);
}

static TlDisassembly *decode(const Decoder *decoder, const TlSymbol *function, uint64_t address) {
  size_t length;
  const uint8_t *code = tl_elf_file_code(decoder->file, function->start, &length);
  if (!code)
    return NULL;
  length = MIN(length, function->end - function->start);
  g_autoptr(TlDisassembly) disassembly = g_new0(TlDisassembly, 1);
  GArray *list = disassembly->instructions = g_array_new(FALSE, FALSE, sizeof(TlInstruction));
  g_array_set_clear_func(list, clear_instruction);

  bool found = false;
  cs_insn *decoded = cs_malloc(decoder->capstone);
  uint64_t next = function->start;
  while ((!found || list->len <= disassembly->marked + REACH) &&
         cs_disasm_iter(decoder->capstone, &code, &length, &next, decoded)) {
    if (next + REACH * LONGEST_INSTRUCTION < address)
      continue;
    if (!found && address < next) {
      found = true;
      g_array_remove_range(list, 0, list->len - MIN(list->len, REACH));
      disassembly->marked = list->len;
    }
    char *text = g_strchomp(g_strconcat(decoded->mnemonic, " ", decoded->op_str, NULL));
    TlInstruction instruction = {decoded->address, text, name_target(decoder, decoded)};
    g_array_append_val(list, instruction);
  }
  cs_free(decoded, 1);
  return found ? g_steal_pointer(&disassembly) : NULL;
}

static TlDisassembly *decode_function(const TlModuleFiles *files, uint64_t address) {
  g_autoptr(TlSymbolTable) table = tl_symbol_table_new(files);
  Decoder decoder = {files->binary, table};
  TlSymbol function;
  GElf_Ehdr header;
  if (!gelf_getehdr(decoder.file->elf, &header) || header.e_machine != EM_X86_64 ||
      !(tl_symbol_table_find(table, address, &function) ||
        find_in_unwind_table(decoder.file, address, &function)) ||
      cs_open(CS_ARCH_X86, CS_MODE_64, &decoder.capstone) != CS_ERR_OK)
    return NULL;
  cs_option(decoder.capstone, CS_OPT_DETAIL, CS_OPT_ON);
  cs_option(decoder.capstone, CS_OPT_SKIPDATA, CS_OPT_ON);
  TlDisassembly *disassembly = decode(&decoder, &function, address);
  cs_close(&decoder.capstone);
  return disassembly;
}

TlDisassembly *tl_disassembly_new(const TlModule *module, uint64_t address, GError **error) {
  if (!module->path) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("This code was in no file: the program may have generated it."));
    return NULL;
  }
  g_autofree char *name = g_filename_display_name(module->path);
  if (!module->build_id) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("%s had no build-id, so there is no telling whether it has changed. Link it with "
                  "-Wl,--build-id."),
                name);
    return NULL;
  }
  g_autoptr(TlModuleFiles) files =
      tl_module_files_find(module->path, module->build_id, &(TlSymbolSearch){0});
  if (!files->binary) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("%s has been removed or rebuilt since the run."), name);
    return NULL;
  }
  TlDisassembly *disassembly = decode_function(files, address);
  if (!disassembly)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("%s has no x86-64 function at this address."), name);
  return disassembly;
}

void tl_disassembly_free(TlDisassembly *disassembly) {
  g_array_unref(disassembly->instructions);
  g_free(disassembly);
}
