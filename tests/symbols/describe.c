/* Shows the Python tests what core makes of addresses, which they read from standard input.
 *
 *   describe frames|variable|disassembly FILE [BUILD-ID]
 */
#include "core/symbols/disassembly.h"
#include "core/symbols/symbols.h"

#include <inttypes.h>
#include <stdio.h>

static const char *shown(const char *text) {
  return text ? text : "";
}

static void print_frames(TlSymbols *symbols, const TlRun *run, uint64_t address) {
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(TlFrameId));
  tl_symbols_add_frames(symbols, 1, address, ids);
  for (unsigned i = 0; i < ids->len; i++) {
    const TlFrame *frame = tl_run_frame(run, g_array_index(ids, TlFrameId, i));
    printf("%" PRIx64 "\t%s\t%s\t%u\t%s\n", address, shown(frame->function), shown(frame->file),
           frame->line, frame->runtime ? "runtime" : "user");
  }
}

static void print_variable(TlSymbols *symbols, TlRun *run, uint64_t address) {
  TlObjectId id = tl_run_add_object(run, &(TlObject){.module = 1, .module_address = address});
  tl_symbols_name_object(symbols, id);
  const TlObject *object = tl_run_object(run, id);
  const TlFrame *definition = tl_run_user_frame(run, object->created_stack);
  printf("%" PRIx64 "\t%s\t%s\t%u\n", address, shown(object->variable), shown(definition->file),
         definition->line);
}

static void print_disassembly(const TlModule *module, uint64_t address) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlDisassembly) disassembly = tl_disassembly_new(module, address, &error);
  if (!disassembly)
    puts(error->message);
  for (unsigned i = 0; disassembly && i < disassembly->instructions->len; i++) {
    const TlInstruction *next = &g_array_index(disassembly->instructions, TlInstruction, i);
    printf("%" PRIx64 "\t%s\t%s\t%s\n", next->address, next->text, shown(next->target),
           i == disassembly->marked ? "marked" : "");
  }
}

int main(int argc, char **argv) {
  g_assert_cmpint(argc, >=, 3);
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = tl_run_new(shelf);
  TlModule module = {.path = argv[2], .build_id = argv[3], .of_interest = true};
  tl_run_add_module(run, &module);
  g_autoptr(TlSymbols) symbols = tl_symbols_new(run, NULL);
  for (char line[32]; fgets(line, sizeof line, stdin);) {
    uint64_t address = g_ascii_strtoull(line, NULL, 16);
    if (g_str_equal(argv[1], "frames"))
      print_frames(symbols, run, address);
    else if (g_str_equal(argv[1], "variable"))
      print_variable(symbols, run, address);
    else
      print_disassembly(&module, address);
  }
  return 0;
}
