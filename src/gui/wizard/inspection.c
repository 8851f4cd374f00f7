/* Gathers the readiness checks and the modules of an activity on a worker thread. */
#include "gui/wizard/inspection.h"

#include "core/record/activity-check.h"
#include "core/record/needed-modules.h"
#include "core/store/store.h"

typedef struct {
  TlActivity *activity;
  char *last_result;
} Request;

static void request_free(void *data) {
  Request *request = data;
  tl_activity_free(request->activity);
  g_free(request->last_result);
  g_free(request);
}

static void module_clear(void *data) {
  g_free(((TlInspectedModule *)data)->path);
}

void tl_inspection_free(TlInspection *inspection) {
  g_ptr_array_unref(inspection->checks);
  g_array_unref(inspection->modules);
  g_free(inspection);
}

static void add_module(GArray *modules, GHashTable *seen, const char *path, TlSymbolStatus symbols,
                       bool loaded_later) {
  if (path == NULL || g_hash_table_contains(seen, path))
    return;
  TlInspectedModule module = {g_strdup(path), symbols, loaded_later};
  g_hash_table_add(seen, module.path);
  g_array_append_val(modules, module);
}

/* A program that cannot be read has no modules; its checks say why. */
static void find_modules(const Request *request, GArray *modules, GCancellable *cancellable) {
  const TlActivity *activity = request->activity;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_auto(GStrv) environment = tl_activity_environment(activity);
  g_autoptr(GPtrArray) needed = tl_needed_modules_list(
      activity->program, activity->folder, (const char *const *)environment, cancellable, NULL);
  for (unsigned i = 0; needed != NULL && i < needed->len; i++) {
    const TlNeededModule *module = needed->pdata[i];
    add_module(modules, seen, module->path, module->symbols, false);
  }

  g_autoptr(TlRun) run = request->last_result ? tl_store_open(request->last_result, NULL) : NULL;
  for (TlModuleId id = 1; run != NULL && id <= TL_LAST_ID(run->modules); id++)
    add_module(modules, seen, tl_run_module(run, id)->path, tl_run_module(run, id)->symbols, true);
}

static void inspect(GTask *task, void *source, void *data, GCancellable *cancellable) {
  const Request *request = data;
  TlInspection *inspection = g_new0(TlInspection, 1);
  inspection->modules = g_array_new(FALSE, FALSE, sizeof(TlInspectedModule));
  g_array_set_clear_func(inspection->modules, module_clear);
  if (request->activity->program != NULL && !g_cancellable_is_cancelled(cancellable)) {
    inspection->checks = tl_activity_check_readiness(request->activity);
    find_modules(request, inspection->modules, cancellable);
  } else {
    inspection->checks = g_ptr_array_new();
  }
  g_task_return_pointer(task, inspection, (GDestroyNotify)tl_inspection_free);
}

void tl_inspection_start(const TlActivity *activity, const char *last_result,
                         GCancellable *cancellable, GAsyncReadyCallback done, void *data) {
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, done, data);
  Request *request = g_new(Request, 1);
  *request = (Request){tl_activity_copy(activity), g_strdup(last_result)};
  g_task_set_task_data(task, request, request_free);
  g_task_run_in_thread(task, inspect);
}

TlInspection *tl_inspection_finish(GAsyncResult *result) {
  return g_task_propagate_pointer(G_TASK(result), NULL);
}
