#include "gui/timeline/bands.h"

/* A lane unpacks at most this many chunks. Past that, its bands merge into its chunks' extents. */
#define MOST_CHUNKS 3

typedef struct {
  const TlScene *scene;
  TlDrawList *list;
  TlBand band;
  int right; /* of the last one drawn */
  unsigned chunks_left;
} Pen;

static void draw(Pen *pen, TlTime start, TlTime end, TlObjectId object) {
  const TlScene *scene = pen->scene;
  int left = MAX(tl_scene_x_of(scene, scene->visible, start), pen->right);
  int right = tl_scene_x_of(scene, scene->visible, end);
  if (right < left)
    return;
  pen->right = MAX(right, left + 1);
  tl_draw_list_box(pen->list, left, pen->right, pen->band, &pen->list->inks.selection);
  if (object && right - left > 4 * scene->text_height)
    tl_draw_list_box(pen->list, left, left + scene->scale, pen->band, &pen->list->inks.accent);
}

static void draw_stream(Pen *pen, const TlStream *stream, bool only_named) {
  const TlRun *run = tl_scene_run(pen->scene);
  TlRange visible = pen->scene->visible;
  size_t count = 0, first = 0;
  const TlChunk *chunks = tl_stream_chunks(stream, &count);
  while (first < count && chunks[first].end <= visible.start)
    first++;
  size_t last = first;
  while (last < count && chunks[last].start < visible.end)
    last++;
  pen->right = pen->scene->plot_left;
  if (last - first > pen->chunks_left) {
    for (size_t i = first; i < last && !only_named; i++)
      draw(pen, chunks[i].start, chunks[i].end, 0);
    return;
  }
  pen->chunks_left -= (unsigned)(last - first);
  g_auto(TlCursor) cursor = tl_cursor_at(last > first ? stream : NULL, visible.start);
  for (const TlExtent *extent; (extent = tl_cursor_next(&cursor)) && extent->start < visible.end;) {
    const TlObject *object = tl_run_object(run, extent->object);
    if (!only_named || tl_object_is_annotated_span(object))
      draw(pen, extent->start, extent->end, extent->object);
  }
}

void tl_bands_draw(const TlScene *scene, TlDrawList *list, TlLaneId lane, TlBand band) {
  const TlRun *run = tl_scene_run(scene);
  Pen pen = {scene, list, band, .chunks_left = MOST_CHUNKS};
  if (lane > TL_LAST_ID(run->threads))
    return;
  draw_stream(&pen, tl_run_stream(run, TL_STREAM_VISITS, lane), false);
  draw_stream(&pen, tl_run_stream(run, TL_STREAM_SPANS, lane), true);
}
