/* Packs records by column, which makes them about a sixth of their size.
 *
 * A packed chunk is one zstd frame, with a checksum, of:
 *
 *   8 bytes   the first record's first time, little-endian
 *   1 byte    the number of fields
 *   for each field:
 *     1 byte  its width w: how many bytes its largest value needs, 0 to 8
 *     w planes, each of one byte a record, least significant first
 *
 * A time is stored as its zigzag-coded difference from the time field before it, which for a
 * record's first is the previous record's last.
 */
#pragma once

#include "core/model/events.h"

#define TL_CHUNK_RECORDS 2048
#define TL_CHUNK_FIELDS 32

/* count is from 1 to TL_CHUNK_RECORDS. */
GBytes *tl_chunk_codec_pack(const TlLayout *layout, const void *records, uint32_t count);

/* NULL unless packed holds count records in order, each field at most its type's limit. */
GBytes *tl_chunk_codec_unpack(const TlLayout *layout, GBytes *packed, uint32_t count,
                              const uint64_t limits[TL_N_FIELD_TYPES]);
