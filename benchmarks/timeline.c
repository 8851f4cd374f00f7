/* Times the timeline on a large saved run: opening, regrouping, and each frame of a scripted zoom
 * and pan, from sketch to finished 1920x1080 image. It needs no display.
 *
 *   timeline THREADS WAITS FILE
 *
 * FILE is made first unless it exists, so a recorded result can be timed too.
 */
#include "core/store/store.h"
#include "gui/timeline/indexer.h"
#include "gui/timeline/painter.h"
#include "gui/timeline/sketch.h"
#include "support/written-run.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define WIDTH 1920
#define HEIGHT 1080
#define ZOOM_STEP 1.3
#define FRAMES_PER_ZOOM 12

static double milliseconds_since(int64_t start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static void check(bool ok, const GError *error) {
  if (!ok) {
    g_printerr("%s\n", error ? error->message : "The run could not be made.");
    exit(1);
  }
}

/* In a process of its own, so that its memory is not counted. */
static void make_result(const char *path, uint32_t threads, uint64_t waits) {
  int status = 1;
  pid_t child = fork();
  if (child == 0) {
    GError *error = NULL;
    TlStoreWriter *writer = tl_store_writer_new(path, &error);
    check(writer, error);
    TlRun *run = written_run_random(tl_store_writer_shelf(writer), 1, threads, waits);
    bool finished = tl_store_writer_finish(writer, run, &error);
    check(finished, error);
    _exit(0);
  }
  check(child > 0 && waitpid(child, &status, 0) == child && status == 0, NULL);
}

typedef struct {
  TlScene scene;
  TlDrawList *list;
  TlPainter *painter;
  cairo_surface_t *image;
} Bench;

static void arrange(void *scene) {
  tl_scene_arrange(scene);
}

static double draw(Bench *bench) {
  int64_t start = g_get_monotonic_time();
  tl_sketch(&bench->scene, tl_palette_for_style(false, false), bench->list);
  tl_painter_paint_image(bench->painter, bench->list, bench->image);
  return milliseconds_since(start);
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(GArray *times, guint percent) {
  g_array_sort(times, compare_doubles);
  return g_array_index(times, double, (times->len - 1) * percent / 100);
}

/* At each zoom, from the whole run to the closest: jumps somewhere new, then pans and scrolls. */
static void tour(Bench *bench, const char *name) {
  TlScene *scene = &bench->scene;
  TlTime wall = tl_scene_run(scene)->wall, slowest_length = 0;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(double));
  double slowest = 0;
  scene->visible = tl_scene_whole(scene);
  while (tl_viewport_length(scene->visible) > TL_VIEWPORT_SHORTEST) {
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    TlTime start = (TlTime)g_rand_double_range(random, 0, (double)wall);
    scene->visible =
        tl_viewport_clamp((TlRange){start, start + tl_viewport_length(scene->visible)}, wall);
    scene->scroll = g_rand_int_range(random, 0, tl_scene_scroll_limit(scene) + 1);
    for (int frame = 0; frame < FRAMES_PER_ZOOM; frame++) {
      double time = draw(bench);
      g_array_append_val(times, time);
      scene->visible = tl_viewport_pan(scene->visible, 0.1, wall);
      scene->scroll += 2 * scene->row_height;
      tl_scene_lay_out(scene);
    }
    g_array_append_vals(all, times->data, times->len);
    if (percentile(times, 50) > slowest) {
      slowest = percentile(times, 50);
      slowest_length = tl_viewport_length(scene->visible);
    }
    scene->visible = tl_viewport_zoom(scene->visible, 0.5, ZOOM_STEP, wall);
  }
  g_autofree char *length = tl_time_format(slowest_length);
  printf("%-20s median %.1f ms, 99th percentile %.1f ms of %u; slowest zoom (%s) %.1f ms\n", name,
         percentile(all, 50), percentile(all, 99), all->len, length, slowest);
}

static void regroup(Bench *bench, const char *name, TlArrangement arrangement) {
  int64_t start = g_get_monotonic_time();
  bench->scene.arrangement = arrangement;
  bench->scene.visible = tl_scene_whole(&bench->scene);
  arrange(&bench->scene);
  draw(bench);
  printf("%-20s %.1f ms\n", name, milliseconds_since(start));
}

static void wait_for_layers(const TlScene *scene, TlLayerKind last) {
  for (TlLayerKind kind = 0; kind <= last; kind++)
    while (!scene->layers[kind])
      g_main_context_iteration(NULL, true);
}

int main(int argc, char **argv) {
  if (argc != 4) {
    g_printerr("Usage: %s THREADS WAITS FILE\n", argv[0]);
    return 2;
  }
  if (!g_file_test(argv[3], G_FILE_TEST_EXISTS))
    make_result(argv[3], (uint32_t)g_ascii_strtoull(argv[1], NULL, 10),
                g_ascii_strtoull(argv[2], NULL, 10));

  g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Cantarell 9.5");
  g_autoptr(TlPainter) painter = tl_painter_new(font, 1);
  g_autoptr(TlDrawList) list = tl_draw_list_new();
  int64_t start = g_get_monotonic_time();
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = tl_store_open(argv[3], &error);
  check(run, error);
  g_autoptr(TlLanes) lanes = tl_lanes_new(run);
  g_autoptr(TlRows) rows = tl_rows_new(lanes);
  Bench bench = {{rows, .arrows = true, .width = WIDTH, .height = HEIGHT, .scale = 1,
                  .text_height = tl_painter_text_height(painter), .focus_time = -1},
                 list,
                 painter,
                 cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT)};
  bench.scene.visible = tl_scene_whole(&bench.scene);
  TlIndexer *indexer = tl_indexer_new(&bench.scene, arrange, &bench.scene);
  tl_indexer_start(indexer, (TlStream *)tl_run_stream(run, TL_STREAM_PATH, 0), 0);
  for (TlLayerKind kind = 0; kind <= TL_LAYER_PATH; kind++)
    while (!tl_scene_layer(&bench.scene, kind))
      g_main_context_iteration(NULL, true);
  draw(&bench);
  printf("%-20s %.0f ms\n", "open", milliseconds_since(start));
  wait_for_layers(&bench.scene, TL_LAYER_PATH);
  printf("%-20s %.0f ms\n", "threads indexed", milliseconds_since(start));
  wait_for_layers(&bench.scene, TL_N_LAYERS - 1);
  printf("%-20s %.0f ms\n", "every lane indexed", milliseconds_since(start));

  tour(&bench, "frames by thread");
  regroup(&bench, "group by object", (TlArrangement){.by_object = true});
  tour(&bench, "frames by object");
  regroup(&bench, "sort by name", (TlArrangement){.sort = TL_SORT_NAME});
  regroup(&bench, "sort by time waited", (TlArrangement){.sort = TL_SORT_WAITING});
  regroup(&bench, "filter by name", (TlArrangement){.search = (char[]){"7"}});

  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%-20s %ld MB\n", "peak memory", usage.ru_maxrss / 1024);
  tl_indexer_free(indexer);
  cairo_surface_destroy(bench.image);
  return 0;
}
