/* Chunks know their thread, their times and roughly their objects, so filters skip whole chunks. A
 * chunk may have many objects, though: a query that asks for one after another gets an index, or it
 * would take objects x events. */
#include "core/store/event-scan.h"

/* Records from first up to, but without, last. */
typedef struct {
  TlObjectId object;
  TlThreadId thread;
  uint32_t chunk;
  uint16_t first, last;
} Stretch;

struct TlEventScan {
  const TlRun *run;
  TlStreamKind kind;
  const TlLayout *layout;
  TlEventFilter filter;
  const Stretch *indexed, *indexed_end; /* NULL without an index */
  TlThreadId last_thread;
  Stretch stretch; /* what is left of the current one */
  GBytes *unpacked;
  const char *records;
  int64_t key;
  TlPathCursor pieces;
  TlTime piece_end, segment_end;
  TlEvent event;
};

/* latest holds each object's last place in index, plus one. */
static void index_chunk(const TlEventSource *source, TlThreadId thread, uint32_t chunk,
                        guint *latest) {
  GArray *index = source->object_index;
  g_autoptr(GBytes) unpacked =
      tl_stream_unpack(tl_run_stream(source->run, source->kind, thread), chunk);
  const TlLayout *layout = tl_stream_kind_layout(source->kind);
  size_t size = 0, record_size = layout->size;
  const char *records = unpacked ? g_bytes_get_data(unpacked, &size) : NULL;
  guint before = index->len;
  for (size_t i = 0; i < size / record_size; i++) {
    TlObjectId object = tl_layout_object(layout, records + i * record_size);
    if (latest[object] <= before)
      latest[object] =
          g_array_append_vals(index, &(Stretch){object, thread, chunk, (uint16_t)i}, 1)->len;
    g_array_index(index, Stretch, latest[object] - 1).last = (uint16_t)(i + 1);
  }
}

static int compare_objects(const void *a, const void *b) {
  TlObjectId left = ((const Stretch *)a)->object, right = ((const Stretch *)b)->object;
  return (left > right) - (left < right);
}

static void build_index(TlEventSource *source) {
  source->object_index = g_array_new(FALSE, FALSE, sizeof(Stretch));
  g_autofree guint *latest = g_new0(guint, source->run->objects->len);
  for (TlThreadId thread = 0; thread <= TL_LAST_ID(source->run->threads); thread++) {
    size_t n_chunks;
    tl_stream_chunks(tl_run_stream(source->run, source->kind, thread), &n_chunks);
    for (uint32_t chunk = 0; chunk < n_chunks; chunk++)
      index_chunk(source, thread, chunk, latest);
  }
  /* The sort is stable, so each object's stretches stay in the order of a plain scan. */
  g_array_sort(source->object_index, compare_objects);
}

void tl_event_source_clear(TlEventSource *source) {
  g_clear_pointer(&source->object_index, g_array_unref);
}

static void use_index(TlEventScan *scan, GArray *index) {
  static const Stretch none;
  guint found;
  if (!g_array_binary_search(index, &(Stretch){scan->filter.object}, compare_objects, &found)) {
    scan->indexed = scan->indexed_end = &none;
    return;
  }
  const Stretch *all = (const Stretch *)index->data;
  scan->indexed = scan->indexed_end = all + found;
  while (scan->indexed > all && scan->indexed[-1].object == scan->filter.object)
    scan->indexed--;
  while (scan->indexed_end < all + index->len && scan->indexed_end->object == scan->filter.object)
    scan->indexed_end++;
}

static const TlStream *current_stream(const TlEventScan *scan) {
  return tl_run_stream(scan->run, scan->kind, scan->stretch.thread);
}

/* The first of count items whose end, at end_offset, is time or later. */
static size_t find_end(const void *items, size_t size, size_t end_offset, size_t count,
                       TlTime time) {
  size_t low = 0;
  while (low < count) {
    size_t middle = (low + count) / 2;
    if (G_STRUCT_MEMBER(TlTime, items, middle * size + end_offset) < time)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

static void start_thread(TlEventScan *scan, TlThreadId thread) {
  scan->stretch.thread = thread;
  size_t n_chunks;
  const TlChunk *chunks = tl_stream_chunks(current_stream(scan), &n_chunks);
  size_t first =
      find_end(chunks, sizeof *chunks, offsetof(TlChunk, end), n_chunks, scan->filter.earliest_end);
  scan->stretch.chunk = (uint32_t)first - 1; /* the next move is to the first */
}

TlEventScan *tl_event_scan_new(TlEventSource *source, const TlEventFilter *filter) {
  TlEventScan *scan = g_new(TlEventScan, 1);
  *scan = (TlEventScan){.run = source->run,
                        .kind = source->kind,
                        .layout = tl_stream_kind_layout(source->kind),
                        .filter = *filter};
  bool by_thread = tl_event_source_is_by_thread(source);
  if (by_thread)
    scan->last_thread = filter->thread ? filter->thread : TL_LAST_ID(source->run->threads);
  start_thread(scan, by_thread ? filter->thread : 0);

  bool narrow = (by_thread && filter->thread) ||
                (filter->earliest_end > 0 && filter->latest_start < TL_TIME_MAX);
  if (filter->object && !narrow && source->scans_by_object++) {
    if (!source->object_index)
      build_index(source);
    use_index(scan, source->object_index);
  }
  return scan;
}

void tl_event_scan_free(TlEventScan *scan) {
  g_bytes_unref(scan->unpacked);
  tl_path_cursor_clear(&scan->pieces);
  g_free(scan);
}

/* Moves stretch on, and returns its chunk. */
static const TlChunk *choose_stretch(TlEventScan *scan) {
  size_t n_chunks;
  if (scan->indexed) {
    if (scan->indexed == scan->indexed_end)
      return NULL;
    scan->stretch = *scan->indexed++;
    return tl_stream_chunks(current_stream(scan), &n_chunks) + scan->stretch.chunk;
  }
  for (;; start_thread(scan, scan->stretch.thread + 1)) {
    const TlChunk *chunks = tl_stream_chunks(current_stream(scan), &n_chunks);
    uint32_t next = ++scan->stretch.chunk;
    if (next < n_chunks &&
        (scan->layout->may_nest || chunks[next].start <= scan->filter.latest_start)) {
      scan->stretch.first = 0;
      scan->stretch.last = (uint16_t)chunks[next].count;
      return &chunks[next];
    }
    if (scan->stretch.thread >= scan->last_thread)
      return NULL;
  }
}

static bool enter_next_stretch(TlEventScan *scan) {
  const TlEventFilter *filter = &scan->filter;
  for (const TlChunk *chunk; (chunk = choose_stretch(scan));) {
    if (chunk->end < filter->earliest_end || chunk->start > filter->latest_start ||
        (filter->object && chunk->objects &&
         !(chunk->objects & tl_chunk_object_bit(filter->object))))
      continue;
    g_bytes_unref(scan->unpacked);
    if (!(scan->unpacked = tl_stream_unpack(current_stream(scan), scan->stretch.chunk)))
      continue;
    scan->records = g_bytes_get_data(scan->unpacked, NULL);
    scan->key = chunk->key;
    size_t first = find_end(scan->records, scan->layout->size, scan->layout->end_offset,
                            scan->stretch.last, filter->earliest_end);
    scan->stretch.first = (uint16_t)MAX(first, scan->stretch.first);
    return true;
  }
  return false;
}

static bool is_wanted(const TlEventScan *scan, const void *record) {
  const TlEventFilter *filter = &scan->filter;
  if (filter->object && tl_layout_object(scan->layout, record) != filter->object)
    return false;
  if (scan->kind == TL_STREAM_PATH)
    return !filter->thread || ((const TlSegment *)record)->thread == filter->thread;
  return scan->kind != TL_STREAM_WAITS || !tl_wait_is_gap(record);
}

static const void *next_record(TlEventScan *scan) {
  Stretch *stretch = &scan->stretch;
  do {
    while (stretch->first < stretch->last) {
      const void *record = scan->records + stretch->first++ * scan->layout->size;
      if (tl_layout_start(scan->layout, record) <= scan->filter.latest_start) {
        if (is_wanted(scan, record))
          return record;
      } else if (!scan->layout->may_nest) {
        break;
      }
    }
  } while (enter_next_stretch(scan));
  return NULL;
}

/* Puts the path's cursor in the next wanted segment, unless it stands at its start already. */
static bool enter_next_segment(TlEventScan *scan) {
  const TlSegment *segment = next_record(scan);
  if (!segment)
    return false;
  TlTime from = MAX(segment->start, scan->filter.earliest_end - 1);
  if (!scan->piece_end || from != scan->piece_end) {
    tl_path_cursor_clear(&scan->pieces);
    scan->pieces =
        tl_path_cursor_over(scan->run, current_stream(scan), (TlRange){from, TL_TIME_MAX});
  }
  scan->segment_end = segment->end;
  return true;
}

static const TlEvent *next_piece(TlEventScan *scan) {
  TlRange piece;
  if ((scan->piece_end >= scan->segment_end && !enter_next_segment(scan)) ||
      !tl_path_cursor_next(&scan->pieces, &piece))
    return NULL;
  TlEvent *event = &scan->event;
  event->segment = *scan->pieces.segment;
  event->step = *scan->pieces.step;
  /* A filter chooses rows, and must not cut the first. */
  event->number = event->segment.start = MAX(event->segment.start, event->step.start);
  scan->piece_end = event->segment.end = piece.end;
  event->thread = event->segment.thread;
  return event->segment.start <= scan->filter.latest_start ? event : NULL;
}

const TlEvent *tl_event_scan_next(TlEventScan *scan) {
  if (scan->kind == TL_STREAM_PATH)
    return next_piece(scan);
  const void *record = next_record(scan);
  if (!record)
    return NULL;
  TlEvent *event = &scan->event;
  memcpy(scan->kind == TL_STREAM_STEPS ? (void *)&event->step : event, record, scan->layout->size);
  event->thread = scan->stretch.thread;
  event->number = (int64_t)((uint64_t)scan->key * TL_CHUNK_RECORDS + scan->stretch.first);
  return event;
}
