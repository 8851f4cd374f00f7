#include "core/record/cpu-probe.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define RING_BYTES 65536
/* Not round numbers, so as not to fall in step with the program's own timers. */
#define USUAL_PERIOD (4973 * TL_MICROSECOND)
#define SHORTEST_PERIOD TL_MILLISECOND
#define SHORTEST_TICK (9973 * TL_MICROSECOND)
/* From this release on, every kernel raises a processor timer's signal outside system calls. */
#define FIRST_KERNEL_FOR_TICKS "5.16"
/* A sample has them in order of number, which is this on both. */
#ifdef __aarch64__
#define REGISTERS                                                                                  \
  (1ULL << PERF_REG_ARM64_X29 | 1ULL << PERF_REG_ARM64_SP | 1ULL << PERF_REG_ARM64_PC)
#else
#define REGISTERS (1ULL << PERF_REG_X86_BP | 1ULL << PERF_REG_X86_SP | 1ULL << PERF_REG_X86_IP)
#endif

typedef struct {
  struct perf_event_header header;
  uint64_t time, abi, fp, sp, pc, room;
  char stack[TL_PROBE_STACK_BYTES];
  uint64_t size;
} Record;

/* Twice, since the recorder may be kept waiting for a processor. */
_Static_assert(RING_BYTES > 2 * TL_PROBE_PERIODS * sizeof(Record), "room between gatherings");

struct TlCpuProbe {
  struct perf_event_mmap_page *ring;
  size_t size;
  TlRawLedger *ledger; /* instead of a ring */
  int32_t tid;
  TlTime period;
  GQueue samples;
};

TlCpuSampling tl_cpu_sampling_choose(TlTime wanted) {
  /* Permission is checked before the thread is looked for, and really opening one is slow. */
  if (!tl_cpu_probe_new(INT32_MAX, USUAL_PERIOD) && errno == ESRCH)
    return (TlCpuSampling){wanted ? MAX(wanted, SHORTEST_PERIOD) : USUAL_PERIOD};
  struct utsname system;
  bool ticks = uname(&system) == 0 && strverscmp(system.release, FIRST_KERNEL_FOR_TICKS) >= 0;
  return (TlCpuSampling){ticks ? MAX(wanted, SHORTEST_TICK) : 0, ticks};
}

TlCpuProbe *tl_cpu_probe_new(int32_t tid, TlTime period) {
  struct perf_event_attr wanted = {.type = PERF_TYPE_SOFTWARE,
                                   .size = sizeof wanted,
                                   .config = PERF_COUNT_SW_CPU_CLOCK,
                                   .sample_period = (uint64_t)period,
                                   .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
                                                  PERF_SAMPLE_STACK_USER,
                                   .exclude_kernel = true,
                                   .exclude_hv = true,
                                   .use_clockid = true,
                                   .clockid = CLOCK_MONOTONIC,
                                   .sample_regs_user = REGISTERS,
                                   .sample_stack_user = TL_PROBE_STACK_BYTES};
  int fd = (int)syscall(SYS_perf_event_open, &wanted, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (fd < 0)
    return NULL;
  TlCpuProbe probe = {.size = (size_t)getpagesize() + RING_BYTES, .period = period};
  probe.ring = mmap(NULL, probe.size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd); /* the mapping keeps the event alive */
  return probe.ring == MAP_FAILED ? NULL : g_memdup2(&probe, sizeof probe);
}

TlCpuProbe *tl_cpu_probe_new_for_ticks(TlRawLedger *ledger, TlTime period) {
  TlCpuProbe probe = {.ledger = ledger, .tid = ledger->tid, .period = period};
  return g_memdup2(&probe, sizeof probe);
}

void tl_cpu_probe_free(TlCpuProbe *probe) {
  if (probe->ring)
    munmap(probe->ring, probe->size);
  g_queue_clear_full(&probe->samples, g_free);
  g_free(probe);
}

static void copy_out(const TlCpuProbe *probe, void *to, size_t size) {
  const char *data = (const char *)probe->ring + probe->size - RING_BYTES;
  size_t at = probe->ring->data_tail % RING_BYTES, first = MIN(size, RING_BYTES - at);
  memcpy(mempcpy(to, data + at, first), data, size - first);
}

static void gather_ring(TlCpuProbe *probe) {
  struct perf_event_mmap_page *ring = probe->ring;
  while (ring->data_tail < __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE)) {
    Record record;
    copy_out(probe, &record, sizeof record);
    __atomic_store_n(&ring->data_tail, ring->data_tail + record.header.size, __ATOMIC_RELEASE);
    if (record.header.type != PERF_RECORD_SAMPLE || record.header.size != sizeof record)
      continue;
    TlCpuSample *sample = g_new(TlCpuSample, 1);
    sample->time = (TlTime)record.time;
    sample->weight = probe->period;
    sample->registers = (TlRawRegisters){record.pc, record.sp, record.fp};
    sample->size = MIN(record.size, sizeof sample->stack);
    memcpy(sample->stack, record.stack, sample->size);
    g_queue_push_tail(&probe->samples, sample);
  }
}

static void gather_tick(TlCpuProbe *probe) {
  TlRawTick *tick = tl_raw_tick_of(probe->ledger);
  /* The ledger of a thread that has ended goes to another. */
  if (probe->ledger->tid != probe->tid || !tick->periods)
    return;
  uint32_t size = tick->size;
  TlCpuSample *sample = g_new(TlCpuSample, 1);
  sample->time = (TlTime)(tick->time % TL_TIME_MAX);
  sample->registers = tick->registers;
  sample->size = MIN(size, sizeof sample->stack);
  memcpy(sample->stack, tick->stack, sample->size);
  sample->weight = (TlTime)(atomic_exchange(&tick->periods, 0) * (uint64_t)probe->period);
  g_queue_push_tail(&probe->samples, sample);
}

void tl_cpu_probe_gather(TlCpuProbe *probe) {
  if (probe->ring)
    gather_ring(probe);
  else
    gather_tick(probe);
}

TlCpuSample *tl_cpu_probe_next(TlCpuProbe *probe) {
  tl_cpu_probe_gather(probe);
  return g_queue_pop_head(&probe->samples);
}
