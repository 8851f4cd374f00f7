/* Writes the totals that tallies.h reads, in tasks that may run side by side. */
#pragma once

#include "core/model/run.h"

typedef struct TlTallyMaker TlTallyMaker;

/* The events of two epochs are what a range costs at most. */
#define TL_WAITS_IN_AN_EPOCH 200000

/* For a run whose waits, steps and path are sealed. A small run has no tasks. */
TlTallyMaker *tl_tally_maker_new(TlRun *run, uint64_t waits_in_an_epoch, size_t *n_tasks);
void tl_tally_maker_free(TlTallyMaker *maker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTallyMaker, tl_tally_maker_free)

/* Tasks that begin in order take least memory. After the last, the stream of tallies has only to be
 * sealed. */
void tl_tally_maker_do(TlTallyMaker *maker, size_t task);
