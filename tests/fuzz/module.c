/* Any bytes as a program's file: its headers, symbols, DWARF and code are read without harm. */
#include "core/record/program-file.h"
#include "core/symbols/build-facts.h"
#include "core/symbols/disassembly.h"
#include "core/symbols/elf-file.h"
#include "core/symbols/symbols.h"
#include "target.h"

/* A small program has its code and its variables here. */
#define LAST_ADDRESS 0x4400
#define STRIDE 0x29

static void read_addresses(const TlModule *module) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = tl_run_new(shelf);
  TlModuleId id = tl_run_add_module(run, module);
  g_autoptr(TlSymbols) symbols = tl_symbols_new_searching(run, &(TlSymbolSearch){0});
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(TlFrameId));
  for (uint64_t address = 0x1000; address < LAST_ADDRESS; address += STRIDE) {
    tl_symbols_add_tail_frames(symbols, id, address, "nanosleep", frames);
    unsigned before = frames->len;
    tl_symbols_add_frames(symbols, id, address, frames);
    g_assert_cmpuint(frames->len, >, before);
    g_assert_false(tl_run_frame(run, g_array_index(frames, TlFrameId, frames->len - 1))->inlined);
    TlObject object = {.module = id, .module_address = address};
    tl_symbols_name_object(symbols, tl_run_add_object(run, &object));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_write_file(data, size);
  const char *path = FUZZ_FILE;
  tl_program_file_free(tl_program_file_read(path));
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  if (file) {
    tl_build_facts_unoptimised(path);
    tl_build_facts_glibc(path);
    TlModule module = {.path = path, .build_id = file->build_id};
    read_addresses(&module);
    g_autoptr(TlDisassembly) code = tl_disassembly_new(&module, 0x1220, NULL);
    g_assert_true(!code || code->marked < code->instructions->len);
  }
  return 0;
}
