#include "core/model/chunk-codec.h"

#include <zstd.h>

#define HEADER_SIZE 9

/* What one thread needs to pack and unpack, kept because making it costs more than a chunk. */
typedef struct {
  ZSTD_CCtx *packer;
  ZSTD_DCtx *unpacker;
  uint64_t column[TL_CHUNK_RECORDS];
  uint8_t plain[HEADER_SIZE + TL_CHUNK_FIELDS * (1 + 8 * TL_CHUNK_RECORDS)];
} Bench;

static void bench_free(void *data) {
  Bench *bench = data;
  ZSTD_freeCCtx(bench->packer);
  ZSTD_freeDCtx(bench->unpacker);
  g_free(bench);
}

static Bench *own_bench(void) {
  static GPrivate key = G_PRIVATE_INIT(bench_free);
  Bench *bench = g_private_get(&key);
  if (!bench) {
    bench = g_new(Bench, 1);
    bench->packer = ZSTD_createCCtx();
    bench->unpacker = ZSTD_createDCtx();
    ZSTD_CCtx_setParameter(bench->packer, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(bench->packer, ZSTD_c_checksumFlag, 1);
    g_private_set(&key, bench);
  }
  return bench;
}

/* The offsets of the time fields among the first n_fields. */
static size_t list_times(const TlLayout *layout, size_t n_fields, size_t *offsets) {
  size_t n_times = 0;
  for (size_t f = 0; f < n_fields; f++)
    if (layout->fields[f].type == TL_FIELD_TIME)
      offsets[n_times++] = layout->fields[f].offset;
  return n_times;
}

#define AT(Type, bytes, i) (*(Type *)((bytes) + (i)*stride))

static void gather(uint64_t *column, const char *field, size_t size, size_t stride, size_t count) {
  if (size == 1)
    for (size_t i = 0; i < count; i++)
      column[i] = AT(const uint8_t, field, i);
  else if (size == 4)
    for (size_t i = 0; i < count; i++)
      column[i] = AT(const uint32_t, field, i);
  else
    for (size_t i = 0; i < count; i++)
      column[i] = AT(const uint64_t, field, i);
}

static void scatter(const uint64_t *column, char *field, size_t size, size_t stride, size_t count) {
  if (size == 1)
    for (size_t i = 0; i < count; i++)
      AT(uint8_t, field, i) = (uint8_t)column[i];
  else if (size == 4)
    for (size_t i = 0; i < count; i++)
      AT(uint32_t, field, i) = (uint32_t)column[i];
  else
    for (size_t i = 0; i < count; i++)
      AT(uint64_t, field, i) = column[i];
}

static uint64_t zigzag(uint64_t difference) {
  return (difference << 1) ^ (0 - (difference >> 63));
}

static uint64_t unzigzag(uint64_t code) {
  return (code >> 1) ^ (0 - (code & 1));
}

static uint8_t *write_planes(uint8_t *restrict out, const uint64_t *restrict column, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= column[i];
  unsigned width = bits ? (g_bit_storage(bits) + 7) / 8 : 0;
  *out++ = (uint8_t)width;
  for (unsigned plane = 0; plane < width; plane++, out += count)
    for (size_t i = 0; i < count; i++)
      out[i] = (uint8_t)(column[i] >> (8 * plane));
  return out;
}

static void read_planes(const uint8_t *restrict in, unsigned width, uint64_t *restrict column,
                        size_t count) {
  for (size_t i = 0; i < count; i++)
    column[i] = in[i];
  for (unsigned plane = 1; plane < width; plane++)
    for (size_t i = 0; i < count; i++)
      column[i] |= (uint64_t)in[plane * count + i] << (8 * plane);
}

GBytes *tl_chunk_codec_pack(const TlLayout *layout, const void *records, uint32_t count) {
  Bench *bench = own_bench();
  uint64_t *column = bench->column;
  const char *bytes = records;
  const size_t stride = layout->size;
  size_t times[TL_CHUNK_FIELDS] = {0};
  size_t n_times = list_times(layout, layout->n_fields, times);

  uint64_t base = GUINT64_TO_LE(n_times ? AT(const uint64_t, bytes + times[0], 0) : 0);
  memcpy(bench->plain, &base, sizeof base);
  bench->plain[sizeof base] = (uint8_t)layout->n_fields;
  uint8_t *out = bench->plain + HEADER_SIZE;

  for (size_t f = 0, time = 0; f < layout->n_fields; f++) {
    const char *field = bytes + layout->fields[f].offset;
    if (layout->fields[f].type != TL_FIELD_TIME) {
      gather(column, field, layout->fields[f].size, stride, count);
    } else {
      size_t lag = time == 0;
      const char *before = bytes + times[lag ? n_times - 1 : time - 1];
      column[0] = 0;
      for (size_t i = lag; i < count; i++)
        column[i] = zigzag(AT(const uint64_t, field, i) - AT(const uint64_t, before, i - lag));
      time++;
    }
    out = write_planes(out, column, count);
  }

  size_t size = (size_t)(out - bench->plain), room = ZSTD_compressBound(size);
  void *packed = g_malloc(room);
  size = ZSTD_compress2(bench->packer, packed, room, bench->plain, size);
  g_assert(!ZSTD_isError(size));
  return g_bytes_new_take(g_realloc(packed, size), size);
}

/* Turns the differences in the time fields into times, and checks their order. */
static bool sum_times(const TlLayout *layout, size_t n_fields, char *records, size_t count,
                      uint64_t time, uint64_t limit) {
  const size_t stride = layout->size;
  size_t times[TL_CHUNK_FIELDS];
  size_t n_times = list_times(layout, n_fields, times);
  bool bad = false;
  TlTime last_end = 0;
  for (char *record = records; record < records + count * stride; record += stride) {
    for (size_t t = 0; t < n_times; t++) {
      time += unzigzag(AT(uint64_t, record + times[t], 0));
      AT(uint64_t, record + times[t], 0) = time;
      bad |= time > limit;
    }
    TlTime end = tl_layout_end(layout, record);
    bad |= end < last_end || end < tl_layout_start(layout, record);
    last_end = end;
  }
  return !bad;
}

GBytes *tl_chunk_codec_unpack(const TlLayout *layout, GBytes *packed, uint32_t count,
                              const uint64_t limits[TL_N_FIELD_TYPES]) {
  Bench *bench = own_bench();
  size_t size = ZSTD_decompressDCtx(bench->unpacker, bench->plain, sizeof bench->plain,
                                    g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
  if (ZSTD_isError(size) || size < HEADER_SIZE || count == 0 || count > TL_CHUNK_RECORDS)
    return NULL;

  uint64_t base;
  memcpy(&base, bench->plain, sizeof base);
  size_t n_fields = bench->plain[sizeof base];
  if (n_fields > layout->n_fields)
    return NULL;

  g_autofree char *records = g_malloc0_n(count, layout->size);
  const uint8_t *in = bench->plain + HEADER_SIZE, *end = bench->plain + size;
  for (const TlField *field = layout->fields; field < layout->fields + n_fields; field++) {
    if (in == end || *in > field->size || (size_t)*in * count >= (size_t)(end - in))
      return NULL;
    unsigned width = *in++;
    if (width == 0)
      continue;
    read_planes(in, width, bench->column, count);
    in += width * count;
    if (field->type != TL_FIELD_TIME && field->type != TL_FIELD_NUMBER) {
      uint64_t highest = 0;
      for (size_t i = 0; i < count; i++)
        highest = MAX(highest, bench->column[i]);
      if (highest > limits[field->type])
        return NULL;
    }
    scatter(bench->column, records + field->offset, field->size, layout->size, count);
  }
  if (in != end ||
      !sum_times(layout, n_fields, records, count, GUINT64_FROM_LE(base), limits[TL_FIELD_TIME]))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&records), count * layout->size);
}
