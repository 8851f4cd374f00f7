/* Packs records by column, which makes them about a tenth of their size.
 *
 * A record is its times and its pattern, which is all its other fields. Most chunks have few
 * patterns. A packed chunk is one zstd frame, with a checksum, of:
 *
 *   8 bytes     the first record's first time, little-endian
 *   1 byte      128 + the number of fields
 *   a column    for each time field, with a value for each record
 *   a column    of each record's pattern: 0 for a new one, or else the number of an earlier one
 *   a column    for each other field, with a value for each pattern, which count from 1
 *
 * In a result of format 1, the 128 and the column of patterns are missing: each record has its own.
 *
 * A column is one byte for its width w, which is how many bytes its largest value needs, and then
 * w planes, each of one byte a value, least significant first. A time is stored as its zigzag-coded
 * difference from the time field before it, which for a record's first is the previous record's
 * last.
 */
#pragma once

#include "core/model/events.h"

#define TL_CHUNK_RECORDS 4096

/* count is from 1 to TL_CHUNK_RECORDS. */
GBytes *tl_chunk_codec_pack(const TlLayout *layout, const void *records, uint32_t count);

/* NULL unless packed holds count records in order, each field at most its type's limit. */
GBytes *tl_chunk_codec_unpack(const TlLayout *layout, GBytes *packed, uint32_t count,
                              const uint64_t limits[TL_N_FIELD_TYPES]);
