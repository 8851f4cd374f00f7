/* Two tables, shared by all threads without locks, make a stack cost a few nanoseconds a frame: one
 * remembers each call site's frame rule, and one the number of each hash of return addresses.
 * Losing an entry to a collision or a race only means working it out again. */
#include "collector/stack.h"

#include "collector/frame-rule.h"
#include "collector/kernel.h"
#include "collector/modules.h"

#include <errno.h>

#define RULE_BITS 15
#define STACK_BITS 17
#define NUMBER_BITS 28
#define NUMBER_MASK ((UINT64_C(1) << NUMBER_BITS) - 1)
#define SMALLEST_PAGE 4096

/* check is the key xor the rule, so that an entry torn by a race matches no key. */
static struct { _Atomic uint64_t check, rule; } rules[1 << RULE_BITS];

/* Part of a stack's hash, above its number. */
static _Atomic uint64_t stacks[1 << STACK_BITS];

#define LOAD(word) atomic_load_explicit(&(word), memory_order_acquire)
#define STORE(word, value) atomic_store_explicit(&(word), value, memory_order_release)

static __attribute__((noinline)) TlFrameRule learn_rule(uintptr_t pc, uint64_t key, size_t slot,
                                                        bool announce) {
  /* The other entry of the pair keeps two busy call sites from evicting each other. */
  TlFrameRule rule = {.bits = LOAD(rules[slot ^ 1].rule)};
  if ((LOAD(rules[slot ^ 1].check) ^ rule.bits) == key)
    return rule;

  rule = tl_frame_rule_find(pc - 1);
  if (tl_modules_is_collector(pc))
    rule.flags |= TL_RULE_COLLECTOR;
  if (!announce)
    return rule;

  tl_modules_announce(pc - 1);
  STORE(rules[slot ^ 1].rule, LOAD(rules[slot].rule));
  STORE(rules[slot ^ 1].check, LOAD(rules[slot].check));
  STORE(rules[slot].rule, rule.bits);
  STORE(rules[slot].check, key ^ rule.bits);
  return rule;
}

TL_INLINE TlFrameRule rule_at(uintptr_t pc, uint64_t generation, bool announce) {
  uint64_t key = pc ^ generation << 48;
  size_t slot = (pc ^ pc >> RULE_BITS) & ((1 << RULE_BITS) - 1);
  TlFrameRule rule = {.bits = LOAD(rules[slot].rule)};
  return TL_LIKELY((LOAD(rules[slot].check) ^ rule.bits) == key)
             ? rule
             : learn_rule(pc, key, slot, announce);
}

/* On a stack whose bounds are not known, such as a coroutine's, the kernel is asked about each new
 * page: it reads the set of signals before it refuses the request. Returns the page, or 0. */
static __attribute__((noinline)) uintptr_t probe(uintptr_t address) {
  if (tl_process.confined || !address || TL_KERNEL(rt_sigprocmask, -1, address, NULL, 8) != -EINVAL)
    return 0;
  return address & ~(uintptr_t)(SMALLEST_PAGE - 1);
}

typedef struct {
  uintptr_t low, size; /* memory that is known to be readable */
} Readable;

TL_INLINE bool fetch(Readable *readable, uintptr_t address, uintptr_t *word) {
  if (TL_UNLIKELY(address - readable->low >= readable->size)) {
    *readable = (Readable){probe(address), SMALLEST_PAGE - sizeof *word + 1};
    if (!readable->low || address - readable->low >= readable->size)
      return false;
  }
  *word = *(const uintptr_t *)address;
  return true;
}

static uintptr_t words(int32_t count) {
  return (uintptr_t)((intptr_t)count * 8);
}

TL_INLINE uintptr_t strip_signature(uintptr_t pc) {
#ifdef __aarch64__
  pc &= (UINT64_C(1) << 48) - 1;
#endif
  return pc;
}

/* Returns the stack's hash, and writes the modules that turn up. With frames, which are in the log,
 * it writes nothing else, and stores the return addresses and their count. Without, it stops at the
 * thread's root, since what lies beyond is always the same. */
TL_INLINE uint64_t walk(const TlCaller *caller, uint64_t generation, uint64_t *frames,
                        uint64_t *depth) {
  uintptr_t pc = caller->pc, sp = caller->sp, fp = caller->fp;
  bool own_stack = sp > tl_self.stack_low && sp < tl_self.stack_high;
  Readable readable = {sp, own_stack ? tl_self.stack_high - sp : 0};
  uint64_t hash = (uintptr_t)caller->called + (generation << 48);

  for (size_t n = 0; n < TL_RAW_MOST_FRAMES && pc; n++) {
    pc = strip_signature(pc);
    TlFrameRule rule = rule_at(pc, generation, !frames);
    hash = (hash ^ pc) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
    if (frames && !(rule.flags & TL_RULE_COLLECTOR))
      frames[(*depth)++] = pc;

    uintptr_t top = (rule.flags & TL_RULE_FROM_FP ? fp : sp) + words(rule.top);
    if ((!frames && top == tl_self.root.sp) || !(rule.flags & TL_RULE_KNOWN) ||
        (rule.flags & TL_RULE_INDIRECT && !fetch(&readable, top, &top)) || top <= sp ||
        !fetch(&readable, top + words(rule.return_address), &pc) ||
        (rule.flags & TL_RULE_SAVES_FP &&
         !fetch(&readable, (rule.flags & TL_RULE_FP_FROM_FP ? fp : top) + words(rule.fp), &fp)))
      break;
    sp = top;
  }
  return hash * UINT64_C(0x9e3779b97f4a7c15);
}

static __attribute__((noinline)) uint32_t define(const TlCaller *caller, uint64_t generation) {
  walk(&tl_self.root, generation, NULL, NULL);
  size_t name_size = strlen(caller->called) + 1;
  TlRawEvent *event =
      tl_log_reserve(tl_log_round_size(sizeof *event + 8 * TL_RAW_MOST_FRAMES + name_size));
  if (!event || tl_process.header->stacks >= NUMBER_MASK / 2)
    return 0;

  uint32_t number = ++tl_process.header->stacks;
  *event = (TlRawEvent){.type = TL_RAW_STACK, .stack = number, .value = generation};
  uint64_t *frames = (uint64_t *)(event + 1), depth = 0;
  walk(caller, generation, frames, &depth);
  event->extra = depth;
  memcpy(frames + depth, caller->called, name_size);
  tl_log_commit(event, tl_log_round_size(sizeof *event + 8 * depth + name_size));
  return number;
}

uint32_t tl_stack_capture(const TlCaller *caller) {
  enum {
    WAYS = 8
  };
  uint64_t generation = atomic_load_explicit(&tl_modules_generation, memory_order_relaxed);
  uint64_t hash = walk(caller, generation, NULL, NULL);
  uint64_t tag = hash << (STACK_BITS - 3) & ~NUMBER_MASK;
  size_t first = (size_t)(hash >> (64 - STACK_BITS)), slot = first;

  for (size_t way = 0; way < WAYS; way++) {
    uint64_t entry = LOAD(stacks[first ^ way]);
    if (TL_LIKELY((entry & ~NUMBER_MASK) == tag))
      return (uint32_t)(entry & NUMBER_MASK);
    if (!entry) {
      slot = first ^ way;
      break;
    }
  }
  uint32_t number = define(caller, generation);
  if (number)
    STORE(stacks[slot], tag | number);
  return number;
}
