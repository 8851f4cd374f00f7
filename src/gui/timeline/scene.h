/* Everything that a frame of the timeline depends on, and where its parts lie. It needs no display.
 * Lengths are in device pixels, and y grows downwards. */
#pragma once

#include "core/analysis/span-series.h"
#include "gui/selection.h"
#include "gui/timeline/rows.h"
#include "gui/timeline/viewport.h"

typedef struct {
  int top;
  int height;
} TlBand;

typedef struct {
  TlRows *rows;
  TlLayer *layers[TL_N_LAYERS];   /* each is NULL until it is built */
  TlLayer *previews[TL_N_LAYERS]; /* what is drawn until then, or NULL */
  const TlStream *path;
  TlArrangement arrangement;
  bool arrows;
  const TlSpanSeries *spans; /* NULL for no strip of them */
  TlTime budget;

  TlRange visible;
  TlRange range; /* selected; empty if there is none */
  TlSelection selection;
  TlSelection hovered;
  TlLaneId focus;    /* the lane that keys act on, which may be a group; or TL_LANE_WHOLE */
  TlTime focus_time; /* the instant in it; -1 if none */
  bool focus_ring;

  int width, height;
  int scale;       /* device pixels to a logical one */
  int text_height; /* of one line */
  int scroll;

  /* Set by tl_scene_lay_out(). Names lie left of plot_left, and time runs from there to width. */
  int plot_left;
  TlBand overview, ruler, concurrency, span_strip, path_strip, lanes;
  int row_height;
  int n_fixed; /* pinned rows that do not scroll */
} TlScene;

/* The strips within one row. One that a row lacks has no height. */
typedef struct {
  TlBand path;
  TlBand body;
  TlBand holder;
} TlRowParts;

/* Arranges the rows as the scene says, and lays it out. */
void tl_scene_arrange(TlScene *scene);
/* Call it after any change of size or rows. Keeps scroll within its limits. */
void tl_scene_lay_out(TlScene *scene);

static inline const TlRun *tl_scene_run(const TlScene *scene) {
  return scene->rows->lanes->run;
}
static inline const TlLane *tl_scene_lane(const TlScene *scene, TlLaneId lane) {
  return tl_lanes_get(scene->rows->lanes, lane);
}
/* The layer, or else its preview. */
static inline TlLayer *tl_scene_layer(const TlScene *scene, TlLayerKind kind) {
  return scene->layers[kind] ? scene->layers[kind] : scene->previews[kind];
}
static inline const TlTrack *tl_scene_track(const TlScene *scene, TlLayerKind kind, TlLaneId lane) {
  kind = kind == TL_LAYER_PATH ? tl_layer_of_path(scene->rows->lanes, lane) : kind;
  return tl_layer_track(tl_scene_layer(scene, kind), lane);
}
static inline int tl_band_bottom(TlBand band) {
  return band.top + band.height;
}
static inline bool tl_band_holds(TlBand band, double y) {
  return y >= band.top && y < tl_band_bottom(band);
}

/* All of the run, as the overview shows it. */
TlRange tl_scene_whole(const TlScene *scene);
/* For tl_viewport_*(). */
double tl_scene_place_at(const TlScene *scene, double x);
/* Where time lies when the plot shows range; a little outside the plot, if it lies far outside. */
int tl_scene_x_of(const TlScene *scene, TlRange range, TlTime time);
/* How much time this many logical pixels stand for; at least 1. */
TlTime tl_scene_time_of_pixels(const TlScene *scene, TlRange range, double pixels);

/* Where the rows that are not fixed are seen. */
TlBand tl_scene_scrolling_band(const TlScene *scene);
int tl_scene_scroll_limit(const TlScene *scene);
TlBand tl_scene_row_band(const TlScene *scene, int row);
TlRowParts tl_scene_row_parts(const TlScene *scene, int row);
/* -1 if there is none. */
int tl_scene_row_at(const TlScene *scene, double y);
bool tl_scene_shows_row(const TlScene *scene, int row);
/* The nearest scroll that shows all of row. */
int tl_scene_scroll_to(const TlScene *scene, int row);
/* Where the name of a row starts; its fold mark lies just before. */
int tl_scene_name_left(const TlScene *scene, int row);

/* The lane in which a selection belongs, in the present grouping if it can be; or TL_LANE_WHOLE. */
TlLaneId tl_scene_lane_of(const TlScene *scene, const TlSelection *selection);
