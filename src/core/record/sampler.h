/* Looks at the target's threads through /proc, for what the collector cannot see: waits that pass
 * no wrapper, threads and programs that run without it, and time spent ready. It never stops a
 * thread.
 */
#pragma once

#include "core/record/arena.h"
#include "core/record/cpu-probe.h"

typedef struct TlSampler TlSampler;

/* strangers (TlTreeProcess) are this process's children that are not the target's. */
TlSampler *tl_sampler_new(TlArena *arena, int32_t target, const GArray *strangers,
                          TlCpuSampling sampling);
void tl_sampler_free(TlSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSampler, tl_sampler_free)

/* Takes a look if one is due, and returns the milliseconds until it must be called again. The gaps
 * between looks grow with their cost, so that it stays under a hundredth of one processor. */
unsigned tl_sampler_poll(TlSampler *sampler);
/* Writes the CPU samples taken since the last look. */
void tl_sampler_finish(TlSampler *sampler);
