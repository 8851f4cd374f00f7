/* One field of a chunk's records, and its bytes as chunk-codec.h lays them out. */
#pragma once

#include "core/model/chunk-codec.h"

/* In halves, which vector units handle several times as fast. Only 8-byte fields use high. */
typedef struct {
  uint32_t low[TL_CHUNK_RECORDS], high[TL_CHUNK_RECORDS];
} TlColumn;

static inline uint64_t tl_column_get(const TlColumn *column, size_t i) {
  return (uint64_t)column->high[i] << 32 | column->low[i];
}

static inline void tl_column_set(TlColumn *column, size_t i, uint64_t value) {
  column->low[i] = (uint32_t)value;
  column->high[i] = (uint32_t)(value >> 32);
}

/* From and to count records of stride bytes. */
void tl_column_gather(TlColumn *restrict column, const TlField *field, const void *restrict records,
                      size_t stride, size_t count);
void tl_column_scatter(const TlColumn *restrict column, const TlField *field,
                       void *restrict records, size_t stride, size_t count);

/* Writes count values of size bytes, and returns where they end. */
uint8_t *tl_column_write(const TlColumn *restrict column, size_t size, size_t count,
                         uint8_t *restrict out);
/* Reads them, and returns where they end; NULL if in is, or if they do not fit before end. */
const uint8_t *tl_column_read(TlColumn *restrict column, size_t size, size_t count,
                              const uint8_t *restrict in, const uint8_t *end);

/* For values of up to 4 bytes. */
bool tl_column_exceeds(const TlColumn *column, size_t count, uint64_t limit);
