/* Records of one kind in order of their end, packed in chunks, and cursors that move over them.
 *
 * One thread writes a stream and seals it. From then on any number of threads may read it.
 */
#pragma once

#include "core/model/chunk-codec.h"
#include "core/model/shelf.h"

typedef struct {
  int64_t key;      /* on the shelf */
  TlTime start;     /* the earliest start of its records */
  TlTime end;       /* the end of its last record */
  uint32_t count;   /* at most TL_CHUNK_RECORDS */
  uint64_t objects; /* has the bit of each record's object; 0 if that is not known */
} TlChunk;

static inline uint64_t tl_chunk_object_bit(TlObjectId object) {
  return UINT64_C(1) << object % 64;
}

typedef struct TlStream TlStream;

/* How a stream begins: the part of its buffer that is free. */
typedef struct {
  char *start, *end;
} TlStreamRoom;

TlStream *tl_stream_new(TlStreamKind kind, TlShelf *shelf);
TlStream *tl_stream_ref(TlStream *stream);
void tl_stream_unref(TlStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStream, tl_stream_unref)

void tl_stream_make_room(TlStream *stream, bool backwards);

static inline void *tl_stream_add(TlStream *stream, size_t record_size, bool backwards) {
  TlStreamRoom *room = (TlStreamRoom *)stream;
  if (G_UNLIKELY(room->start == room->end))
    tl_stream_make_room(stream, backwards);
  /* The buffer was last in the cache of whichever processor packed it. */
  __builtin_prefetch(
      backwards ? (void *)((uintptr_t)room->end - 512) : (void *)((uintptr_t)room->start + 512), 1);
  return backwards ? (room->end -= record_size) : (room->start += record_size) - record_size;
}

/* A stream is written either forwards or backwards, and can be read once sealed. These two give the
 * place of a new record, which is the writer's until the next. */
#define TL_STREAM_APPEND(stream, Record) (*(Record *)tl_stream_add(stream, sizeof(Record), false))
#define TL_STREAM_PREPEND(stream, Record) (*(Record *)tl_stream_add(stream, sizeof(Record), true))
/* For a record of any kind. */
void tl_stream_append(TlStream *stream, const void *record);
void tl_stream_seal(TlStream *stream);
/* Appends a chunk that is already on the shelf. */
void tl_stream_add_chunk(TlStream *stream, const TlChunk *chunk);
/* Puts the first n_chunks of another in front of a sealed stream, without copying their records. */
void tl_stream_borrow(TlStream *stream, const TlStream *lender, size_t n_chunks);
/* The time up to which its records are borrowed, or 0. */
TlTime tl_stream_borrowed_until(const TlStream *stream);

/* From here on, a NULL stream is an empty one. */
uint64_t tl_stream_length(const TlStream *stream);
const TlChunk *tl_stream_chunks(const TlStream *stream, size_t *n_chunks);
/* A chunk's records, or NULL if it is damaged. */
GBytes *tl_stream_unpack(const TlStream *stream, size_t chunk);

/* A place between two records. The record that a move returns lasts until the next move.
 *
 *   g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, thread), from);
 *   for (const TlWait *wait; (wait = tl_cursor_next(&cursor)) && wait->start < to;)
 */
typedef struct {
  const TlStream *stream;
  GBytes *unpacked;
  const char *first, *place, *last; /* in unpacked; last is one past the last record */
  size_t record_size, end_offset;   /* of its layout, which may be far from the cache */
  size_t chunk; /* the one unpacked, or else the one that the cursor stands before */
} TlCursor;

/* Stands before the first record that ends after time; at -1, before all. O(log n). */
TlCursor tl_cursor_at(const TlStream *stream, TlTime time);
/* The same for a cursor in use, and quicker when time is near. */
void tl_cursor_seek(TlCursor *cursor, TlTime time);
void tl_cursor_clear(TlCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCursor, tl_cursor_clear)

bool tl_cursor_enter_next_chunk(TlCursor *cursor);
bool tl_cursor_enter_previous_chunk(TlCursor *cursor);

static inline const void *tl_cursor_next(TlCursor *cursor) {
  if (G_UNLIKELY(cursor->place == cursor->last) && !tl_cursor_enter_next_chunk(cursor))
    return NULL;
  cursor->place += cursor->record_size;
  return cursor->place - cursor->record_size;
}

static inline const void *tl_cursor_previous(TlCursor *cursor) {
  if (G_UNLIKELY(cursor->place == cursor->first) && !tl_cursor_enter_previous_chunk(cursor))
    return NULL;
  cursor->place -= cursor->record_size;
  return cursor->place;
}
