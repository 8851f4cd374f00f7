/* How many threads are running or ready at each instant. */
#pragma once

#include "core/model/run.h"

/* Appends steps that tile the run to a stream of TL_STREAM_STEPS, and seals it. A thread that is
 * not observed is not counted. O(waits x log threads). */
void tl_concurrency_measure(const TlRun *run, TlStream *steps);
