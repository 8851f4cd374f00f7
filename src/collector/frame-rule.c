/* Runs the call frame instructions of DWARF 5, section 6.4, for three values only: the top of the
 * frame (the CFA), the return address and the frame pointer. */
#include "collector/frame-rule.h"

#include <stdbool.h>
#include <string.h>

#if defined(__x86_64__)
enum {
  FP = 6,
  SP = 7,
  RETURN_ADDRESS = 16
};
#else
enum {
  FP = 29,
  RETURN_ADDRESS = 30,
  SP = 31
};
#endif

/* From libgcc, linked in and hidden. It finds modules with _dl_find_object(), which takes no lock.
 */
typedef struct {
  void *text, *data, *function;
} Bases;
const uint8_t *_Unwind_Find_FDE(void *address, Bases *bases);

typedef enum {
  UNSAVED,
  FROM_TOP,
  FROM_FP,
  UNSUPPORTED,
} Saving;

typedef struct {
  int32_t offset;
  Saving how;
} Saved;

typedef struct {
  int64_t top_offset;
  uint8_t top_register; /* UINT8_MAX if unsupported */
  bool indirect;
  Saved fp, return_address;
} Row;

typedef struct {
  const uint8_t *at, *end;
  uintptr_t location, target;
  uint64_t code_unit;
  int64_t data_unit;
  Row row, initial, remembered[4];
  size_t n_remembered;
} Machine;

static uint64_t fixed(Machine *m, size_t size) {
  uint64_t value = 0;
  memcpy(&value, m->at, size);
  m->at += size;
  return value;
}

static uint64_t leb128(Machine *m, bool is_signed) {
  uint64_t value = 0;
  unsigned shift = 0;
  uint8_t byte;
  do {
    byte = *m->at++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    shift += 7;
  } while (byte & 0x80 && shift < 64);
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t uleb(Machine *m) {
  return leb128(m, false);
}

static int64_t sleb(Machine *m) {
  return (int64_t)leb128(m, true);
}

static void save(Machine *m, uint64_t number, Saving how, int64_t offset) {
  if (number == FP)
    m->row.fp = (Saved){(int32_t)offset, how};
  else if (number == RETURN_ADDRESS)
    m->row.return_address = (Saved){(int32_t)offset, how};
}

static void restore(Machine *m, uint64_t number) {
  Saved saved = number == FP ? m->initial.fp : m->initial.return_address;
  save(m, number, saved.how, saved.offset);
}

static void set_top(Machine *m, uint64_t number, int64_t offset, bool indirect) {
  m->row.top_register = number == FP || number == SP ? (uint8_t)number : UINT8_MAX;
  m->row.top_offset = offset;
  m->row.indirect = indirect;
}

/* Reads an expression. True if it is the frame pointer plus offset, loaded from or not as asked. */
static bool read_fp_expression(Machine *m, bool loaded, int64_t *offset) {
  enum {
    OP_DEREF = 0x06,
    OP_BREG0 = 0x70
  };
  uint64_t size = uleb(m);
  const uint8_t *end = m->at + size;
  bool matches = size >= 2 && *m->at++ == OP_BREG0 + FP;
  *offset = matches ? sleb(m) : 0;
  matches = matches && m->at + loaded == end && (!loaded || *m->at == OP_DEREF);
  m->at = end;
  return matches;
}

/* The instructions that name a register first. */
static bool execute_on_register(Machine *m, uint8_t code) {
  uint64_t number = uleb(m);
  int64_t offset;
  bool supported;
  switch (code) {
  case 0x05: /* offset_extended */
    save(m, number, FROM_TOP, (int64_t)uleb(m) * m->data_unit);
    return true;
  case 0x11: /* offset_extended_sf */
    save(m, number, FROM_TOP, sleb(m) * m->data_unit);
    return true;
  case 0x06: /* restore_extended */
    restore(m, number);
    return true;
  case 0x07: /* undefined */
  case 0x08: /* same_value */
    save(m, number, UNSAVED, 0);
    return true;
  case 0x09: /* register */
  case 0x14: /* val_offset */
  case 0x15: /* val_offset_sf */
    uleb(m);
    save(m, number, UNSUPPORTED, 0);
    return true;
  case 0x10: /* expression */
  case 0x16: /* val_expression */
    supported = read_fp_expression(m, false, &offset) && code == 0x10;
    save(m, number, supported ? FROM_FP : UNSUPPORTED, offset);
    return true;
  case 0x0c: /* def_cfa */
    set_top(m, number, (int64_t)uleb(m), false);
    return true;
  case 0x12: /* def_cfa_sf */
    set_top(m, number, sleb(m) * m->data_unit, false);
    return true;
  case 0x0d: /* def_cfa_register */
    set_top(m, number, m->row.top_offset, false);
    return true;
  default:
    return false;
  }
}

static bool execute(Machine *m, uint8_t code) {
  int64_t offset;
  bool supported;
  switch (code & 0xc0 ? code & 0xc0 : code) {
  case 0x00: /* nop */
  case 0x2d: /* AArch64's negate_ra_state; the walk strips signatures anyway */
    return true;
  case 0x2e: /* GNU_args_size */
    uleb(m);
    return true;
  case 0x40: /* advance_loc */
    m->location += (code & 0x3fU) * m->code_unit;
    return true;
  case 0x02: /* advance_loc1, 2 and 4 */
  case 0x03:
  case 0x04:
    m->location += fixed(m, (size_t)1 << (code - 2)) * m->code_unit;
    return true;
  case 0x80: /* offset */
    save(m, code & 0x3fU, FROM_TOP, (int64_t)uleb(m) * m->data_unit);
    return true;
  case 0xc0: /* restore */
    restore(m, code & 0x3fU);
    return true;
  case 0x0a: /* remember_state */
    if (m->n_remembered == sizeof m->remembered / sizeof *m->remembered)
      return false;
    m->remembered[m->n_remembered++] = m->row;
    return true;
  case 0x0b: /* restore_state */
    if (m->n_remembered == 0)
      return false;
    m->row = m->remembered[--m->n_remembered];
    return true;
  case 0x0e: /* def_cfa_offset */
    m->row.top_offset = (int64_t)uleb(m);
    return true;
  case 0x13: /* def_cfa_offset_sf */
    m->row.top_offset = sleb(m) * m->data_unit;
    return true;
  case 0x0f: /* def_cfa_expression */
    supported = read_fp_expression(m, true, &offset);
    set_top(m, supported ? FP : UINT8_MAX, offset, true);
    return true;
  default:
    return execute_on_register(m, code);
  }
}

static bool run(Machine *m) {
  while (m->at < m->end && m->location <= m->target)
    if (!execute(m, *m->at++))
      return false;
  return true;
}

static size_t pointer_size(uint8_t encoding) {
  return (encoding & 7) == 2 ? 2 : (encoding & 7) == 3 ? 4 : 8;
}

/* Stands after the entry's length, and returns its second word. */
static uint32_t open_entry(Machine *m, const uint8_t *entry) {
  m->at = entry;
  m->end = entry + 4 + fixed(m, 4);
  return (uint32_t)fixed(m, 4);
}

static bool run_entries(Machine *m, const uint8_t *description) {
  open_entry(m, description + 4 - open_entry(m, description));
  uint8_t version = *m->at++;
  const char *augmentation = (const char *)m->at;
  m->at += strlen(augmentation) + 1;
  m->code_unit = uleb(m);
  m->data_unit = sleb(m);
  if (version > 3 || augmentation[0] != 'z' || uleb(m) != RETURN_ADDRESS)
    return false;

  uint64_t size = uleb(m);
  const uint8_t *data = m->at;
  size_t address_size = 8;
  for (const char *letter = augmentation + 1; *letter; letter++) {
    if (*letter == 'R')
      address_size = pointer_size(*data++);
    else if (*letter == 'P')
      data += 1 + pointer_size(*data);
    else if (*letter == 'L')
      data++;
    else if (*letter == 'S')
      return false; /* a signal's frame: what it interrupted did not call the handler */
  }
  m->at += size;
  if (!run(m))
    return false;

  m->initial = m->row;
  open_entry(m, description);
  m->at += 2 * address_size;
  size = uleb(m);
  m->at += size;
  return run(m);
}

static bool fits(int64_t offset, int bits) {
  return offset % 8 == 0 && offset / 8 >= -(1 << (bits - 1)) && offset / 8 < 1 << (bits - 1);
}

TlFrameRule tl_frame_rule_find(uintptr_t address) {
  TlFrameRule rule = {.bits = 0};
  Bases bases;
  const uint8_t *description = _Unwind_Find_FDE((void *)address, &bases);
  if (!description)
    return rule;

  Machine m = {
      .location = (uintptr_t)bases.function, .target = address, .row.top_register = UINT8_MAX};
  const Row *row = &m.row;
  if (!run_entries(&m, description) || row->top_register == UINT8_MAX ||
      row->return_address.how != FROM_TOP || row->fp.how == UNSUPPORTED ||
      !fits(row->top_offset, 24) || !fits(row->return_address.offset, 16) ||
      !fits(row->fp.offset, 16))
    return rule;

  rule.return_address = (int16_t)(row->return_address.offset / 8);
  rule.fp = (int16_t)(row->fp.offset / 8);
  rule.bits |= (uint64_t)(row->top_offset / 8) << 40;
  rule.flags = TL_RULE_KNOWN | (row->top_register == FP ? TL_RULE_FROM_FP : 0) |
               (row->indirect ? TL_RULE_INDIRECT : 0) |
               (row->fp.how != UNSAVED ? TL_RULE_SAVES_FP : 0) |
               (row->fp.how == FROM_FP ? TL_RULE_FP_FROM_FP : 0);
  return rule;
}
