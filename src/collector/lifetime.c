#include "collector/lifetime.h"

#include "collector/channels.h"
#include "collector/environment.h"
#include "collector/holds.h"
#include "collector/kernel.h"
#include "collector/modules.h"
#include "collector/ticker.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>

/* glibc allocates memory for a thread's values only from this key on. */
#define KEYS_WITHOUT_MALLOC 32

extern void *__libc_stack_end;

static pthread_key_t ending_key = KEYS_WITHOUT_MALLOC;

uint64_t tl_lifetime_cpu_time(void) {
  struct timespec time = {0};
  if (!tl_process.confined)
    TL_KERNEL(clock_gettime, CLOCK_THREAD_CPUTIME_ID, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t tl_lifetime_preemptions(void) {
  struct rusage usage = {0};
  if (!tl_process.confined)
    TL_KERNEL(getrusage, RUSAGE_THREAD, &usage);
  return (uint64_t)usage.ru_nivcsw;
}

void tl_lifetime_note_affinity(pthread_t handle, pid_t tid, const void *mask, size_t size) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  tl_log_write_payload((TlRawEvent){.type = TL_RAW_AFFINITY,
                                    .time = tl_process_now(),
                                    .object = handle,
                                    .value = (uint64_t)tid},
                       mask, size < sizeof(cpu_set_t) ? size : sizeof(cpu_set_t), NULL, 0);
  tl_log_leave();
}

void tl_lifetime_name_thread(pthread_t thread, const char *name) {
  enum {
    LONGEST = 15
  };
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  tl_log_write_payload(
      (TlRawEvent){.type = TL_RAW_NAME, .time = tl_process_now(), .object = thread}, name,
      strnlen(name, LONGEST), "", 1);
  tl_log_leave();
}

void tl_lifetime_note_spawn(const TlCaller *caller, const char *program) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  uint32_t stack = tl_stack_capture(caller);
  tl_log_write_payload((TlRawEvent){.type = TL_RAW_SPAWN, .stack = stack, .time = tl_process_now()},
                       program, strnlen(program, TL_RAW_MOST_BYTES / 2), "", 1);
  tl_log_leave();
}

static void end(TlRawType type) {
  if (!tl_log_enter(TL_RAW_PAUSED))
    return;
  tl_log_write_unfinished_call();
  if (type == TL_RAW_EXIT)
    tl_channels_close_all();
  else
    tl_ticker_stop();
  uint64_t cpu_time = tl_lifetime_cpu_time(), now = tl_process_now();
  tl_holds_write_held(now);
  tl_log_write((TlRawEvent){.type = (uint8_t)type,
                            .time = now,
                            .object = tl_lifetime_preemptions(),
                            .value = cpu_time,
                            .extra = tl_self.calls});
  tl_log_release_stream();
  tl_log_leave();
}

/* Asks to be called again until the last round, so that the other destructors are recorded. */
static void end_thread(void *value) {
  if (++tl_self.exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS)
    pthread_setspecific(ending_key, value);
  else
    end(TL_RAW_THREAD_END);
}

bool tl_lifetime_is_borrowed(void) {
  return tl_self.ledger && tl_self.image == *tl_process.image && !tl_process.confined &&
         TL_KERNEL(getpid) != tl_process.pid;
}

void tl_lifetime_exit(void) {
  if (!tl_lifetime_is_borrowed())
    end(TL_RAW_EXIT);
}

static void adopt(TlRawLedger *ledger) {
  tl_log_adopt_stream(ledger);
  if (ending_key < KEYS_WITHOUT_MALLOC)
    pthread_setspecific(ending_key, ledger);
  tl_ticker_start();
}

static void note_own_affinity(void) {
  cpu_set_t mask;
  long size = tl_process.confined ? 0 : TL_KERNEL(sched_getaffinity, 0, sizeof mask, &mask);
  if (size > 0)
    tl_lifetime_note_affinity(pthread_self(), 0, &mask, (size_t)size);
}

void tl_lifetime_begin_created(TlRawLedger *ledger, TlCaller root) {
  tl_self.root = root;
  tl_self.number = ledger->start.thread;
  tl_self.routine = ledger->start.routine;
  /* glibc puts a thread's descriptor at the top of its stack. The margin is for what lies above. */
  enum {
    MARGIN = 8192
  };
  tl_self.stack_high = pthread_self();
  tl_self.stack_low = tl_self.stack_high + MARGIN - ledger->start.stack_size;
  adopt(ledger);
  ledger->start.thread = 0;
  note_own_affinity();
}

static void find_main_stack(void) {
  enum {
    SURELY_RESERVED = 64 << 20
  };
  struct rlimit limit = {0};
  TL_KERNEL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
  tl_self.stack_high = (uintptr_t)__libc_stack_end;
  tl_self.stack_low =
      tl_self.stack_high - (limit.rlim_cur < SURELY_RESERVED ? limit.rlim_cur : SURELY_RESERVED);
}

static int64_t find_rank(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                      "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *digit = tl_process_getenv(names[i]);
    if (!digit)
      continue;
    int64_t rank = 0;
    for (; *digit >= '0' && *digit <= '9' && rank < INT32_MAX / 10; digit++)
      rank = 10 * rank + (*digit - '0');
    return rank;
  }
  return -1;
}

static void write_image(void) {
  const char *executable = tl_modules_executable();
  const char *started_by = (const char *)getauxval(AT_EXECFN);
  tl_log_write_payload(
      (TlRawEvent){.type = TL_RAW_IMAGE, .time = tl_process_now(), .value = (uint64_t)find_rank()},
      executable, strlen(executable) + 1, started_by, started_by ? strlen(started_by) + 1 : 0);
}

void tl_lifetime_begin(void) {
  static bool program_begun;
  bool first = tl_process_begin_image();
  bool new_program = first && !program_begun;
  program_begun = true;
  if (new_program) {
    pthread_key_create(&ending_key, end_thread);
    if (TL_KERNEL(gettid) == tl_process.pid)
      find_main_stack();
  }

  /* After a fork, the thread's state is a copy of its parent's, and that stream is still in use. */
  tl_self.forked_by = tl_self.number;
  tl_self.gate = 0;
  tl_self.ledger = NULL;
  tl_self.routine = 0;
  tl_self.switches = 0;
  tl_self.image = *tl_process.image;
  tl_self.number = ++tl_process.header->threads;
  TlRawLedger *ledger = tl_log_claim_stream();
  if (ledger)
    adopt(ledger);
  if (new_program && tl_log_enter(TL_RAW_PAUSED)) {
    write_image();
    tl_log_leave();
  }
  note_own_affinity();
}

void tl_lifetime_forked(void) {
  if (!tl_process.image)
    return;
  /* Where the kernel does not wipe pages, as under emulation. */
  if (tl_lifetime_is_borrowed())
    *tl_process.image = 0;
  tl_self.gate = 0;
  if (tl_log_enter(TL_RAW_PAUSED))
    tl_log_leave();
}

static void at_exit(int status, void *unused) {
  tl_lifetime_exit();
}

/* Wrappers may have run long before this. What is here cannot be done from within any call. */
__attribute__((constructor)) static void at_load(void) {
  if (!tl_process_connect())
    return;
  tl_modules_announce_all();
  tl_environment_hide();
  pthread_atfork(NULL, NULL, tl_lifetime_forked);
  /* Registered before the loader's own handler, and so run after every destructor. */
  on_exit(at_exit, NULL);
}

/* The loader keeps every module loaded while it runs destructors. */
__attribute__((destructor)) static void at_unload(void) {
  tl_modules_announce_all();
}
