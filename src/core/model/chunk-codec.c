#include "core/model/chunk-codec.h"

#include <zstd.h>

#define HEADER_SIZE 9
#define MOST_TIMES 3

/* In halves, which vector units handle several times as fast. Only 8-byte fields use high. */
typedef struct {
  uint32_t low[TL_CHUNK_RECORDS], high[TL_CHUNK_RECORDS];
} Column;

static inline uint64_t value_of(const Column *column, size_t i) {
  return (uint64_t)column->high[i] << 32 | column->low[i];
}

static inline void set_value(Column *column, size_t i, uint64_t value) {
  column->low[i] = (uint32_t)value;
  column->high[i] = (uint32_t)(value >> 32);
}

/* What one thread needs to pack and unpack, kept because making it costs more than a chunk. */
typedef struct {
  ZSTD_CCtx *packer;
  ZSTD_DCtx *unpacker;
  Column column, times[MOST_TIMES];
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

/* The offsets of the time fields, which come first. */
static size_t list_times(const TlLayout *layout, size_t offsets[MOST_TIMES]) {
  size_t n_times = 0;
  for (; n_times < MOST_TIMES && layout->fields[n_times].type == TL_FIELD_TIME; n_times++)
    offsets[n_times] = layout->fields[n_times].offset;
  return n_times;
}

#define AT(Type, bytes, i) (*(Type *)((bytes) + (i)*stride))
#define EACH(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < count; (i)++)

static void gather(Column *restrict column, const char *restrict field, size_t size, size_t stride,
                   size_t count) {
  if (size == 1)
    EACH(i) column->low[i] = AT(const uint8_t, field, i);
  else if (size == 4)
    EACH(i) column->low[i] = AT(const uint32_t, field, i);
  else
    EACH(i) set_value(column, i, AT(const uint64_t, field, i));
}

static void scatter(const Column *restrict column, char *restrict field, size_t size, size_t stride,
                    size_t count) {
  if (size == 1)
    EACH(i) AT(uint8_t, field, i) = (uint8_t)column->low[i];
  else if (size == 4)
    EACH(i) AT(uint32_t, field, i) = column->low[i];
  else
    EACH(i) AT(uint64_t, field, i) = value_of(column, i);
}

static uint64_t zigzag(uint64_t difference) {
  return (difference << 1) ^ (0 - (difference >> 63));
}

static uint64_t unzigzag(uint64_t code) {
  return (code >> 1) ^ (0 - (code & 1));
}

static unsigned width_of(const uint32_t *half, size_t count) {
  uint32_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= half[i];
  return bits ? (g_bit_storage(bits) + 7) / 8 : 0;
}

static uint8_t *write_planes(uint8_t *restrict out, const Column *restrict column, size_t size,
                             size_t count) {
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

static void read_planes(const uint8_t *restrict in, unsigned width, Column *restrict column,
                        size_t size, size_t count) {
  if (width == 0)
    memset(column->low, 0, count * sizeof *column->low);
  if (width <= 4 && size == 8)
    memset(column->high, 0, count * sizeof *column->high);
  for (unsigned plane = 0; plane < width; plane++, in += count) {
    uint32_t *half = plane < 4 ? column->low : column->high;
    if (plane % 4 == 0)
      for (size_t i = 0; i < count; i++)
        half[i] = in[i];
    else
      for (size_t i = 0; i < count; i++)
        half[i] |= (uint32_t)in[i] << (8 * (plane % 4));
  }
}

static bool exceeds(const uint32_t *values, size_t count, uint64_t limit) {
  uint32_t most = (uint32_t)MIN(limit, UINT32_MAX), found = 0;
  for (size_t i = 0; i < count; i++)
    found |= values[i] > most;
  return found;
}

GBytes *tl_chunk_codec_pack(const TlLayout *layout, const void *records, uint32_t count) {
  Bench *bench = own_bench();
  Column *column = &bench->column;
  const char *bytes = records;
  const size_t stride = layout->size;
  size_t times[MOST_TIMES] = {0};
  size_t n_times = list_times(layout, times);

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
      set_value(column, 0, 0);
      for (size_t i = lag; i < count; i++)
        set_value(column, i,
                  zigzag(AT(const uint64_t, field, i) - AT(const uint64_t, before, i - lag)));
      time++;
    }
    out = write_planes(out, column, layout->fields[f].size, count);
  }

  size_t size = (size_t)(out - bench->plain), room = ZSTD_compressBound(size);
  void *packed = g_malloc(room);
  size = ZSTD_compress2(bench->packer, packed, room, bench->plain, size);
  g_assert(!ZSTD_isError(size));
  return g_bytes_new_take(g_realloc(packed, size), size);
}

/* Turns differences into times, and checks their order. Inline, for a loop for each n_times. */
G_ALWAYS_INLINE static inline bool sum_times(const TlLayout layout, const Column *restrict steps,
                                             size_t n_times, char *restrict records, size_t count,
                                             uint64_t time, uint64_t limit) {
  size_t times[MOST_TIMES] = {0};
  list_times(&layout, times);
  bool bad = false;
  TlTime last_end = 0;
  for (size_t i = 0; i < count; i++, records += layout.size) {
#pragma GCC unroll 3
    for (size_t t = 0; t < n_times; t++) {
      time += unzigzag(value_of(&steps[t], i));
      *(uint64_t *)(records + times[t]) = time;
      bad |= time > limit;
    }
    TlTime end = tl_layout_end(&layout, records);
    bad |= (end < last_end) | (end < tl_layout_start(&layout, records));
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
  size_t n_times = list_times(layout, (size_t[MOST_TIMES]){0});
  if (n_fields > layout->n_fields || n_fields < n_times)
    return NULL;

  g_autofree char *records = g_malloc0_n(count, layout->size);
  const uint8_t *in = bench->plain + HEADER_SIZE, *end = bench->plain + size;
  for (size_t f = 0; f < n_fields; f++) {
    const TlField *field = &layout->fields[f];
    if (in == end || *in > field->size || (size_t)*in * count >= (size_t)(end - in))
      return NULL;
    unsigned width = *in++;
    if (f < n_times) {
      read_planes(in, width, &bench->times[f], field->size, count);
    } else if (width > 0) {
      read_planes(in, width, &bench->column, field->size, count);
      if (field->type != TL_FIELD_NUMBER && exceeds(bench->column.low, count, limits[field->type]))
        return NULL;
      scatter(&bench->column, records + field->offset, field->size, layout->size, count);
    }
    in += width * count;
  }

#define SUM_TIMES(n)                                                                               \
  sum_times(*layout, bench->times, n, records, count, GUINT64_FROM_LE(base), limits[TL_FIELD_TIME])
  if (in != end || !(n_times == 3   ? SUM_TIMES(3)
                     : n_times == 2 ? SUM_TIMES(2)
                                    : SUM_TIMES(n_times)))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&records), count * layout->size);
}
