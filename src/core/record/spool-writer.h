/* Appends chunks and the recorder's notes to a spool (collector/raw-format.h), within its limits.
 *
 * It stops short of filling the disk, since the result must fit there too.
 */
#pragma once

#include "collector/raw-format.h"

#include <stdbool.h>

typedef struct TlSpoolWriter TlSpoolWriter;

/* Creates the spool, or continues it after its last whole chunk. limit is in bytes, or 0 for none.
 * Returns NULL with errno set. */
TlSpoolWriter *tl_spool_writer_open(const char *path, uint64_t limit);
void tl_spool_writer_free(TlSpoolWriter *writer);

/* Returns how many were written, or passed over as damaged. The chunks may be in the arena. */
size_t tl_spool_writer_add(TlSpoolWriter *writer, const TlRawChunk *const *chunks, size_t count);
/* size includes a payload after the event. Notes are written past the limit. */
void tl_spool_writer_note(TlSpoolWriter *writer, const TlRawEvent *event, size_t size);

uint64_t tl_spool_writer_size(const TlSpoolWriter *writer);
/* Whether recording must stop. cause is then an error number, or 0 for the limit. */
bool tl_spool_writer_is_full(const TlSpoolWriter *writer, int *cause);
/* Lets what remains in the arena go past the limit, and into the room that was kept free. */
void tl_spool_writer_use_reserve(TlSpoolWriter *writer);
