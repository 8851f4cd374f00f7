/* Each stream's events from before the window are replaced by their skeleton, packed into chunks
 * whose numbers lead up to those that are copied as they are. */
#include "core/record/spool-trim.h"

#include "core/import/spool-index.h"
#include "core/record/skeleton.h"
#include "core/record/spool-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
  const TlSpoolPlace *next, *end; /* its chunks that have not been looked into */
  const TlSpoolPlace *chunk;      /* the last that has, or NULL */
  uint32_t at;                    /* in that */
} Stream;

typedef struct {
  const char *bytes;
  TlSpoolWriter *writer;
} Trimmer;

/* The event in hand, or NULL at the end of the chunk. */
static const TlRawEvent *peek(const Trimmer *trimmer, const Stream *stream) {
  if (!stream->chunk || stream->at >= stream->chunk->used)
    return NULL;
  const TlRawEvent *event =
      (const TlRawEvent *)(trimmer->bytes + stream->chunk->offset + stream->at);
  return event->size && stream->at + 16U * event->size <= stream->chunk->used ? event : NULL;
}

static const TlRawEvent *take(const Trimmer *trimmer, Stream *stream) {
  const TlRawEvent *event = peek(trimmer, stream);
  stream->at += event ? 16U * event->size : 0;
  return event;
}

static bool open_chunk(Stream *stream) {
  if (stream->next == stream->end ||
      (stream->chunk && stream->next->sequence != stream->chunk->sequence + 1))
    return false;
  stream->chunk = stream->next;
  stream->at = sizeof(TlRawChunk);
  while (stream->next < stream->end && stream->next->sequence == stream->chunk->sequence)
    stream->next++;
  return true;
}

/* The first tick to keep, or 0 if that is all of them. */
static uint64_t find_start(const Trimmer *trimmer, const GArray *places, uint64_t size,
                           TlSpoolWindow window) {
  uint64_t start = 0, now = 0, begin = 0, ticks = 0, by_size = 0;
  for (guint i = 0; i < places->len; i++) {
    Stream one = {.chunk = &g_array_index(places, TlSpoolPlace, i), .at = sizeof(TlRawChunk)};
    bool is_note = !one.chunk->stream;
    bool too_old = window.bytes && one.chunk->offset + window.bytes < size;
    for (const TlRawEvent *event; (is_note || too_old) && (event = take(trimmer, &one));) {
      now = is_note ? MAX(now, event->time) : now;
      by_size = too_old && event->time <= now && !is_note ? MAX(by_size, event->time) : by_size;
      if (is_note && event->type == TL_RAW_WINDOW) {
        start = event->value;
      } else if (is_note && event->type == TL_RAW_BEGIN) {
        begin = event->time;
        ticks = (uint64_t)((double)event->object * (double)window.time / TL_MILLISECOND);
      }
    }
  }
  return MAX(MAX(start, by_size), ticks && now - begin > ticks ? now - ticks : 0);
}

static void copy_chunk(Trimmer *trimmer, const void *chunk) {
  tl_spool_writer_add(trimmer->writer, (const TlRawChunk *[]){chunk}, 1);
}

static void write_notes(Trimmer *trimmer, Stream *stream, GPtrArray *events, uint64_t start) {
  while (open_chunk(stream))
    g_ptr_array_add(events, (void *)take(trimmer, stream));
  for (guint i = 0; i < events->len; i++) {
    const TlRawEvent *note = events->pdata[i];
    if (note && note->type != TL_RAW_WINDOW)
      tl_spool_writer_note(trimmer->writer, note, 16U * note->size);
    if (i == 0)
      tl_spool_writer_note(trimmer->writer, &(TlRawEvent){TL_RAW_WINDOW, .value = start},
                           sizeof *note);
  }
}

static void write_stream(Trimmer *trimmer, Stream *stream, const GPtrArray *events) {
  g_autoptr(GPtrArray) chunks = g_ptr_array_new_with_free_func(g_free);
  TlRawChunk *chunk = NULL;
  for (guint i = 0; i < events->len; i++) {
    const TlRawEvent *event = events->pdata[i];
    if (!chunk || chunk->used + 16U * event->size > TL_RAW_BLOCK_SIZE) {
      g_ptr_array_add(chunks, chunk = g_malloc(TL_RAW_BLOCK_SIZE));
      *chunk = (TlRawChunk){TL_RAW_CHUNK_MAGIC, stream->chunk->stream, 0, sizeof *chunk};
    }
    memcpy((char *)chunk + chunk->used, event, 16U * event->size);
    chunk->used += 16U * event->size;
  }
  for (guint i = 0; i < chunks->len; i++) {
    ((TlRawChunk *)chunks->pdata[i])->sequence = stream->chunk->sequence - (chunks->len - 1 - i);
    copy_chunk(trimmer, chunks->pdata[i]);
  }
}

static int compare_offsets(const void *first, const void *second) {
  uint64_t a = ((const TlSpoolPlace *)first)->offset, b = ((const TlSpoolPlace *)second)->offset;
  return (a > b) - (a < b);
}

static void write_window(Trimmer *trimmer, const GArray *places, uint64_t start) {
  g_autoptr(TlSkeleton) skeleton = tl_skeleton_new();
  g_autoptr(GArray) streams = g_array_new(false, false, sizeof(Stream));
  const TlSpoolPlace *all = (const TlSpoolPlace *)places->data, *end = all + places->len;
  for (Stream stream = {.end = all}; stream.end < end; g_array_append_val(streams, stream)) {
    stream = (Stream){stream.end, stream.end};
    while (stream.end < end && stream.end->stream == stream.next->stream)
      stream.end++;
    for (const TlRawEvent *event;
         (event = peek(trimmer, &stream)) ? event->time < start : open_chunk(&stream);)
      if (event)
        tl_skeleton_add(skeleton, take(trimmer, &stream));
    tl_skeleton_end_stream(skeleton);
  }

  g_autoptr(GPtrArray) kept = tl_skeleton_choose(skeleton);
  g_autoptr(GArray) rest = g_array_new(false, false, sizeof(TlSpoolPlace));
  for (guint i = 0; i < streams->len; i++) {
    Stream *stream = &g_array_index(streams, Stream, i);
    for (const TlRawEvent *event; (event = take(trimmer, stream));)
      g_ptr_array_add(kept->pdata[i], (void *)event);
    if (stream->chunk->stream)
      write_stream(trimmer, stream, kept->pdata[i]);
    else
      write_notes(trimmer, stream, kept->pdata[i], start);
    g_array_append_vals(rest, stream->next, (guint)(stream->end - stream->next));
  }
  /* They stay in order of age, by which the next trim finds its size. */
  g_array_sort(rest, compare_offsets);
  for (guint i = 0; i < rest->len; i++)
    copy_chunk(trimmer, trimmer->bytes + g_array_index(rest, TlSpoolPlace, i).offset);
}

bool tl_spool_trim(const char *path, TlSpoolWindow window, GError **error) {
  if (!window.time && !window.bytes)
    return true;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
  if (!file)
    return false;
  Trimmer trimmer = {g_mapped_file_get_contents(file)};
  uint64_t size = g_mapped_file_get_length(file), damaged = 0;
  int fd = g_open(path, O_RDONLY | O_CLOEXEC, 0), cause = 0;
  g_autoptr(GArray) places = tl_spool_index(fd, size, &damaged);
  close(fd);
  uint64_t start = find_start(&trimmer, places, size, window);
  if (!start || damaged)
    return true;

  g_autofree char *draft = g_strconcat(path, "-trimmed", NULL);
  g_unlink(draft);
  if ((trimmer.writer = tl_spool_writer_open(draft, 0))) {
    write_window(&trimmer, places, start);
    bool full = tl_spool_writer_is_full(trimmer.writer, &cause);
    tl_spool_writer_free(trimmer.writer);
    errno = cause;
    if (!full && g_rename(draft, path) == 0)
      return true;
  }
  g_set_error_literal(error, G_IO_ERROR, (int)g_io_error_from_errno(errno), g_strerror(errno));
  g_unlink(draft);
  return false;
}
