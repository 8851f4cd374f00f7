/* A futex or an MPI call does not say what it serves. The frames between it and the user's do. */
#include "core/import/importer.h"
#include "core/symbols/runtime.h"

static const struct {
  const char *part; /* of a function's name or, after "=", all of it */
  TlObjectType type;
} signs[] = {
    {"std::latch", TL_OBJECT_LATCH},
    {"std::barrier", TL_OBJECT_BARRIER},
    {"__tree_barrier", TL_OBJECT_BARRIER},
    {"__barrier_phase_t", TL_OBJECT_BARRIER},
    {"sync::barrier", TL_OBJECT_BARRIER},
    {"_semaphore", TL_OBJECT_SEMAPHORE},
    {"__future_base", TL_OBJECT_FUTURE},
    {"__atomic_futex_unsigned", TL_OBJECT_FUTURE},
    {"std::__atomic_", TL_OBJECT_ATOMIC},
    {"std::atomic", TL_OBJECT_ATOMIC},
    {"sync::mpsc", TL_OBJECT_CHANNEL},
    {"sync::mpmc", TL_OBJECT_CHANNEL},
    {"crossbeam_channel", TL_OBJECT_CHANNEL},
    {"thread::park", TL_OBJECT_PARKING},
    {"Thread::unpark", TL_OBJECT_PARKING},
    {"Condvar", TL_OBJECT_CONDITION},
    {"CondVar", TL_OBJECT_CONDITION},
    {"g_cond_", TL_OBJECT_CONDITION},
    {"RwLock", TL_OBJECT_RWLOCK},
    {"rw_mutex", TL_OBJECT_RWLOCK},
    {"Mutex", TL_OBJECT_MUTEX},
    {"::mutex::", TL_OBJECT_MUTEX},
    {"g_mutex_", TL_OBJECT_MUTEX},
    {"pthread_mutex_", TL_OBJECT_MUTEX},
    {"lll_lock_wait", TL_OBJECT_MUTEX},
    {"pthread_cond_", TL_OBJECT_CONDITION},
    {"Notification", TL_OBJECT_LATCH},
    {"private_worker::run", TL_OBJECT_TASK_POOL},
    {"_caf_sync_all", TL_OBJECT_SYNC_ALL},
    {"_caf_sync_images", TL_OBJECT_SYNC_IMAGES},
    {"_caf_lock", TL_OBJECT_COARRAY_LOCK},
    {"=mutex_lock", TL_OBJECT_COARRAY_LOCK},
    {"=finalize_internal", TL_OBJECT_FINALISATION},
    {"_caf_event_wait", TL_OBJECT_COARRAY_EVENT},
    {"_caf_init", TL_OBJECT_START_UP},
    {"MPI_Init", TL_OBJECT_START_UP},
    {"_caf_finalize", TL_OBJECT_FINALISATION},
    {"_caf_stop", TL_OBJECT_FINALISATION},
    {"MPI_Finalize", TL_OBJECT_FINALISATION},
};

static bool shows(const TlFrame *frame, const char *sign) {
  if (*sign == '=')
    return g_str_equal(frame->function, sign + 1);
  /* Parameters tell only of the standard library's own types: a latch may be passed a Mutex. */
  return strstr(
      g_str_has_prefix(sign, "__") && frame->full_name ? frame->full_name : frame->function, sign);
}

/* The outermost sign decides, since a latch is made of an atomic wait. */
static TlObjectType read_signs(const TlRun *run, TlStackId stack) {
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  TlObjectType type = TL_OBJECT_UNKNOWN;
  bool in_tbb = false, has_user = false;
  for (uint32_t i = 0; i < depth && !has_user; i++) {
    const TlFrame *frame = tl_run_frame(run, frames[i]);
    const TlModule *module = tl_run_module(run, frame->module);
    has_user = !frame->runtime && module->of_interest;
    in_tbb |= module->path && strstr(module->path, "/libtbb");
    /* g_mutex_lock() jumps to a function that has no name. */
    if (!type && module->path && strstr(module->path, "/libglib-"))
      type = TL_OBJECT_MUTEX;
    for (size_t k = 0; frame->function && !has_user && k < G_N_ELEMENTS(signs); k++) {
      if (shows(frame, signs[k].part)) {
        type = signs[k].type;
        break;
      }
    }
  }
  return in_tbb && !has_user ? TL_OBJECT_TASK_POOL : type;
}

TlObjectType tl_import_type_of_stack(TlImporter *importer, TlStackId stack,
                                     TlObjectType otherwise) {
  GArray *known = importer->stack_types;
  if (stack >= known->len)
    g_array_set_size(known, stack + 1);
  uint8_t *entry = &g_array_index(known, uint8_t, stack);
  if (!*entry)
    *entry = (uint8_t)(1 + read_signs(importer->run, stack));
  return *entry - 1 == TL_OBJECT_UNKNOWN ? otherwise : (TlObjectType)(*entry - 1);
}

void tl_import_rename_object(TlImporter *importer, TlObject *object) {
  static const char critical[] = "gomp_critical_user_";
  const char *variable = object->variable;
  if (object->type == TL_OBJECT_CRITICAL) {
    const char *name = variable ? strstr(variable, critical) : NULL;
    name = name ? name + strlen(critical) : "";
    g_autofree char *text = g_strdup_printf("omp critical(%.*s)", (int)strcspn(name, ".:"), name);
    object->variable = strcspn(name, ".") ? tl_run_intern(importer->run, text) : NULL;
  } else if (variable && g_str_has_prefix(variable, "_PyRuntime") &&
             object->type == TL_OBJECT_CONDITION) {
    object->variable = TL_PYTHON_GIL;
  } else if (tl_runtime_owns_name(variable)) {
    /* Such as the table of futexes through which libstdc++ waits on atomic variables. */
    object->variable = NULL;
  }
}
