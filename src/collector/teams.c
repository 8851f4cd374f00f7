#include "collector/teams.h"

#include <strings.h>

#define NAME(name) #name,
static TlFamily family = {(const char *const[]){TL_OPENMP_FUNCTIONS(NAME) NULL}};
_Static_assert(TL_OPENMP_N_FUNCTIONS <= TL_MOST_FORWARDS, "a runtime holds them all");

const TlRuntime *tl_teams_runtime(uintptr_t address) {
  return tl_runtimes_find(&family, address, tl_self.openmp);
}

void tl_teams_set_waiting(bool waiting) {
  tl_self.enclosed = (tl_self.enclosed & ~UINT64_C(1)) | waiting;
  tl_self.switches = 0;
  if (tl_self.ledger && tl_self.image == *tl_process.image) {
    tl_self.ledger->waiting = waiting;
    tl_self.ledger->waits += waiting;
  }
}

static void note(TlRawType type, uint64_t team) {
  tl_log_note(TL_RAW_RECORDING, NULL, (TlRawEvent){.type = (uint8_t)type, .object = team});
}

static uint64_t spin_limit(uint64_t usual) {
  static _Atomic char policy;
  if (!policy) {
    const char *value = tl_process_getenv("OMP_WAIT_POLICY");
    policy = (char)(value && *value ? *value | 0x20 : '-');
  }
  return policy == 'a' ? INT64_MAX : policy == 'p' ? 1 : usual;
}

uint64_t tl_teams_fork(const TlCaller *caller, uintptr_t outlined, uint64_t usual_spin_ns) {
  if (!tl_log_enter(TL_RAW_RECORDING))
    return 0;
  static _Thread_local uint32_t forks __attribute__((tls_model("initial-exec")));
  TlRawEvent event = {.type = TL_RAW_FORK,
                      .stack = tl_stack_capture(caller),
                      .object = (uint64_t)tl_self.number << 32 | ++forks,
                      .value = outlined,
                      .extra = spin_limit(usual_spin_ns)};
  static _Atomic uintptr_t announced;
  if (outlined != announced) {
    tl_modules_announce(outlined);
    announced = outlined;
  }
  event.time = tl_process_now();
  tl_wait_write_cpu_time(event.time);
  tl_log_write(event);
  tl_log_leave();
  return event.object;
}

void tl_teams_enter(uint64_t team) {
  tl_teams_set_waiting(false);
  note(TL_RAW_ENTER, team);
}

void tl_teams_join(uint64_t team) {
  note(TL_RAW_JOIN, team);
  tl_teams_set_waiting(false);
}

void tl_teams_arrive(const TlCaller *caller, TlRawKind kind) {
  tl_log_note(TL_RAW_RECORDING, caller, (TlRawEvent){.type = TL_RAW_ARRIVE, .kind = (uint8_t)kind});
  tl_teams_set_waiting(true);
}

void tl_teams_depart(TlRawOutcome outcome) {
  tl_log_note(TL_RAW_RECORDING, NULL,
              (TlRawEvent){.type = TL_RAW_DEPART, .kind = (uint8_t)outcome});
  tl_teams_set_waiting(false);
}

void tl_teams_make_task(const TlCaller *caller) {
  tl_log_note(TL_RAW_RECORDING, caller, (TlRawEvent){.type = TL_RAW_TASK_MADE});
}

void tl_teams_begin_task(void) {
  if (tl_self.enclosed & 1)
    note(TL_RAW_TASK_BEGIN, 0);
  tl_self.enclosed <<= 1;
  tl_teams_set_waiting(false);
}

void tl_teams_end_task(void) {
  tl_self.enclosed >>= 1;
  note(tl_self.enclosed & 1 ? TL_RAW_TASK_END : TL_RAW_TASK_MADE, 0);
  tl_teams_set_waiting(tl_self.enclosed & 1);
}
