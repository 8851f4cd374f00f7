/* The annotations of Intel's ITT interface. A program's own copy of ittnotify loads the library
 * that INTEL_LIBITTNOTIFY64 names, and finds these by name. */
#include "collector/holds.h"
#include "collector/modules.h"

#define MOST_NAMES 4096
#define LONGEST_NAME 95

/* Programs read a domain's first two words and a string handle's first, and we keep both here. */
typedef struct {
  union {
    volatile int enabled;
    const char *handle_text;
  };
  const char *domain_text;
  void *spare[4];
  _Atomic uint64_t hash;
  char text[LONGEST_NAME + 1];
} Name;

typedef struct {
  uint64_t words[3];
} Id;

static Name names[MOST_NAMES];

#define ITT(Type, name, ...)                                                                       \
  Type __itt_##name(__VA_ARGS__);                                                                  \
  TL_WRAPPER Type __itt_##name(__VA_ARGS__)

ITT(const char *, api_version, void) {
  return "Tautline";
}

/* NULL if there is no room. */
static Name *intern(const char *text, bool is_domain) {
  uint64_t hash = 1 + is_domain;
  for (const char *letter = text; letter && *letter; letter++)
    hash = (hash ^ (uint8_t)*letter) * 0x100000001b3U | 1;
  Name *name = NULL;
  for (size_t tries = 0; tries < 64; tries++) {
    name = &names[(hash / 2 + tries) % MOST_NAMES];
    uint64_t found = 0;
    if (atomic_compare_exchange_strong(&name->hash, &found, hash)) {
      memcpy(name->text, text ? text : "", text ? strnlen(text, LONGEST_NAME) : 0);
      name->domain_text = name->text;
      if (is_domain)
        name->enabled = 1;
      else
        name->handle_text = name->text;
    }
    if (!found || found == hash)
      return name;
  }
  return NULL;
}

ITT(Name *, domain_create, const char *text) {
  static Name disabled;
  Name *name = intern(text, true);
  return name ? name : &disabled;
}

ITT(Name *, string_handle_create, const char *text) {
  return intern(text, false);
}

/* LLVM's OpenMP runtime annotates what ompt.c has seen already. */
static bool is_wanted(const void *site) {
  if (tl_self.enclosed & 1 || tl_process_mode() == TL_RAW_STOPPED)
    return false;
  const struct link_map *map = tl_modules_find((uintptr_t)site);
  return !map || !(strstr(map->l_name, "/libomp") || strstr(map->l_name, "/libiomp"));
}
#define WANTED is_wanted(__builtin_return_address(0))

static void label(const void *object, TlRawKind kind, const char *text) {
  if (!text || !tl_log_enter(TL_RAW_PAUSED))
    return;
  tl_log_write_payload((TlRawEvent){.type = TL_RAW_LABEL,
                                    .kind = (uint8_t)kind,
                                    .time = tl_process_now(),
                                    .object = (uintptr_t)object},
                       text, strnlen(text, LONGEST_NAME), "", 1);
  tl_log_leave();
}

static TlObject annotated(const void *address) {
  return (TlObject){address, TL_RAW_ANNOTATED};
}

ITT(void, sync_create, void *address, const char *type, const char *text, int attribute) {
  if (WANTED)
    label(address, TL_RAW_ANNOTATED, text && *text ? text : type);
}

ITT(void, sync_rename, void *address, const char *text) {
  if (WANTED)
    label(address, TL_RAW_ANNOTATED, text);
}

/* A program need not end each wait that it prepares, so waiters are not counted. Instead every
 * release is written. */
ITT(void, sync_prepare, void *address) {
  if (WANTED)
    tl_wait_note(TL_CALLER, TL_RAW_WAIT, annotated(address));
}

static void end_wait(TlRawOutcome outcome, const void *address) {
  tl_log_note(TL_RAW_RECORDING, NULL,
              (TlRawEvent){
                  .type = TL_RAW_WAIT_END, .kind = (uint8_t)outcome, .object = (uintptr_t)address});
}

ITT(void, sync_cancel, void *address) {
  if (WANTED)
    end_wait(TL_RAW_INTERRUPTED, address);
}

ITT(void, sync_acquired, void *address) {
  if (WANTED)
    end_wait(TL_RAW_DONE, address);
}

ITT(void, sync_releasing, void *address) {
  if (WANTED)
    tl_wait_note(TL_CALLER, TL_RAW_RELEASE, annotated(address));
}

ITT(void, thread_set_name, const char *text) {
  if (WANTED)
    label(NULL, TL_RAW_THREAD, text);
}

/* Names are written when they change, as a forked child or a late start would miss a first one. */
static void begin_span(const TlCaller *caller, TlRawKind kind, const char *text) {
  static _Atomic uint64_t written[256];
  uint64_t key = (uintptr_t)text ^ (uint64_t)tl_self.image << 48;
  _Atomic uint64_t *slot = &written[key * 0x9e3779b97f4a7c15U >> 56];
  if (*slot != key) {
    label(text, kind, text);
    *slot = key;
  }
  tl_log_note(
      TL_RAW_RECORDING, caller,
      (TlRawEvent){.type = TL_RAW_SPAN_BEGIN, .kind = (uint8_t)kind, .object = (uintptr_t)text});
}

static void end_span(TlRawKind kind) {
  tl_log_note(TL_RAW_RECORDING, NULL, (TlRawEvent){.type = TL_RAW_SPAN_END, .kind = (uint8_t)kind});
}

ITT(void, task_begin, const Name *domain, Id task, Id parent, const Name *name) {
  if (WANTED)
    begin_span(TL_CALLER, TL_RAW_TASK, name ? name->handle_text : domain->domain_text);
}

ITT(void, task_end, const Name *domain) {
  if (WANTED)
    end_span(TL_RAW_TASK);
}

ITT(void, frame_begin_v3, const Name *domain, const Id *frame) {
  if (WANTED)
    begin_span(TL_CALLER, TL_RAW_FRAME, domain->domain_text);
}

ITT(void, frame_end_v3, const Name *domain, const Id *frame) {
  if (WANTED)
    end_span(TL_RAW_FRAME);
}

ITT(int, event_create, const char *text, int length) {
  char copy[LONGEST_NAME + 1] = "";
  memcpy(copy, text,
         strnlen(text, length > 0 && length < LONGEST_NAME ? (size_t)length : LONGEST_NAME));
  const Name *name = intern(copy, false);
  return name ? (int)(1 + name - names) : 0;
}

ITT(int, event_start, int event) {
  if (event > 0 && event <= MOST_NAMES && WANTED)
    begin_span(TL_CALLER, TL_RAW_TASK, names[event - 1].text);
  return 0;
}

ITT(int, event_end, int event) {
  if (event > 0 && event <= MOST_NAMES && WANTED)
    end_span(TL_RAW_TASK);
  return 0;
}

/* Moves the gate, as the recorder does, unless that has stopped the recording. */
static void move_gate(uint32_t from, uint32_t to, TlRawType type) {
  uint32_t gate = tl_process_gate();
  if ((gate & TL_RAW_MODE_MASK) == from &&
      atomic_compare_exchange_strong(&tl_process.header->gate, &gate,
                                     (gate | TL_RAW_MODE_MASK) + 1 + to))
    tl_log_note(TL_RAW_PAUSED, NULL, (TlRawEvent){.type = (uint8_t)type});
}

ITT(void, pause, void) {
  move_gate(TL_RAW_RECORDING, TL_RAW_PAUSED, TL_RAW_PAUSE);
}

ITT(void, resume, void) {
  move_gate(TL_RAW_PAUSED, TL_RAW_RECORDING, TL_RAW_RESUME);
}
