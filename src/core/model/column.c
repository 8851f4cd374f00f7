#include "core/model/column.h"

#define AT(Type, i) (*(Type *)(first + (i)*stride))
#define EACH(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < count; (i)++)

void tl_column_gather(TlColumn *restrict column, const TlField *field, const void *restrict records,
                      size_t stride, size_t count) {
  const char *first = (const char *)records + field->offset;
  if (field->size == 1)
    EACH(i) column->low[i] = AT(const uint8_t, i);
  else if (field->size == 4)
    EACH(i) column->low[i] = AT(const uint32_t, i);
  else
    EACH(i) tl_column_set(column, i, AT(const uint64_t, i));
}

void tl_column_scatter(const TlColumn *restrict column, const TlField *field,
                       void *restrict records, size_t stride, size_t count) {
  char *first = (char *)records + field->offset;
  if (field->size == 1)
    EACH(i) AT(uint8_t, i) = (uint8_t)column->low[i];
  else if (field->size == 4)
    EACH(i) AT(uint32_t, i) = column->low[i];
  else
    EACH(i) AT(uint64_t, i) = tl_column_get(column, i);
}

static unsigned width_of(const uint32_t *half, size_t count) {
  uint32_t bits = 0;
  EACH(i) bits |= half[i];
  return bits ? (g_bit_storage(bits) + 7) / 8 : 0;
}

uint8_t *tl_column_write(const TlColumn *restrict column, size_t size, size_t count,
                         uint8_t *restrict out) {
  unsigned width = size == 8 ? width_of(column->high, count) : 0;
  width = width ? 4 + width : width_of(column->low, count);
  *out++ = (uint8_t)width;
  for (unsigned plane = 0; plane < width; plane++, out += count) {
    const uint32_t *half = plane < 4 ? column->low : column->high;
    for (size_t i = 0; i < count; i++)
      out[i] = (uint8_t)(half[i] >> (8 * (plane % 4)));
  }
  return out;
}

static void read_half(uint32_t *restrict half, const uint8_t *restrict in, unsigned width,
                      size_t count) {
  static const uint8_t zeros[TL_CHUNK_RECORDS];
  if (width == 0) {
    memset(half, 0, count * sizeof *half);
    return;
  }
  const uint8_t *second = width > 1 ? in + count : zeros;
  const uint8_t *third = width > 2 ? in + 2 * count : zeros;
  const uint8_t *fourth = width > 3 ? in + 3 * count : zeros;
  /* As bytes, which makes it a few shuffles for sixteen values. */
  uint8_t *bytes = (uint8_t *)half;
  enum {
    TURN = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : 3
  };
  for (size_t i = 0; i < count; i++) {
    bytes[4 * i + (0 ^ TURN)] = in[i];
    bytes[4 * i + (1 ^ TURN)] = second[i];
    bytes[4 * i + (2 ^ TURN)] = third[i];
    bytes[4 * i + (3 ^ TURN)] = fourth[i];
  }
}

const uint8_t *tl_column_read(TlColumn *restrict column, size_t size, size_t count,
                              const uint8_t *restrict in, const uint8_t *end) {
  if (!in || in == end || *in > size || (size_t)*in * count >= (size_t)(end - in))
    return NULL;
  unsigned width = *in++, low = MIN(width, 4);
  read_half(column->low, in, low, count);
  if (size == 8)
    read_half(column->high, in + low * count, width - low, count);
  return in + width * count;
}

bool tl_column_exceeds(const TlColumn *column, size_t count, uint64_t limit) {
  uint32_t most = (uint32_t)MIN(limit, UINT32_MAX), found = 0;
  for (size_t i = 0; i < count; i++)
    found |= column->low[i] > most;
  return found;
}
