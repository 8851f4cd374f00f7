/* The critical path, as docs/terms.md defines it. */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

/* Among a thread's holds, that of lock which covers the instant released, if it is known. */
const TlHold *tl_critical_path_find_hold(TlCursor *cursor, TlObjectId lock, TlTime released);

/* Whether the thread that joined this one at joined also ended its wait, by a means that has no
 * waker: a helper is cancelled or sent a signal, and joined at once. */
bool tl_critical_path_is_dismissal(const TlRun *run, const TlWait *wait, TlTime joined);

/* Walks back from thread at time to the start of the run, prepends the segments to path (a stream
 * of TL_STREAM_PATH) and seals it. They tile 0 to time exactly.
 * O(waits on the path), in memory that grows only with the number of threads. */
void tl_critical_path_walk(const TlRun *run, TlThreadId thread, TlTime time, TlStream *path);

/* The same for an analysed run, in a new stream that borrows what it has in common with the run's
 * own path. NULL if cancelled. */
TlStream *tl_critical_path_to(const TlRun *run, TlThreadId thread, TlTime time,
                              GCancellable *cancellable);
