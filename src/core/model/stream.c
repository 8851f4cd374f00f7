#include "core/model/stream.h"

#define FIRST_CAPACITY 32

struct TlStream {
  TlStreamRoom room;
  const TlLayout *layout;
  TlShelf *shelf;
  GArray *chunks; /* TlChunk; last first while backwards */
  uint64_t length;
  TlStream *lender;
  size_t n_borrowed;
  char *buffer; /* records yet to be packed: at its front, or at its back while backwards */
  uint32_t capacity;
  bool backwards;
};

TlStream *tl_stream_new(TlStreamKind kind, TlShelf *shelf) {
  TlStream *stream = g_atomic_rc_box_new0(TlStream);
  stream->layout = tl_stream_kind_layout(kind);
  stream->shelf = tl_shelf_ref(shelf);
  stream->chunks = g_array_new(false, false, sizeof(TlChunk));
  return stream;
}

TlStream *tl_stream_ref(TlStream *stream) {
  return g_atomic_rc_box_acquire(stream);
}

/* Leaves the buffer's first used bytes where they are. */
static void set_capacity(TlStream *stream, uint32_t capacity, size_t used) {
  ptrdiff_t growth = (ptrdiff_t)capacity - (ptrdiff_t)stream->capacity;
  size_t size = capacity * stream->layout->size;
  tl_shelf_charge(stream->shelf, growth * (ptrdiff_t)stream->layout->size);
  stream->buffer = g_realloc(stream->buffer, size);
  stream->capacity = capacity;
  stream->room =
      size ? (TlStreamRoom){stream->buffer + used, stream->buffer + size} : (TlStreamRoom){NULL};
}

static void stream_clear(void *data) {
  TlStream *stream = data;
  set_capacity(stream, 0, 0);
  g_array_unref(stream->chunks);
  g_clear_pointer(&stream->lender, tl_stream_unref);
  tl_shelf_unref(stream->shelf);
}

void tl_stream_unref(TlStream *stream) {
  g_atomic_rc_box_release_full(stream, stream_clear);
}

void tl_stream_add_chunk(TlStream *stream, const TlChunk *chunk) {
  g_array_append_vals(stream->chunks, chunk, 1);
  stream->length += chunk->count;
}

/* Gives the buffer away. It has at least the record that it was made for. */
static void pack_buffer(TlStream *stream) {
  const TlLayout *layout = stream->layout;
  char *records = g_steal_pointer(&stream->buffer);
  size_t size = stream->capacity * layout->size - (size_t)(stream->room.end - stream->room.start);
  if (stream->backwards && stream->room.end != records)
    memmove(records, stream->room.end, size);

  TlChunk chunk = {.start = TL_TIME_MAX,
                   .end = tl_layout_end(layout, records + size - layout->size),
                   .count = (uint32_t)(size / layout->size)};
  /* Records that cannot overlap are in order of start too. */
  for (size_t at = 0; at < (layout->may_nest ? size : 1); at += layout->size)
    chunk.start = MIN(chunk.start, tl_layout_start(layout, records + at));
  for (size_t at = 0; layout->object_offset && at < size; at += layout->size)
    chunk.objects |= tl_chunk_object_bit(tl_layout_object(layout, records + at));
  chunk.key = tl_shelf_pack(stream->shelf, layout, records, chunk.count);
  tl_stream_add_chunk(stream, &chunk);
}

void tl_stream_make_room(TlStream *stream, bool backwards) {
  size_t used = stream->capacity * stream->layout->size;
  stream->backwards = backwards;
  if (stream->capacity == 0) {
    set_capacity(stream, FIRST_CAPACITY, 0);
  } else if (stream->capacity == TL_CHUNK_RECORDS || !tl_shelf_charge(stream->shelf, 0)) {
    pack_buffer(stream);
    set_capacity(stream, stream->capacity, 0);
  } else {
    set_capacity(stream, 2 * stream->capacity, used);
    if (backwards) {
      memcpy(stream->buffer + used, stream->buffer, used);
      stream->room = (TlStreamRoom){stream->buffer, stream->buffer + used};
    }
  }
}

void tl_stream_append(TlStream *stream, const void *record) {
  memcpy(tl_stream_add(stream, stream->layout->size, false), record, stream->layout->size);
}

void tl_stream_seal(TlStream *stream) {
  if (stream->capacity == 0)
    return;
  pack_buffer(stream);
  set_capacity(stream, 0, 0);

  TlChunk *chunks = (TlChunk *)stream->chunks->data;
  for (size_t i = 0, n = stream->chunks->len; stream->backwards && i < n / 2; i++) {
    TlChunk swapped = chunks[i];
    chunks[i] = chunks[n - 1 - i];
    chunks[n - 1 - i] = swapped;
  }
  stream->backwards = false;
}

void tl_stream_borrow(TlStream *stream, const TlStream *lender, size_t n_chunks) {
  stream->lender = tl_stream_ref((TlStream *)lender);
  stream->n_borrowed = n_chunks;
  g_array_prepend_vals(stream->chunks, lender->chunks->data, (guint)n_chunks);
  for (size_t i = 0; i < n_chunks; i++)
    stream->length += g_array_index(stream->chunks, TlChunk, i).count;
}

TlTime tl_stream_borrowed_until(const TlStream *stream) {
  return stream->n_borrowed ? g_array_index(stream->chunks, TlChunk, stream->n_borrowed - 1).end
                            : 0;
}

uint64_t tl_stream_length(const TlStream *stream) {
  return stream ? stream->length : 0;
}

const TlChunk *tl_stream_chunks(const TlStream *stream, size_t *n_chunks) {
  *n_chunks = stream ? stream->chunks->len : 0;
  return stream ? (const TlChunk *)stream->chunks->data : NULL;
}

GBytes *tl_stream_unpack(const TlStream *stream, size_t chunk) {
  if (chunk < stream->n_borrowed)
    return tl_stream_unpack(stream->lender, chunk);
  const TlChunk *found = &g_array_index(stream->chunks, TlChunk, chunk);
  g_autoptr(GBytes) bytes =
      tl_shelf_unpack(stream->shelf, found->key, stream->layout, found->count);
  if (!bytes)
    return NULL;

  const TlLayout *layout = stream->layout;
  const char *first = g_bytes_get_data(bytes, NULL);
  if (tl_layout_start(layout, first) < found->start ||
      (chunk > 0 && tl_layout_end(layout, first) < found[-1].end) ||
      tl_layout_end(layout, first + (found->count - 1) * layout->size) != found->end) {
    tl_shelf_set_damaged(stream->shelf);
    return NULL;
  }
  return g_steal_pointer(&bytes);
}

void tl_cursor_clear(TlCursor *cursor) {
  g_clear_pointer(&cursor->unpacked, g_bytes_unref);
  cursor->first = cursor->place = cursor->last = NULL;
}

static bool enter(TlCursor *cursor) {
  cursor->unpacked = tl_stream_unpack(cursor->stream, cursor->chunk);
  if (!cursor->unpacked)
    return false;
  size_t size;
  cursor->first = cursor->place = g_bytes_get_data(cursor->unpacked, &size);
  cursor->last = cursor->first + size;
  return true;
}

bool tl_cursor_enter_next_chunk(TlCursor *cursor) {
  size_t n_chunks;
  tl_stream_chunks(cursor->stream, &n_chunks);
  if (cursor->unpacked)
    cursor->chunk++;
  tl_cursor_clear(cursor);
  for (; cursor->chunk < n_chunks; cursor->chunk++)
    if (enter(cursor))
      return true;
  return false;
}

bool tl_cursor_enter_previous_chunk(TlCursor *cursor) {
  tl_cursor_clear(cursor);
  while (cursor->chunk > 0) {
    cursor->chunk--;
    if (enter(cursor)) {
      cursor->place = cursor->last;
      return true;
    }
  }
  return false;
}

/* The first of count items, stride bytes apart, that ends after time, given the first one's end. */
static size_t search(const char *first_end, size_t stride, size_t count, TlTime time) {
  size_t low = 0;
  while (count > 0) {
    size_t half = count / 2;
    bool before = *(const TlTime *)(first_end + (low + half) * stride) <= time;
    low += before ? count - half : 0;
    count = half;
  }
  return low;
}

/* Moves to the place, if it is within a few records in the unpacked chunk. */
static bool seek_nearby(TlCursor *cursor, TlTime time) {
  size_t size = cursor->record_size;
  for (int steps = 0; steps < 8; steps++) {
    if (cursor->place == cursor->first || cursor->place == cursor->last)
      return false;
    const char *end = cursor->place + cursor->end_offset;
    if (*(const TlTime *)(end - size) > time)
      cursor->place -= size;
    else if (*(const TlTime *)end <= time)
      cursor->place += size;
    else
      return true;
  }
  return false;
}

void tl_cursor_seek(TlCursor *cursor, TlTime time) {
  if (seek_nearby(cursor, time))
    return;
  size_t n_chunks;
  const TlChunk *chunks = tl_stream_chunks(cursor->stream, &n_chunks);
  if (n_chunks == 0)
    return;

  size_t chunk = search((const char *)&chunks->end, sizeof *chunks, n_chunks, time);
  if (!cursor->unpacked || cursor->chunk != chunk) {
    tl_cursor_clear(cursor);
    cursor->chunk = chunk;
    if (chunk == n_chunks || time < chunks[chunk].start || !enter(cursor))
      return;
  }
  const TlLayout *layout = cursor->stream->layout;
  size_t index =
      search(cursor->first + layout->end_offset, layout->size, chunks[chunk].count, time);
  cursor->place = cursor->first + index * layout->size;
}

TlCursor tl_cursor_at(const TlStream *stream, TlTime time) {
  TlCursor cursor = {.stream = stream,
                     .record_size = stream ? stream->layout->size : 0,
                     .end_offset = stream ? stream->layout->end_offset : 0};
  tl_cursor_seek(&cursor, time);
  return cursor;
}
