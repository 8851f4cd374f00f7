/* Reads a spool on a thread of its own, a few batches ahead of whoever follows its events. */
#pragma once

#include "core/import/spool-reader.h"

typedef struct TlReadAhead TlReadAhead;

TlReadAhead *tl_read_ahead_new(TlSpoolReader *reader);
/* Once this has returned, the reader is the caller's again. */
void tl_read_ahead_free(TlReadAhead *ahead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlReadAhead, tl_read_ahead_free)

/* A batch that lasts until the next call, or NULL after the last. */
const TlSpoolBatch *tl_read_ahead_next(TlReadAhead *ahead);
