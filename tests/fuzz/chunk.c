/* Unpacks any bytes as a chunk. Whatever is accepted must pack and unpack to the same records. */
#include "core/model/chunk-codec.h"
#include "fuzz/target.h"

#include <zstd.h>

/* The first bytes choose the kind and count. The rest is compressed here, to get past zstd. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 3)
    return 0;
  const TlLayout *layout = tl_stream_kind_layout(data[0] % TL_N_STREAM_KINDS);
  uint32_t count = data[1] + (data[2] % 16U << 8);
  size_t room = ZSTD_compressBound(size);
  void *frame = g_malloc(room);
  g_autoptr(GBytes) packed =
      g_bytes_new_take(frame, ZSTD_compress(frame, room, data + 3, size - 3, 1));

  uint64_t limits[TL_N_FIELD_TYPES];
  for (size_t type = 0; type < TL_N_FIELD_TYPES; type++)
    limits[type] = type == TL_FIELD_TIME ? TL_TIME_MAX : 200;
  g_autoptr(GBytes) records = tl_chunk_codec_unpack(layout, packed, count, limits);
  if (records) {
    g_autoptr(GBytes) repacked =
        tl_chunk_codec_pack(layout, g_bytes_get_data(records, NULL), count);
    g_autoptr(GBytes) again = tl_chunk_codec_unpack(layout, repacked, count, limits);
    g_assert_true(again && g_bytes_equal(records, again));
  }
  return 0;
}
