/* The lanes that a run's timeline can show, and how they nest. Never changes once made. */
#pragma once

#include "core/model/run.h"

typedef uint32_t TlLaneId;

/* The run itself: the parent of every outermost lane. */
#define TL_LANE_WHOLE 0

typedef enum {
  TL_LANE_RUN,
  TL_LANE_THREAD,
  TL_LANE_POOL,     /* threads that were started alike */
  TL_LANE_PROCESS,  /* one of several, with several threads */
  TL_LANE_LAUNCHER, /* the threads of all launcher processes */
  TL_LANE_OBJECT,
  TL_LANE_FAMILY, /* objects of one type that were made in one place */
} TlLaneKind;

typedef struct {
  TlLaneKind kind;
  TlLaneId parent;
  TlThreadId thread; /* for a group, its first member */
  TlObjectId object;
  uint32_t members; /* the threads or objects within; 0 unless it is a group */
} TlLane;

typedef struct {
  TlRun *run;
  GArray *table; /* TlLane. A thread's lane has the thread's id */
} TlLanes;

/* O(threads + objects). */
TlLanes *tl_lanes_new(TlRun *run);
TlLanes *tl_lanes_ref(TlLanes *lanes);
void tl_lanes_unref(TlLanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLanes, tl_lanes_unref)

static inline const TlLane *tl_lanes_get(const TlLanes *lanes, TlLaneId id) {
  return TL_ROW(lanes->table, TlLane, id);
}
static inline TlLaneId tl_lanes_of_object(const TlLanes *lanes, TlObjectId object) {
  return TL_LAST_ID(lanes->run->threads) + object;
}

/* Valid UTF-8, for people. */
char *tl_lanes_name(const TlLanes *lanes, TlLaneId id);
