/* One task for each layer. A task holds its own references, so it may outlive the indexer. */
#include "gui/timeline/indexer.h"

#include "core/analysis/lanes/preview.h"

#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  TlLayerKind kind;
  bool is_preview;
  TlLayerOrder order;
} Job;

struct TlIndexer {
  TlScene *scene;
  void (*changed)(void *data);
  void *data;
  TlStream *path;
  uint32_t cpus;
  Job *jobs[TL_N_LAYERS]; /* those that run and are not cancelled */
};

static void job_free(void *data) {
  Job *job = data;
  tl_lanes_unref(job->order.lanes);
  g_clear_pointer(&job->order.path, tl_stream_unref);
  g_clear_pointer(&job->order.activity, tl_layer_unref);
  g_object_unref(job->order.cancellable);
  g_free(job);
}

/* On a thread that yields to drawing. Not one of GTask's, which could never be made eager again. */
static void *build_in_thread(void *data) {
  g_autoptr(GTask) task = data;
  Job *job = g_task_get_task_data(task);
  setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + 10);
  TlLayer *layer = job->is_preview ? tl_preview_build(job->kind, &job->order)
                                   : tl_layer_build(job->kind, &job->order);
  g_task_return_pointer(task, layer, layer ? (GDestroyNotify)tl_layer_unref : NULL);
  return NULL;
}

static void start_jobs(TlIndexer *indexer);

static void on_built(GObject *object, GAsyncResult *result, void *data) {
  TlLayer *layer = g_task_propagate_pointer(G_TASK(result), NULL);
  if (!layer)
    return;
  TlIndexer *indexer = data;
  const Job *job = g_task_get_task_data(G_TASK(result));
  indexer->jobs[job->kind] = NULL;
  g_clear_pointer(&indexer->scene->previews[job->kind], tl_layer_unref);
  (job->is_preview ? indexer->scene->previews : indexer->scene->layers)[job->kind] = layer;
  start_jobs(indexer);
}

static void start_job(TlIndexer *indexer, TlLayerKind kind, bool is_preview) {
  TlLayer *activity = indexer->scene->layers[TL_LAYER_ACTIVITY];
  Job *job = indexer->jobs[kind] = g_new0(Job, 1);
  job->kind = kind;
  job->is_preview = is_preview;
  job->order.lanes = tl_lanes_ref(indexer->scene->rows->lanes);
  job->order.path = indexer->path ? tl_stream_ref(indexer->path) : NULL;
  job->order.cpus = indexer->cpus;
  job->order.activity = activity ? tl_layer_ref(activity) : NULL;
  job->order.cancellable = g_cancellable_new();

  GTask *task = g_task_new(NULL, job->order.cancellable, on_built, indexer);
  g_task_set_task_data(task, job, job_free);
  g_thread_unref(g_thread_new("indexer", build_in_thread, task));
}

static void start_jobs(TlIndexer *indexer) {
  const TlScene *scene = indexer->scene;
  bool previewing = false;
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++) {
    if (!tl_scene_layer(scene, kind) && !indexer->jobs[kind] &&
        tl_preview_exists(kind, &(TlLayerOrder){scene->rows->lanes, indexer->path, indexer->cpus}))
      start_job(indexer, kind, true);
    previewing |= indexer->jobs[kind] && indexer->jobs[kind]->is_preview;
  }
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS && !previewing; kind++)
    if (!scene->layers[kind] && !indexer->jobs[kind] &&
        (kind <= TL_LAYER_PATH || !tl_indexer_is_working(indexer)))
      start_job(indexer, kind, false);
  indexer->changed(indexer->data);
}

static void cancel(TlIndexer *indexer, TlLayerKind kind) {
  if (indexer->jobs[kind])
    g_cancellable_cancel(indexer->jobs[kind]->order.cancellable);
  indexer->jobs[kind] = NULL;
}

static void *release_in_thread(void *layer) {
  tl_layer_unref(layer);
  return NULL;
}

/* Deleting a large layer's file takes longer than the main loop may stall. */
static void release(TlLayer *layer) {
  g_thread_unref(g_thread_new("indexer", release_in_thread, layer));
}

static void drop(TlIndexer *indexer, TlLayerKind kind) {
  cancel(indexer, kind);
  g_clear_pointer(&indexer->scene->layers[kind], release);
  g_clear_pointer(&indexer->scene->previews[kind], tl_layer_unref);
}

TlIndexer *tl_indexer_new(TlScene *scene, void (*changed)(void *data), void *data) {
  return g_memdup2(&(TlIndexer){scene, changed, data}, sizeof(TlIndexer));
}

void tl_indexer_free(TlIndexer *indexer) {
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    drop(indexer, kind);
  g_clear_pointer(&indexer->path, tl_stream_unref);
  g_free(indexer);
}

void tl_indexer_start(TlIndexer *indexer, TlStream *path, uint32_t cpus) {
  if (path != indexer->path) {
    drop(indexer, TL_LAYER_PATH);
    drop(indexer, TL_LAYER_OBJECT_PATH);
    g_clear_pointer(&indexer->path, tl_stream_unref);
    indexer->scene->path = indexer->path = path ? tl_stream_ref(path) : NULL;
  }
  if (cpus != indexer->cpus)
    drop(indexer, TL_LAYER_CONCURRENCY);
  indexer->cpus = cpus;
  start_jobs(indexer);
}

void tl_indexer_stop(TlIndexer *indexer) {
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    cancel(indexer, kind);
  indexer->changed(indexer->data);
}

bool tl_indexer_is_working(const TlIndexer *indexer) {
  bool working = false;
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    working = working || indexer->jobs[kind];
  return working;
}

double tl_indexer_progress(const TlIndexer *indexer) {
  double done = 0;
  for (TlLayerKind kind = 0; kind < TL_N_LAYERS; kind++)
    if (indexer->scene->layers[kind])
      done += 1;
    else if (indexer->jobs[kind])
      done += indexer->jobs[kind]->order.thousandths / 1001.0;
  return done / TL_N_LAYERS;
}
