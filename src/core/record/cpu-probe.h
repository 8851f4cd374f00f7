/* Samples one thread's registers and stack as it runs, on a timer of its own processor time. Either
 * the kernel does this, through perf_event_open(), or the collector does. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

typedef struct TlCpuProbe TlCpuProbe;

#define TL_PROBE_STACK_BYTES 3968
#define TL_PROBE_PERIODS 8

typedef struct {
  TlTime time;   /* of CLOCK_MONOTONIC */
  TlTime weight; /* the processor time that it stands for */
  TlRawRegisters registers;
  size_t size;
  char stack[TL_PROBE_STACK_BYTES];
} TlCpuSample;

typedef struct {
  TlTime period; /* 0 for no samples */
  bool by_ticks; /* perf_event_open() is denied, so the collector's timers take them */
} TlCpuSampling;

/* What this system allows. wanted is a period, or 0 for the usual one. */
TlCpuSampling tl_cpu_sampling_choose(TlTime wanted);

/* NULL with errno set on failure. */
TlCpuProbe *tl_cpu_probe_new(int32_t tid, TlTime period);
/* Takes the samples that the collector leaves beside a thread's ledger. */
TlCpuProbe *tl_cpu_probe_new_for_ticks(TlRawLedger *ledger, TlTime period);
void tl_cpu_probe_free(TlCpuProbe *probe);
/* Sets its samples aside. Their source has room for few, so do this every TL_PROBE_PERIODS. */
void tl_cpu_probe_gather(TlCpuProbe *probe);
/* The oldest sample, for the caller to free, or NULL. */
TlCpuSample *tl_cpu_probe_next(TlCpuProbe *probe);
