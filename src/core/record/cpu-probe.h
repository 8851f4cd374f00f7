/* Samples one thread's registers and stack as it runs, through perf_event_open(). The kernel does
 * this on a timer of the thread's own processor time, and the thread notices nothing. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

typedef struct TlCpuProbe TlCpuProbe;

#define TL_PROBE_STACK_BYTES 3968

typedef struct {
  TlTime time; /* of CLOCK_MONOTONIC */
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
void tl_cpu_probe_free(TlCpuProbe *probe);
/* False if there is none yet. It keeps about 15, and then drops the newest. */
bool tl_cpu_probe_next(TlCpuProbe *probe, TlCpuSample *sample);
