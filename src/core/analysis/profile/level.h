/* Concurrency levels, and how a stretch of time divides among them.
 *
 * Up to 64 threads each number is a level. Above that a level is a quarter of an octave, so that a
 * run of 10,000 threads has a hundred rows and not 10,000.
 */
#pragma once

#include "core/model/run.h"

#define TL_LEVEL_LAST_EXACT 64
#define TL_LEVEL_LAST 167

static inline uint8_t tl_level_of(uint32_t threads) {
  if (threads <= TL_LEVEL_LAST_EXACT)
    return (uint8_t)threads;
  unsigned octave = g_bit_storage(threads - 1) - 1;
  unsigned quarter = ((threads - 1) >> (octave - 2)) & 3;
  return (uint8_t)MIN(TL_LEVEL_LAST_EXACT + 1 + (octave - 6) * 4 + quarter, TL_LEVEL_LAST);
}

/* The fewest threads that have this level. */
uint32_t tl_level_least(uint8_t level);

/* A level and its class in one number, since a level's class changes with the processors. */
typedef uint16_t TlShade;
#define TL_N_SHADES ((TL_LEVEL_LAST + 1) * TL_N_CLASSES)

/* With cpus, in place of the step's own. */
static inline TlShade tl_shade_of(const TlStep *step, uint32_t cpus) {
  return (TlShade)(tl_level_of(step->threads) * (unsigned)TL_N_CLASSES +
                   tl_concurrency_class(step->threads, cpus ? cpus : step->cpus));
}

/* Time by shade. Starts as zeros, and whoever reads it leaves it so. */
typedef struct {
  TlTime time[TL_N_SHADES];
  TlShade used[TL_N_SHADES];
  size_t n_used;
} TlShadeSums;

static inline void tl_shade_sums_add(TlShadeSums *sums, TlShade shade, TlTime time) {
  if (time <= 0)
    return;
  if (!sums->time[shade])
    sums->used[sums->n_used++] = shade;
  sums->time[shade] += time;
}

/* The shades of a window of the run, with running totals, so that a wait which outlasts a million
 * steps costs no more than one which outlasts a hundred. */
typedef struct TlLevelIndex TlLevelIndex;

/* Covers as much of range as fits in bounded memory, and shortens range to that. */
TlLevelIndex *tl_level_index_new(const TlRun *run, uint32_t cpus, TlRange *range);
void tl_level_index_free(TlLevelIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLevelIndex, tl_level_index_free)

/* Adds a stretch within the window to sums. Quickest when it follows the previous one. */
void tl_level_index_divide(TlLevelIndex *index, TlRange stretch, TlShadeSums *sums);
