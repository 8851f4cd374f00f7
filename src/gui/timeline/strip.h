/* Draws one track across the plot, in one of the few ways that the timeline has. */
#pragma once

#include "gui/timeline/draw-list.h"

/* What the parts of one frame share. */
typedef struct {
  const TlScene *scene;
  TlDrawList *list;
  /* By x: the channel of the concurrency class there, and where it next changes. */
  uint8_t *hues;
  int *hue_ends;
} TlFrameParts;

/* Where the path is in a lane, as hue and shade; for TL_LANE_WHOLE, with names and arrows. */
void tl_strip_path(TlFrameParts *frame, TlLaneId lane, TlBand band);
/* A thread's states, with the names of what it waits for, and arrows from its wakers. */
void tl_strip_activity(TlFrameParts *frame, TlThreadId thread, TlBand band);
/* The depth of an object's queue, or how much of a group of threads is at work. */
void tl_strip_crowd(TlFrameParts *frame, TlLaneId lane, TlBand band);
void tl_strip_holders(TlFrameParts *frame, TlLaneId lane, TlBand band);
/* The concurrency over range. Draw the visible range last: the path takes its hues from there. */
void tl_strip_concurrency(TlFrameParts *frame, TlRange range, TlBand band);
/* How high the concurrency graph is for this many threads. */
int tl_strip_concurrency_height(const TlScene *scene, double threads, TlBand band);
