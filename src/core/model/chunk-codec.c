#include "core/model/chunk-codec.h"

#include "core/model/column.h"

#include <zstd.h>

#define HEADER_SIZE 9
#define HAS_PATTERNS 128
#define MOST_TIMES 3
#define MOST_WORDS (TL_LARGEST_RECORD / sizeof(Word))
#define PLACE_BITS 14

typedef uint64_t __attribute__((may_alias)) Word;

/* What one thread needs to pack and unpack, kept because making it costs more than a chunk. */
typedef struct {
  ZSTD_CCtx *packer;
  ZSTD_DCtx *unpacker;
  TlColumn column, numbers, times[MOST_TIMES];
  uint64_t steps[MOST_TIMES][TL_CHUNK_RECORDS]; /* from each time to the next */
  uint16_t places[1 << PLACE_BITS];             /* open addressing: the number of a pattern */
  Word patterns[TL_CHUNK_RECORDS * MOST_WORDS];
  uint8_t plain[HEADER_SIZE + (TL_LARGEST_RECORD + 2) * (TL_CHUNK_RECORDS + 1)];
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

/* A record as words, of which some are times. */
typedef struct {
  size_t n_words, n_times;
  size_t times[MOST_TIMES];
} Shape;

static Shape shape_of(const TlLayout *layout) {
  Shape shape = {layout->size / sizeof(Word)};
  for (; shape.n_times < MOST_TIMES && layout->fields[shape.n_times].type == TL_FIELD_TIME;
       shape.n_times++)
    shape.times[shape.n_times] = layout->fields[shape.n_times].offset / sizeof(Word);
  return shape;
}

/* Calls an inline function with a shape's sizes as constants, so that it has no inner loops. */
#define IF_SHAPE(words, times, function, ...)                                                      \
  shape.n_words == (words) && shape.n_times == (times) ? function(words, times, __VA_ARGS__)
#define BY_SHAPE(function, ...)                                                                    \
  (IF_SHAPE(7, 3, function, __VA_ARGS__)                                                           \
   : IF_SHAPE(6, 2, function, __VA_ARGS__)                                                         \
   : IF_SHAPE(4, 1, function, __VA_ARGS__)                                                         \
   : IF_SHAPE(3, 2, function, __VA_ARGS__)                                                         \
   : function(shape.n_words, shape.n_times, __VA_ARGS__))
#define EACH(i, count) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < (count); (i)++)

static uint64_t zigzag(uint64_t difference) {
  return (difference << 1) ^ (0 - (difference >> 63));
}

static uint64_t unzigzag(uint64_t code) {
  return (code >> 1) ^ (0 - (code & 1));
}

/* Fills the bench's times, numbers and patterns, and returns how many patterns there are. */
G_ALWAYS_INLINE static inline size_t take_apart(size_t n_words, size_t n_times, const Shape shape,
                                                const Word *restrict mask, Bench *restrict bench,
                                                const Word *restrict record, size_t count) {
  unsigned bits = MIN(g_bit_storage(count) + 2, PLACE_BITS);
  memset(bench->places, 0, sizeof *bench->places << bits);
  size_t n_patterns = 0;
  uint64_t time = n_times ? record[shape.times[0]] : 0;
  for (size_t i = 0; i < count; i++, record += n_words) {
    EACH(t, n_times) {
      tl_column_set(&bench->times[t], i, zigzag(record[shape.times[t]] - time));
      time = record[shape.times[t]];
    }
    /* The first word of a record with times is one of them. */
    size_t skipped = n_times > 0;
    uint64_t hash = 0, pattern[MOST_WORDS];
    EACH(w, n_words) {
      pattern[w] = w < skipped ? 0 : record[w] & mask[w];
      hash = (hash + pattern[w]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (size_t place = hash >> (64 - bits);; place = (place + 1) & ((1U << bits) - 1)) {
      size_t number = bench->numbers.low[i] = bench->places[place];
      if (G_UNLIKELY(!number)) {
        EACH(w, n_words) bench->patterns[n_patterns * n_words + w] = pattern[w];
        bench->places[place] = (uint16_t)++n_patterns;
        break;
      }
      uint64_t differs = 0;
      EACH(w, n_words) {
        differs |= w < skipped ? 0 : bench->patterns[(number - 1) * n_words + w] ^ pattern[w];
      }
      if (G_LIKELY(!differs))
        break;
    }
  }
  return n_patterns;
}

GBytes *tl_chunk_codec_pack(const TlLayout *layout, const void *records, uint32_t count) {
  Bench *bench = own_bench();
  const Shape shape = shape_of(layout);
  const TlField *others = layout->fields + shape.n_times, *end = layout->fields + layout->n_fields;
  Word mask[MOST_WORDS] = {0};
  for (const TlField *field = others; field < end; field++)
    memset((char *)mask + field->offset, 0xff, field->size);
  size_t n_patterns = BY_SHAPE(take_apart, shape, mask, bench, records, count);

  uint64_t base = GUINT64_TO_LE(shape.n_times ? ((const Word *)records)[shape.times[0]] : 0);
  uint8_t *out = mempcpy(bench->plain, &base, sizeof base);
  *out++ = (uint8_t)(HAS_PATTERNS + layout->n_fields);
  for (size_t t = 0; t < shape.n_times; t++)
    out = tl_column_write(&bench->times[t], sizeof(TlTime), count, out);
  out = tl_column_write(&bench->numbers, sizeof(uint32_t), count, out);
  for (const TlField *field = others; field < end; field++) {
    tl_column_gather(&bench->column, field, bench->patterns, layout->size, n_patterns);
    out = tl_column_write(&bench->column, field->size, n_patterns, out);
  }

  size_t size = (size_t)(out - bench->plain), room = ZSTD_compressBound(size);
  void *packed = g_malloc(room);
  size = ZSTD_compress2(bench->packer, packed, room, bench->plain, size);
  g_assert(!ZSTD_isError(size));
  return g_bytes_new_take(g_realloc(packed, size), size);
}

/* The reverse of take_apart(), from the first time. Returns the last. */
G_ALWAYS_INLINE static inline uint64_t put_together(size_t n_words, size_t n_times,
                                                    const Shape shape, const Bench *restrict bench,
                                                    Word *restrict record, size_t count,
                                                    uint64_t time) {
  for (size_t i = 0, n_patterns = 0; i < count; i++, record += n_words) {
    size_t number = bench->numbers.low[i];
    n_patterns += !number;
    memcpy(record, &bench->patterns[((number ? number : n_patterns) - 1) * n_words],
           n_words * sizeof(Word));
    EACH(t, n_times) record[shape.times[t]] = time += bench->steps[t][i];
  }
  return time;
}

static bool is_in_order(const TlLayout *layout, Shape shape, const Word *record, size_t count,
                        uint64_t limit) {
  bool bad = false;
  TlTime last_end = 0;
  for (size_t i = 0; i < count; i++, record += shape.n_words) {
    EACH(t, shape.n_times) bad |= record[shape.times[t]] > limit;
    TlTime end = tl_layout_end(layout, record);
    bad |= (end < last_end) | (end < tl_layout_start(layout, record));
    last_end = end;
  }
  return !bad;
}

/* Returns where the patterns' columns end, or NULL if they are not sound. */
static const uint8_t *read_patterns(Bench *bench, const TlLayout *layout, size_t first_field,
                                    size_t n_fields, size_t count, const uint8_t *in,
                                    const uint8_t *end, const uint64_t *limits) {
  uint32_t n_patterns = 0;
  for (size_t i = 0; i < count; i++)
    n_patterns += !bench->numbers.low[i];
  if (tl_column_exceeds(&bench->numbers, count, n_patterns))
    return NULL;
  memset(bench->patterns, 0, n_patterns * layout->size);
  for (const TlField *field = layout->fields + first_field; field < layout->fields + n_fields;
       field++) {
    if (!(in = tl_column_read(&bench->column, field->size, n_patterns, in, end)) ||
        (field->type != TL_FIELD_NUMBER &&
         tl_column_exceeds(&bench->column, n_patterns, limits[field->type])))
      return NULL;
    tl_column_scatter(&bench->column, field, bench->patterns, layout->size, n_patterns);
  }
  return in;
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
  const Shape shape = shape_of(layout);
  size_t n_fields = bench->plain[sizeof base] % HAS_PATTERNS;
  if (n_fields > layout->n_fields || n_fields < shape.n_times)
    return NULL;

  const uint8_t *in = bench->plain + HEADER_SIZE, *end = bench->plain + size;
  uint64_t step_bits = 0;
  for (size_t t = 0; t < shape.n_times; t++) {
    in = tl_column_read(&bench->column, sizeof(TlTime), count, in, end);
    for (size_t i = 0; in && i < count; i++)
      step_bits |= bench->steps[t][i] = unzigzag(tl_column_get(&bench->column, i));
  }
  if (bench->plain[sizeof base] >= HAS_PATTERNS)
    in = tl_column_read(&bench->numbers, sizeof(uint32_t), count, in, end);
  else
    memset(bench->numbers.low, 0, count * sizeof *bench->numbers.low);
  if (!in || read_patterns(bench, layout, shape.n_times, n_fields, count, in, end, limits) != end)
    return NULL;

  g_autofree Word *records = g_malloc_n(count, layout->size);
  uint64_t first = GUINT64_FROM_LE(base), limit = limits[TL_FIELD_TIME];
  uint64_t last = BY_SHAPE(put_together, shape, bench, records, count, first);
  /* Most chunks' times only rise, by steps too small to wrap round. */
  bool rises = shape.n_times > 0 && step_bits < UINT64_C(1) << 48 && first <= last && last <= limit;
  if (!rises && !is_in_order(layout, shape, records, count, limit))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&records), count * layout->size);
}
