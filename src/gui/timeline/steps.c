/* With nothing selected, a step starts from the focused instant, or else from the edge of what is
 * visible. */
#include "gui/timeline/steps.h"

#include "core/analysis/lanes/neighbours.h"

static TlHit to_wait(TlFoundWait found) {
  if (!found.thread)
    return (TlHit){0};
  return (TlHit){.time = found.wait.end - 1,
                 .selection = tl_selection_of_wait(found.thread, &found.wait)};
}

static TlTime starting_time(const TlScene *scene, bool forwards) {
  if (scene->focus_time >= 0)
    return scene->focus_time;
  return forwards ? scene->visible.start - 1 : scene->visible.end;
}

static TlHit along_lane(const TlScene *scene, bool forwards) {
  TlLaneId id = scene->focus;
  if (!id && scene->rows->shown->len > 0)
    id = tl_rows_get(scene->rows, 0)->lane;
  const TlLane *lane = tl_scene_lane(scene, id);
  const TlSelection *item = &scene->selection;
  TlTime time = item->kind == TL_SELECTED_WAIT ? item->wait.start : starting_time(scene, forwards);
  const TlRun *run = tl_scene_run(scene);
  if (lane->object)
    return to_wait(
        tl_neighbours_of_object(run, tl_scene_track(scene, TL_LAYER_QUEUES, id), time, forwards));
  return to_wait(tl_neighbours_of_thread(run, lane->thread, time, forwards));
}

static TlHit along_path(const TlScene *scene, bool forwards) {
  const TlSegment *present = &scene->selection.segment;
  TlTime time = forwards ? present->end : present->start - 1;
  TlTime end = tl_track_end(tl_scene_track(scene, TL_LAYER_PATH, TL_LANE_WHOLE));
  if (scene->selection.kind != TL_SELECTED_SEGMENT)
    time = CLAMP(starting_time(scene, forwards), 0, end - 1);
  TlSegment segment;
  if (!tl_neighbours_segment_at(scene->path, time, &segment))
    return (TlHit){0};
  return (TlHit){.time = segment.end - 1, .selection = tl_selection_of_segment(&segment)};
}

static TlHit to_waker(const TlScene *scene, TlThreadId thread, TlTime time) {
  const TlRun *run = tl_scene_run(scene);
  const TlWait *wait = &scene->selection.wait;
  TlFoundWait before = tl_neighbours_of_thread(run, thread, time, false);
  if (scene->selection.kind != TL_SELECTED_WAIT && before.thread)
    return to_wait(before);

  /* A thread that has not waited yet was set going by its creator. */
  TlWait birth = {.signal = tl_run_thread(run, thread)->created,
                  .waker = tl_run_thread(run, thread)->creator};
  wait = scene->selection.kind == TL_SELECTED_WAIT ? wait : &birth;
  TlFoundWait link = tl_neighbours_waker(run, wait);
  if (link.thread || !wait->waker)
    return to_wait(link);
  return (TlHit){.time = wait->signal, .selection = tl_selection_of_thread(wait->waker)};
}

TlHit tl_steps_take(const TlScene *scene, TlStepKind kind, bool forwards) {
  if (kind == TL_STEP_WAIT)
    return along_lane(scene, forwards);
  if (kind == TL_STEP_PATH)
    return along_path(scene, forwards);

  const TlSelection *item = &scene->selection;
  TlTime time = item->kind == TL_SELECTED_WAIT ? item->wait.end : starting_time(scene, forwards);
  if (!item->thread)
    return (TlHit){0};
  if (!forwards)
    return to_waker(scene, item->thread, time);
  return to_wait(tl_neighbours_woken(tl_scene_run(scene), scene->layers[TL_LAYER_ACTIVITY],
                                     item->thread, time));
}
