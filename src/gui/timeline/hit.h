/* What lies under a point of the timeline. Whatever can be seen can be hit, however short it is. */
#pragma once

#include "gui/timeline/draw-list.h"

typedef enum {
  TL_ZONE_NONE,
  TL_ZONE_OVERVIEW,
  TL_ZONE_RULER,
  TL_ZONE_CONCURRENCY,
  TL_ZONE_SPANS, /* the selection's place is the span */
  TL_ZONE_PATH,
  TL_ZONE_FOLD, /* the mark that folds a group */
  TL_ZONE_NAME,
  TL_ZONE_LANE,
} TlZone;

typedef struct {
  TlZone zone;
  TlLaneId lane;
  TlTime time; /* -1 left of the plot */
  TlSelection selection;
} TlHit;

/* drawn is the scene's latest frame. x and y are in device pixels. */
TlHit tl_hit_test(const TlScene *scene, const TlDrawList *drawn, double x, double y);
/* The thread or object of a lane; nothing for a group of threads. */
TlSelection tl_hit_lane_selection(const TlScene *scene, TlLaneId lane);
