/* Streams and their cursors, against a plain array. */
#include "core/model/stream.h"

static GArray *random_waits(GRand *random, uint32_t count) {
  GArray *waits = g_array_new(false, true, sizeof(TlWait));
  g_array_set_size(waits, count);
  TlTime now = 0;
  for (uint32_t i = 0; i < count; i++) {
    TlWait *wait = &g_array_index(waits, TlWait, i);
    wait->start = now += (TlTime)(g_rand_int(random) >> g_rand_int_range(random, 0, 32));
    wait->signal = now += g_rand_int_range(random, 0, 1000);
    wait->end = now += g_rand_int_range(random, 1, 70000);
    wait->object = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
    wait->stack = i % 7;
    wait->state = (uint8_t)g_rand_int_range(random, 0, TL_N_STATES);
  }
  return waits;
}

static void assert_record(const TlWait *found, GArray *waits, int64_t index) {
  if (index < 0 || index >= waits->len) {
    g_assert_null(found);
  } else {
    g_assert_nonnull(found);
    g_assert_true(memcmp(found, &g_array_index(waits, TlWait, index), offsetof(TlWait, outcome)) ==
                  0);
  }
}

static void test_cursor_matches_array(void) {
  static const uint32_t counts[] = {0, 1, 33, TL_CHUNK_RECORDS, 3 * TL_CHUNK_RECORDS + 5};
  for (uint32_t seed = 0; seed < 2 * G_N_ELEMENTS(counts); seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) waits = random_waits(random, counts[seed / 2]);
    g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
    g_autoptr(TlStream) stream = tl_stream_new(TL_STREAM_WAITS, shelf);
    for (uint32_t i = 0; i < waits->len; i++) {
      if (seed % 2)
        TL_STREAM_PREPEND(stream, TlWait) = g_array_index(waits, TlWait, waits->len - 1 - i);
      else
        tl_stream_append(stream, &g_array_index(waits, TlWait, i));
    }
    tl_stream_seal(stream);
    g_assert_cmpuint(tl_stream_length(stream), ==, waits->len);

    g_auto(TlCursor) cursor = tl_cursor_at(stream, -1);
    int64_t place = 0;
    for (int move = 0; move < 20000; move++) {
      int32_t choice = g_rand_int_range(random, 0, 10);
      if (choice < 4) {
        assert_record(tl_cursor_next(&cursor), waits, place);
        place = MIN(place + 1, waits->len);
      } else if (choice < 8) {
        assert_record(tl_cursor_previous(&cursor), waits, place - 1);
        place = MAX(place - 1, 0);
      } else if (waits->len > 0) {
        int64_t target = choice == 8 ? place + g_rand_int_range(random, -9, 9)
                                     : g_rand_int_range(random, 0, 5) * TL_CHUNK_RECORDS - 1;
        target = CLAMP(target, 0, waits->len - 1);
        bool past = g_rand_boolean(random);
        tl_cursor_seek(&cursor, g_array_index(waits, TlWait, target).end - !past);
        place = target + past;
      }
    }
    g_assert_false(tl_shelf_is_damaged(shelf));
  }
}

static void test_damage_is_refused(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) waits = random_waits(random, 50);
  const TlLayout *layout = tl_stream_kind_layout(TL_STREAM_WAITS);
  g_autoptr(GBytes) packed = tl_chunk_codec_pack(layout, waits->data, waits->len);
  uint64_t limits[TL_N_FIELD_TYPES];
  memset(limits, 0xff, sizeof limits);

  g_autoptr(GBytes) whole = tl_chunk_codec_unpack(layout, packed, 50, limits);
  g_assert_nonnull(whole);
  g_assert_null(tl_chunk_codec_unpack(layout, packed, 49, limits));
  for (size_t size = 0; size < g_bytes_get_size(packed); size++) {
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(packed, 0, size);
    g_assert_null(tl_chunk_codec_unpack(layout, cut, 50, limits));
  }
  limits[TL_FIELD_STACK] = 5;
  g_assert_null(tl_chunk_codec_unpack(layout, packed, 50, limits));
}

/* With few patterns or many, and whatever the bytes between fields hold. */
static void test_every_kind_comes_back(void) {
  uint64_t limits[TL_N_FIELD_TYPES];
  memset(limits, 0xff, sizeof limits);
  for (uint32_t seed = 0; seed < 6 * TL_N_STREAM_KINDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const TlLayout *layout = tl_stream_kind_layout(seed % TL_N_STREAM_KINDS);
    uint32_t count = TL_CHUNK_RECORDS >> g_rand_int_range(random, 0, 4) * 4;
    int32_t variety = 1 << g_rand_int_range(random, 0, 4) * 3;
    g_autofree uint8_t *noisy = g_malloc_n(count, layout->size);
    g_autofree uint8_t *clean = g_malloc0_n(count, layout->size);
    for (size_t i = 0; i < count * layout->size; i++)
      noisy[i] = (uint8_t)g_rand_int(random);
    uint64_t time = 0;
    for (size_t at = 0; at < count * layout->size; at += layout->size) {
      for (const TlField *field = layout->fields; field < layout->fields + layout->n_fields;
           field++) {
        uint64_t value = (uint64_t)g_rand_int_range(random, 0, variety) * 0x0101010101010101U;
        if (field->type == TL_FIELD_TIME || field->offset == layout->end_offset)
          value = time += (uint64_t)g_rand_int(random) << 8 >> g_rand_int_range(random, 0, 40);
        memcpy(noisy + at + field->offset, &value, field->size);
        memcpy(clean + at + field->offset, &value, field->size);
      }
    }
    g_autoptr(GBytes) packed = tl_chunk_codec_pack(layout, noisy, count);
    g_autoptr(GBytes) records = tl_chunk_codec_unpack(layout, packed, count, limits);
    g_assert_nonnull(records);
    g_assert_cmpint(memcmp(g_bytes_get_data(records, NULL), clean, count * layout->size), ==, 0);
  }
}

static void test_selecting_matches_sorting(void) {
  for (uint32_t seed = 0; seed < 300; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    TlTime times[40], sorted[40];
    size_t count = 1 + seed % G_N_ELEMENTS(times);
    for (size_t i = 0; i < count; i++)
      times[i] = sorted[i] = g_rand_int_range(random, 0, seed % 2 ? 3 : 1000);
    qsort(sorted, count, sizeof *sorted, tl_time_compare);
    for (size_t i = 0; i < count; i++)
      g_assert_cmpint(tl_time_select(times, count, i * 7 % count), ==, sorted[i * 7 % count]);
  }
}

static void test_appended_fields_read_as_zero(void) {
  const TlLayout *layout = tl_stream_kind_layout(TL_STREAM_WAITS);
  TlLayout older = *layout;
  older.n_fields = 4;
  TlWait wait = {.start = 5, .signal = 6, .end = 9, .object = 3, .waker = 2};
  g_autoptr(GBytes) packed = tl_chunk_codec_pack(&older, &wait, 1);
  uint64_t limits[TL_N_FIELD_TYPES];
  memset(limits, 0xff, sizeof limits);

  g_autoptr(GBytes) records = tl_chunk_codec_unpack(layout, packed, 1, limits);
  const TlWait *read = g_bytes_get_data(records, NULL);
  g_assert_cmpint(read->end, ==, 9);
  g_assert_cmpuint(read->object, ==, 3);
  g_assert_cmpuint(read->waker, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/stream/cursor-matches-array", test_cursor_matches_array);
  g_test_add_func("/stream/damage-is-refused", test_damage_is_refused);
  g_test_add_func("/stream/every-kind-comes-back", test_every_kind_comes_back);
  g_test_add_func("/times/selecting-matches-sorting", test_selecting_matches_sorting);
  g_test_add_func("/stream/appended-fields-read-as-zero", test_appended_fields_read_as_zero);
  return g_test_run();
}
