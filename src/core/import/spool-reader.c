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
  bool gap;
  void **data; /* NULL for the notes */
} Stream;

struct TlSpoolReader {
  int fd;
  TlSpoolFacts facts;
  GArray *places;  /* TlSpoolPlace, by stream and sequence */
  GArray *streams; /* Stream */
  TlTimeHeap *due; /* the streams, by the time of their next event */
  void **data;     /* by stream; apart, since another thread uses it */
  uint64_t first_tick, bytes_read;
  TlTime now;
  TlTime latest; /* an event from later than this has been scribbled on */
  double tick_length;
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
    reader->facts.recorder_time = (TlTime)MIN(note->extra, LONGEST_RUN);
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
static inline bool look_ahead(TlSpoolReader *reader, Stream *stream, TlTime *due) {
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

  reader->data = g_new0(void *, reader->places->len);
  const TlSpoolPlace *places = (const TlSpoolPlace *)reader->places->data;
  for (size_t first = 0, end; first < reader->places->len; first = end) {
    for (end = first; end < reader->places->len && places[end].stream == places[first].stream;)
      end++;
    Stream stream = {.next = places + first,
                     .end = places + end,
                     .sequence = reader->facts.is_window ? places[first].sequence : 0,
                     .data = places[first].stream ? &reader->data[reader->streams->len] : NULL};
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
  tl_time_heap_free(reader->due);
  g_free(reader->data);
  if (reader->fd >= 0)
    close(reader->fd);
  g_free(reader);
}

const TlSpoolFacts *tl_spool_reader_facts(const TlSpoolReader *reader) {
  return &reader->facts;
}

/* Takes the event that a stream stands at. */
static void read_event(Stream *stream, TlSpoolEvent *event, char **payloads) {
  const char *bytes = stream->buffer + stream->at;
  const TlRawEvent *raw = (const TlRawEvent *)bytes;
  size_t size = 16U * raw->size;
  memcpy(&event->raw, raw, offsetof(TlRawEvent, object));
  event->raw.object = raw->object & (0 - (uint64_t)(size > 16));
  event->raw.value = raw->value & (0 - (uint64_t)(size > 16));
  event->raw.extra = raw->extra & (0 - (uint64_t)(size > 32));
  event->payload = *payloads;
  event->payload_size = size - MIN(size, sizeof *raw);
  if (G_UNLIKELY(event->payload_size))
    *payloads = mempcpy(*payloads, raw + 1, event->payload_size);
  stream->at += (uint32_t)size;
}

void tl_spool_reader_fill(TlSpoolReader *reader, TlSpoolBatch *batch) {
  TlTimeHeap *due = reader->due;
  TlSpoolEvent *event = batch->events;
  char *payloads = (char *)batch->payloads;
  const char *no_room = payloads + sizeof batch->payloads - TL_RAW_MOST_BYTES;
  TlTime now = reader->now;
  for (; due->len && event < batch->events + G_N_ELEMENTS(batch->events) && payloads < no_room;
       event++) {
    Stream *stream = tl_time_heap_first(due)->item;
    __builtin_prefetch((void *)((uintptr_t)event + 1024), 1);
    const Stream *second = tl_time_heap_look_ahead(due);
    for (uint32_t at = 0; second && at < 192; at += 64)
      __builtin_prefetch((void *)((uintptr_t)second->buffer + second->at + at));
    event->time = now = MAX(now + 1, tl_time_heap_first(due)->time);
    event->stream_data = stream->data;
    if (G_UNLIKELY(stream->gap)) {
      stream->gap = false;
      *event = (TlSpoolEvent){{.type = TL_RAW_LOST}, now, payloads, .stream_data = stream->data};
    } else {
      read_event(stream, event, &payloads);
    }

    TlTime next;
    if (G_UNLIKELY(!stream->data) && event->raw.type == TL_RAW_CUT)
      due->len = 0;
    else if (G_LIKELY(look_ahead(reader, stream, &next)))
      tl_time_heap_postpone(due, next);
    else
      tl_time_heap_remove_first(due);
  }
  reader->now = now;
  batch->count = (size_t)(event - batch->events);
  batch->is_last = due->len == 0;
  batch->fraction = (double)reader->bytes_read / (double)MAX(reader->facts.bytes, 1);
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
