/* Divides stretches of time among concurrency levels without visiting every step within them. */
#include "core/analysis/profile/level.h"

#define MOST_CHANGES (1 << 20)
#define CHECKPOINT_EVERY 64

struct TlLevelIndex {
  TlTime *starts; /* of each change of shade, and then the end of the window */
  TlShade *shades;
  size_t length;
  size_t place;        /* the change in which the previous stretch ended */
  TlShadeSums present; /* its list of shades gives the columns of the checkpoints */
  TlTime *checkpoints; /* time by shade before every CHECKPOINT_EVERY'th change */
};

uint32_t tl_level_least(uint8_t level) {
  if (level <= TL_LEVEL_LAST_EXACT)
    return level;
  unsigned band = (unsigned)MIN(level, TL_LEVEL_LAST + 1) - TL_LEVEL_LAST_EXACT - 1;
  return ((4 + band % 4) << (4 + band / 4)) + 1;
}

static void add_checkpoints(TlLevelIndex *index) {
  for (size_t i = 0; i < index->length; i++)
    tl_shade_sums_add(&index->present, index->shades[i], 1);
  size_t width = index->present.n_used;
  index->checkpoints = g_new(TlTime, (index->length / CHECKPOINT_EVERY + 1) * width);
  TlTime so_far[TL_N_SHADES] = {0};
  for (size_t i = 0; i < index->length; i++) {
    for (size_t j = 0; i % CHECKPOINT_EVERY == 0 && j < width; j++)
      index->checkpoints[i / CHECKPOINT_EVERY * width + j] = so_far[index->present.used[j]];
    so_far[index->shades[i]] += index->starts[i + 1] - index->starts[i];
  }
}

TlLevelIndex *tl_level_index_new(const TlRun *run, uint32_t cpus, TlRange *range) {
  TlLevelIndex *index = g_new0(TlLevelIndex, 1);
  index->starts = g_new(TlTime, MOST_CHANGES + 1);
  index->shades = g_new(TlShade, MOST_CHANGES);
  index->starts[0] = range->start;
  index->shades[0] = 0;
  index->length = 1;

  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(run, TL_STREAM_STEPS, 0), range->start);
  for (const TlStep *step; (step = tl_cursor_next(&cursor)) && step->start < range->end;) {
    TlShade shade = tl_shade_of(step, cpus);
    size_t last = index->length - 1;
    if (step->start <= index->starts[last] || shade == index->shades[last]) {
      index->shades[last] = shade;
    } else if (index->length == MOST_CHANGES) {
      range->end = step->start;
    } else {
      index->starts[index->length] = step->start;
      index->shades[index->length++] = shade;
    }
  }
  index->starts[index->length] = range->end;
  add_checkpoints(index);
  return index;
}

void tl_level_index_free(TlLevelIndex *index) {
  g_free(index->starts);
  g_free(index->shades);
  g_free(index->checkpoints);
  g_free(index);
}

/* The change that holds time, galloping on from one at or before it. */
static size_t find(const TlLevelIndex *index, size_t from, TlTime time) {
  size_t stride = 1;
  for (; from + stride < index->length && index->starts[from + stride] <= time; stride *= 2)
    from += stride;
  while (stride /= 2)
    if (from + stride < index->length && index->starts[from + stride] <= time)
      from += stride;
  return from;
}

/* Adds a stretch that starts in the change at, and returns the change in which it ends. */
static size_t walk(const TlLevelIndex *index, size_t at, TlRange stretch, TlShadeSums *sums) {
  for (; index->starts[at + 1] < stretch.end; at++) {
    tl_shade_sums_add(sums, index->shades[at], index->starts[at + 1] - stretch.start);
    stretch.start = index->starts[at + 1];
  }
  tl_shade_sums_add(sums, index->shades[at], stretch.end - stretch.start);
  return at;
}

void tl_level_index_divide(TlLevelIndex *index, TlRange stretch, TlShadeSums *sums) {
  size_t near = index->starts[index->place] <= stretch.start ? index->place : 0;
  size_t at = find(index, near, stretch.start);
  size_t from = at / CHECKPOINT_EVERY + 1, beyond = (from + 1) * CHECKPOINT_EVERY;
  if (beyond < index->length && index->starts[beyond] < stretch.end) {
    size_t to = find(index, beyond, stretch.end - 1) / CHECKPOINT_EVERY;
    size_t width = index->present.n_used;
    walk(index, at, (TlRange){stretch.start, index->starts[from * CHECKPOINT_EVERY]}, sums);
    for (size_t j = 0; j < width; j++)
      tl_shade_sums_add(sums, index->present.used[j],
                        index->checkpoints[to * width + j] - index->checkpoints[from * width + j]);
    at = to * CHECKPOINT_EVERY;
    stretch.start = index->starts[at];
  }
  index->place = walk(index, at, stretch, sums);
}
