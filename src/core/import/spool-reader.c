#include "config.h"

#include "core/import/spool-reader.h"

#include "core/import/spool-index.h"
#include "core/model/time-heap.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define LONGEST_RUN (INT64_C(315360000) * TL_SECOND) /* ten years */

typedef struct {
  const TlSpoolPlace *next, *end; /* its chunks yet to be read */
  char *buffer;
  uint32_t at, used, sequence;
  bool gap, is_notes;
  void *data;
} Stream;

struct TlSpoolReader {
  int fd;
  TlSpoolFacts facts;
  GArray *places;  /* TlSpoolPlace, by stream and sequence */
  GArray *streams; /* Stream */
  GArray *due;     /* the streams, by the time of their next event */
  bool first_is_spent;
  uint64_t first_tick, bytes_read;
  TlTime latest; /* an event from later than this has been scribbled on */
  double tick_length;
  TlSpoolEvent event;
};

static void read_note(TlSpoolReader *reader, const TlRawEvent *note, TlRawEvent *beginning) {
  if (note->type == TL_RAW_BEGIN && !beginning->object) {
    *beginning = *note;
    memcpy(&reader->facts.begin, note + 1, sizeof reader->facts.begin);
    reader->first_tick = note->time;
    reader->tick_length = (double)TL_MILLISECOND / (double)MAX(note->object, 1);
  } else if (note->type == TL_RAW_CLOCK && note->time > beginning->time &&
             note->value > beginning->value + TL_MILLISECOND) {
    reader->tick_length =
        (double)(note->value - beginning->value) / (double)(note->time - beginning->time);
  } else if (note->type == TL_RAW_WINDOW) {
    reader->facts.is_window = true;
    reader->first_tick = note->value;
  } else if (note->type == TL_RAW_TARGET) {
    reader->facts.target = (int32_t)note->value;
  } else if (note->type == TL_RAW_FINISH) {
    reader->facts.has_end = true;
    reader->facts.unrecorded_threads = note->object;
    reader->facts.lost = note->value;
    if (note->time)
      reader->latest = MIN(tl_spool_reader_time(reader, note->time) + TL_SECOND, LONGEST_RUN);
  }
}

/* Lists the chunks and reads the notes. */
static bool survey(TlSpoolReader *reader) {
  TlRawEvent beginning = {0};
  uint64_t first_start = UINT64_MAX;
  reader->facts.bytes = (uint64_t)MAX(lseek(reader->fd, 0, SEEK_END), 0);
  reader->places = tl_spool_index(reader->fd, reader->facts.bytes, &reader->facts.damaged);
  for (guint i = 0; i < reader->places->len; i++) {
    const TlSpoolPlace *place = &g_array_index(reader->places, TlSpoolPlace, i);
    struct {
      TlRawChunk chunk;
      TlRawEvent note;
      TlRawBegin payload;
    } start = {0};
    if ((place->stream && place->sequence) ||
        pread(reader->fd, &start, MIN(sizeof start, place->used), (off_t)place->offset) < 0)
      continue;
    if (place->stream == 0 && place->used == start.chunk.used)
      read_note(reader, &start.note, &beginning);
    else if (start.note.type == TL_RAW_THREAD_START && start.note.time > beginning.time)
      first_start = MIN(first_start, start.note.time);
  }
  /* A run that Tautline did not launch begins with its first process. */
  if (!reader->facts.target && !reader->facts.is_window && first_start != UINT64_MAX)
    reader->first_tick = first_start;
  return beginning.object != 0;
}

/* What a window keeps from before its start has a negative time, which only serves to order it. */
static TlTime signed_time(const TlSpoolReader *reader, uint64_t ticks) {
  double time = (double)(int64_t)(ticks - reader->first_tick) * reader->tick_length;
  return (TlTime)CLAMP(time, -(double)LONGEST_RUN, (double)LONGEST_RUN);
}

TlTime tl_spool_reader_time(const TlSpoolReader *reader, uint64_t ticks) {
  return MAX(signed_time(reader, ticks), 0);
}

static bool load_chunk(TlSpoolReader *reader, Stream *stream) {
  if (stream->next == stream->end) {
    g_clear_pointer(&stream->buffer, g_free);
    return false;
  }
  const TlSpoolPlace *place = stream->next;
  while (stream->next < stream->end && stream->next->sequence == place->sequence)
    stream->next++;
  /* The recorder's addition from the ledger has the last sequence of all. */
  if (place->sequence != stream->sequence && place->sequence != UINT32_MAX) {
    stream->gap = true;
    reader->facts.damaged++;
  }
  stream->sequence = place->sequence + 1;
  /* With room to copy a whole TlRawEvent from a short one at the end. */
  stream->buffer = g_realloc(stream->buffer, place->used + sizeof(TlRawEvent));
  stream->at = sizeof(TlRawChunk);
  ssize_t size = pread(reader->fd, stream->buffer, place->used, (off_t)place->offset);
  stream->used = size == place->used ? place->used : 0;
  reader->bytes_read += place->used;
  return true;
}

/* Moves to a sound event, and gives the time at which it is due. False at the stream's end. */
static bool look_ahead(TlSpoolReader *reader, Stream *stream, TlTime *due) {
  for (;;) {
    if (G_UNLIKELY(stream->at >= stream->used)) {
      if (!load_chunk(reader, stream))
        return false;
      continue;
    }
    const TlRawEvent *event = (const TlRawEvent *)(stream->buffer + stream->at);
    *due = event->time ? signed_time(reader, event->time) : -LONGEST_RUN;
    if (G_LIKELY(event->size > 0 && stream->at + 16U * event->size <= stream->used &&
                 event->type < TL_RAW_N_TYPES && *due < reader->latest))
      return true;
    stream->at = stream->used;
    stream->gap = true;
    reader->facts.damaged++;
  }
}

TlSpoolReader *tl_spool_reader_open(const char *path, GError **error) {
  g_autoptr(TlSpoolReader) reader = g_new0(TlSpoolReader, 1);
  reader->streams = g_array_new(false, false, sizeof(Stream));
  reader->due = tl_time_heap_new();
  reader->latest = LONGEST_RUN;
  reader->fd = g_open(path, O_RDONLY | O_CLOEXEC, 0);
  int number = errno;
  if (reader->fd < 0 || !survey(reader)) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("Cannot read the recording “%s”: %s"),
                name,
                reader->fd < 0 ? g_strerror(number)
                               : _("it is empty, damaged or from another version of Tautline"));
    return NULL;
  }

  const TlSpoolPlace *places = (const TlSpoolPlace *)reader->places->data;
  for (size_t first = 0, end; first < reader->places->len; first = end) {
    for (end = first; end < reader->places->len && places[end].stream == places[first].stream;)
      end++;
    Stream stream = {.next = places + first,
                     .end = places + end,
                     .sequence = reader->facts.is_window ? places[first].sequence : 0,
                     .is_notes = !places[first].stream};
    g_array_append_val(reader->streams, stream);
  }
  for (size_t i = 0; i < reader->streams->len; i++) {
    TlTime due;
    if (look_ahead(reader, &g_array_index(reader->streams, Stream, i), &due))
      tl_time_heap_add(reader->due, due, &g_array_index(reader->streams, Stream, i));
  }
  return g_steal_pointer(&reader);
}

void tl_spool_reader_free(TlSpoolReader *reader) {
  for (size_t i = 0; i < reader->streams->len; i++)
    g_free(g_array_index(reader->streams, Stream, i).buffer);
  g_clear_pointer(&reader->places, g_array_unref);
  g_array_unref(reader->streams);
  g_array_unref(reader->due);
  if (reader->fd >= 0)
    close(reader->fd);
  g_free(reader);
}

const TlSpoolFacts *tl_spool_reader_facts(const TlSpoolReader *reader) {
  return &reader->facts;
}

static void settle_first(TlSpoolReader *reader) {
  TlTime due;
  if (look_ahead(reader, tl_time_heap_first(reader->due)->item, &due))
    tl_time_heap_postpone(reader->due, due);
  else
    tl_time_heap_remove_first(reader->due);
}

const TlSpoolEvent *tl_spool_reader_next(TlSpoolReader *reader) {
  if (reader->first_is_spent)
    settle_first(reader);
  reader->first_is_spent = reader->due->len > 0;
  if (!reader->first_is_spent)
    return NULL;

  Stream *stream = tl_time_heap_first(reader->due)->item;
  TlSpoolEvent *event = &reader->event;
  event->time = MAX(event->time + 1, tl_time_heap_first(reader->due)->time);
  event->stream_data = stream->is_notes ? NULL : &stream->data;
  if (G_UNLIKELY(stream->gap)) {
    stream->gap = false;
    event->raw = (TlRawEvent){.type = TL_RAW_LOST};
    event->payload_size = 0;
    return event;
  }

  const char *bytes = stream->buffer + stream->at;
  memcpy(&event->raw, bytes, sizeof event->raw);
  size_t size = 16U * event->raw.size;
  event->raw.object = size > 16 ? event->raw.object : 0;
  event->raw.value = size > 16 ? event->raw.value : 0;
  event->raw.extra = size > 32 ? event->raw.extra : 0;
  event->payload = bytes + sizeof event->raw;
  event->payload_size = size - MIN(size, sizeof event->raw);
  stream->at += (uint32_t)size;
  return event;
}

double tl_spool_reader_fraction(const TlSpoolReader *reader) {
  return (double)reader->bytes_read / (double)MAX(reader->facts.bytes, 1);
}

const char *tl_spool_event_string(const TlSpoolEvent *event, size_t offset) {
  bool ends = offset < event->payload_size &&
              memchr(event->payload + offset, 0, event->payload_size - offset);
  return ends ? event->payload + offset : "";
}

void tl_spool_event_read(const TlSpoolEvent *event, void *to, size_t size) {
  memset(to, 0, size);
  if (event->payload_size)
    memcpy(to, event->payload, MIN(size, event->payload_size));
}
