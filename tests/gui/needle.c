/* One wait of a microsecond among millions is drawn, and can be clicked, with the whole run in
 * view.
 */
#include "core/analysis/analysis.h"
#include "gui/timeline/hit.h"
#include "gui/timeline/indexer.h"
#include "gui/timeline/sketch.h"
#include "support/written-run.h"

#define WAITS 2000000
#define PERIOD (10 * TL_MICROSECOND)
#define NEEDLE (WAITS * PERIOD / 3)

static void arrange(void *scene) {
  tl_scene_arrange(scene);
}

static TlRun *haystack(void) {
  TlRun *run = written_run_new(WAITS * PERIOD, 2);
  TlThreadId calm = written_thread(run, "calm", 0, 0, run->wall);
  TlThreadId busy = written_thread(run, "busy", calm, 0, run->wall);
  TlObjectId hay = written_object(run, "hay", TL_OBJECT_MUTEX);
  TlObjectId needle = written_object(run, "needle", TL_OBJECT_MUTEX);
  for (TlTime i = 0; i < WAITS; i++)
    written_wait(run, busy, (TlWait){i * PERIOD, i * PERIOD + PERIOD / 2, .object = hay});
  written_wait(run, calm, (TlWait){NEEDLE, NEEDLE + TL_MICROSECOND, .object = needle});
  tl_analysis_complete(run);
  return run;
}

static const TlInk *ink_at(const TlDrawList *list, int x, int y) {
  for (size_t i = list->n_boxes; i-- > 0;) {
    TlArea area = list->boxes[i].area;
    if (x >= area.left && x < area.right && y >= area.top && y < area.bottom)
      return list->boxes[i].ink;
  }
  return NULL;
}

static void test_needle(void) {
  g_autoptr(TlRun) run = haystack();
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  g_autoptr(TlRows) rows = tl_rows_new(lanes);
  g_autoptr(TlDrawList) list = tl_draw_list_new();
  TlScene scene = {rows,       .width = 1920,     .height = 1080,
                   .scale = 1, .text_height = 16, .focus_time = -1};
  scene.visible = tl_scene_whole(&scene);
  TlIndexer *indexer = tl_indexer_new(&scene, arrange, &scene);
  tl_indexer_start(indexer, (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0), 0);
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    while (!scene.layers[kind])
      g_main_context_iteration(NULL, true);
  tl_sketch(&scene, tl_palette_for_style(false, false), list);

  TlSelection calm = tl_selection_of_thread(1);
  TlBand body = tl_scene_row_parts(&scene, rows->row_of[tl_scene_lane_of(&scene, &calm)]).body;
  int x = tl_scene_x_of(&scene, scene.visible, NEEDLE), marked = 0;
  for (int near = x - 1; near <= x + 1; near++)
    for (int y = body.top; y < tl_band_bottom(body); y++)
      marked += ink_at(list, near, y) == &list->inks.activities[TL_ACTIVITY_WAITING];
  g_assert_cmpint(marked, >=, 2);
  TlHit hit = tl_hit_test(&scene, list, x + 0.5, body.top + body.height / 2.0);
  g_assert_cmpint(hit.selection.kind, ==, TL_SELECTED_WAIT);
  g_assert_cmpint(hit.selection.wait.start, ==, NEEDLE);
  tl_indexer_free(indexer);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/needle", test_needle);
  return g_test_run();
}
