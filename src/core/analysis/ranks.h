/* Waits between MPI ranks, whose wakers only the marks of all ranks together can tell. */
#pragma once

#include "core/model/run.h"

/* Writes the waits of every rank again, with the wakers that are in the run. O(events x log ranks).
 */
void tl_ranks_link(TlRun *run);
