#include "core/symbols/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <glib.h>

#ifdef __aarch64__
#define SP 31
#define FP 29
#else
#define SP 7
#define FP 6
#endif

/* Leaves value alone unless the register was saved at a place within the copy. */
static bool restore(Dwarf_Frame *frame, int number, uint64_t top, const TlStackCopy *copy,
                    uint64_t *value) {
  Dwarf_Op room[3], *steps;
  size_t count;
  if (dwarf_frame_register(frame, number, room, &steps, &count) != 0 || count != 2 ||
      steps[0].atom != DW_OP_call_frame_cfa || steps[1].atom != DW_OP_plus_uconst)
    return false;
  uint64_t offset = top + steps[1].number - copy->start;
  if (offset >= copy->size || copy->size - offset < sizeof *value)
    return false;
  memcpy(value, copy->bytes + offset, sizeof *value);
  return true;
}

bool tl_unwind_step(Dwarf_CFI *rules, uint64_t address, TlStackCopy *copy) {
  g_autofree Dwarf_Frame *frame = NULL;
  Dwarf_Op *steps;
  size_t count;
  if (dwarf_cfi_addrframe(rules, address, &frame) != 0 ||
      dwarf_frame_cfa(frame, &steps, &count) != 0 || count != 1 || steps->atom != DW_OP_bregx)
    return false;
  uint64_t base = steps->number == SP ? copy->sp : steps->number == FP ? copy->fp : 0;
  uint64_t top = base + steps->number2;
  if (!base || top <= copy->sp)
    return false;
  copy->sp = top;
  restore(frame, FP, top, copy, &copy->fp);
  return restore(frame, dwarf_frame_info(frame, NULL, NULL, NULL), top, copy, &copy->pc);
}
