/* One kind of track for all the lanes of a run. Building takes time in proportion to the events, so
 * do it off the main thread; afterwards a layer never changes, and reads nothing from the result.
 *
 *   layer        lanes                  channel                value, other
 *   activity     threads                TlActivity             object waited on, waker
 *   concurrency  the whole              1 + its class          threads, processors
 *   path         all but objects'       1 + its category       the thread on the path, the object
 *   object path  objects and families   likewise
 *   queues       objects and families   TL_CHANNEL_PRESENT     waiters, the longest waiting
 *   holders      objects                TL_CHANNEL_PRESENT     the holder
 *   teams        groups of threads      TL_CHANNEL_PRESENT     members running or ready
 *
 * An object's part of the path is the time that the path spends on account of it.
 */
#pragma once

#include "core/analysis/lanes/crowd.h"
#include "core/analysis/lanes/lanes.h"

#include <gio/gio.h>
#include <stdatomic.h>

typedef enum {
  TL_LAYER_ACTIVITY,
  TL_LAYER_CONCURRENCY,
  TL_LAYER_PATH,
  TL_LAYER_OBJECT_PATH,
  TL_LAYER_QUEUES, /* made from the activity, as the teams are */
  TL_LAYER_HOLDERS,
  TL_LAYER_TEAMS,
  TL_N_LAYERS,
} TlLayerKind;

/* The layer that has a lane's part of the path. */
static inline TlLayerKind tl_layer_of_path(const TlLanes *lanes, TlLaneId lane) {
  return tl_lanes_get(lanes, lane)->object ? TL_LAYER_OBJECT_PATH : TL_LAYER_PATH;
}

/* A thread's state, with waits on an object set apart from sleep and I/O. */
typedef enum {
  TL_ACTIVITY_ABSENT = TL_CHANNEL_NONE,
  TL_ACTIVITY_RUNNING,
  TL_ACTIVITY_READY,
  TL_ACTIVITY_SPINNING,
  TL_ACTIVITY_WAITING,
  TL_ACTIVITY_BLOCKED,
  TL_ACTIVITY_UNKNOWN,
} TlActivity;

/* Until its signal. */
static inline uint8_t tl_layer_activity_of(const TlWait *wait) {
  return wait->state == TL_STATE_UNKNOWN    ? TL_ACTIVITY_UNKNOWN
         : wait->state == TL_STATE_READY    ? TL_ACTIVITY_READY
         : wait->state == TL_STATE_SPINNING ? TL_ACTIVITY_SPINNING
         : wait->object                     ? TL_ACTIVITY_WAITING
                                            : TL_ACTIVITY_BLOCKED;
}

typedef struct TlLayer TlLayer;

/* Only the parts that a kind is made from need be set. */
typedef struct {
  TlLanes *lanes;
  TlStream *path;
  uint32_t cpus; /* 0: as recorded */
  TlLayer *activity;
  GCancellable *cancellable;
  atomic_int thousandths; /* how far the build has come, for any thread to read */
} TlLayerOrder;

/* For making one: a lane's track is made on first use. */
TlLayer *tl_layer_new(const TlLanes *lanes);
TlTrack *tl_layer_open_track(TlLayer *layer, TlLaneId lane);
void tl_layer_seal(TlLayer *layer);

/* NULL if cancelled. */
TlLayer *tl_layer_build(TlLayerKind kind, TlLayerOrder *order);
TlLayer *tl_layer_ref(TlLayer *layer);
void tl_layer_unref(TlLayer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLayer, tl_layer_unref)

/* NULL, an empty track, if the lane has nothing in layer or layer is NULL. */
const TlTrack *tl_layer_track(const TlLayer *layer, TlLaneId lane);
/* Gives back the memory that reading the tracks has taken. They can be read as before. */
void tl_layer_rest(const TlLayer *layer);
