/* Turns the addresses of one image into modules, frames and stacks of the run. */
#include "core/import/importer.h"

typedef struct {
  uint64_t start, end, bias;
  uint32_t first_generation;
  uint32_t unloaded_in; /* the first generation without it, or 0 */
  TlModuleId id;
} Loaded;

typedef struct {
  uint32_t generation, depth;
  const char *called;
  uint64_t addresses[];
} RawStack;

void tl_import_copy_modules(TlImage *image, const TlImage *parent) {
  image->modules =
      parent ? g_array_copy(parent->modules) : g_array_new(false, false, sizeof(Loaded));
  image->generation = parent ? parent->generation : 0;
}

/* The file keeps the name that it was loaded by, which may be that of a link. */
static char *tidy_path(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  g_autofree char *real = realpath(folder, NULL);
  return real && g_path_is_absolute(path) ? g_build_filename(real, name, NULL) : g_strdup(path);
}

static TlModuleId find_module(TlImporter *importer, const char *path, const char *build_id,
                              const char *program) {
  TlRun *run = importer->run;
  char *as_loaded = g_strdup_printf("%s\n%s\n%s", build_id, path, program);
  TlModuleId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->modules, as_loaded));
  if (!id) {
    g_autofree char *tidy = tidy_path(path);
    TlModule chosen = {.path = tl_run_intern(run, tidy),
                       .build_id = *build_id ? tl_run_intern(run, build_id) : NULL,
                       .level = TL_LEVEL_API};
    importer->options->choose(&chosen, program, importer->options->data);

    char *key = g_strdup_printf("%s %s", build_id, tidy);
    id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->modules, key));
    if (!id)
      id = tl_run_add_module(run, &chosen);
    else if (chosen.of_interest && !tl_run_module(run, id)->of_interest)
      *tl_run_module(run, id) = (TlModule){chosen.path, chosen.build_id,
                                           tl_run_module(run, id)->symbols, chosen.level, true};
    g_hash_table_insert(importer->modules, key, GUINT_TO_POINTER(id));
  }
  g_hash_table_insert(importer->modules, as_loaded, GUINT_TO_POINTER(id));
  return id;
}

void tl_import_module(TlImporter *importer, TlImage *image, const TlSpoolEvent *event) {
  TlRawModule module;
  tl_spool_event_read(event, &module, sizeof module);
  const char *path = tl_spool_event_string(event, sizeof module);
  if (!*path)
    return;
  char build_id[2 * sizeof module.build_id + 1] = "";
  for (size_t i = 0; i < MIN(module.build_id_size, sizeof module.build_id); i++)
    g_snprintf(build_id + 2 * i, 3, "%02x", module.build_id[i]);

  const char *program = tl_run_process(importer->run, image->process->id)->program;
  Loaded loaded = {.start = module.start,
                   .end = module.end,
                   .bias = event->raw.object,
                   .first_generation =
                       event->raw.type == TL_RAW_MODULE ? (uint32_t)event->raw.value : 0,
                   .id = find_module(importer, path, build_id, program ? program : "")};
  g_array_append_val(image->modules, loaded);
}

/* Later modules first: they replace earlier ones at their addresses. */
static Loaded *find_loaded(const TlImage *image, uint32_t generation, uint64_t address) {
  for (size_t i = image->modules->len; i-- > 0;) {
    Loaded *loaded = &g_array_index(image->modules, Loaded, i);
    if (address >= loaded->start && address < loaded->end &&
        generation >= loaded->first_generation &&
        (!loaded->unloaded_in || generation < loaded->unloaded_in))
      return loaded;
  }
  return NULL;
}

void tl_import_unload(TlImporter *importer, TlImage *image, const TlRawEvent *event) {
  uint32_t generation = (uint32_t)event->value;
  Loaded *loaded = find_loaded(image, generation - 1, event->object);
  if (loaded) {
    loaded->unloaded_in = generation;
    tl_import_forget_objects(importer, image, loaded->start, loaded->end);
  }
  image->generation = MAX(image->generation, generation);
  g_hash_table_remove_all(image->sites);
}

TlModuleId tl_import_locate(const TlImage *image, uint32_t generation, uint64_t *address) {
  const Loaded *loaded = find_loaded(image, generation, *address);
  if (loaded)
    *address -= loaded->bias;
  return loaded ? loaded->id : 0;
}

TlStackId tl_import_intern_stack(TlImporter *importer, GArray *frames) {
  g_autoptr(GBytes) key = g_bytes_new(frames->data, frames->len * sizeof(TlFrameId));
  TlStackId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->stack_contents, key));
  if (!id) {
    id = tl_run_add_stack(importer->run, (const TlFrameId *)frames->data, frames->len);
    g_hash_table_insert(importer->stack_contents, g_steal_pointer(&key), GUINT_TO_POINTER(id));
  }
  return id;
}

void tl_import_define_stack(TlImporter *importer, const TlSpoolEvent *event) {
  uint32_t depth = (uint32_t)MIN(event->raw.extra, event->payload_size / sizeof(uint64_t));
  RawStack *stack = g_malloc(sizeof *stack + depth * sizeof(uint64_t));
  stack->generation = (uint32_t)event->raw.value;
  stack->depth = depth;
  stack->called =
      tl_run_intern(importer->run, tl_spool_event_string(event, depth * sizeof(uint64_t)));
  tl_spool_event_read(event, stack->addresses, depth * sizeof(uint64_t));
  g_hash_table_insert(importer->raw_stacks, GUINT_TO_POINTER(event->raw.stack), stack);
}

TlFrameId tl_import_called_frame(TlImporter *importer, const char *called) {
  TlFrameId id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->called_frames, called));
  if (!id) {
    id = tl_run_add_frame(importer->run, &(TlFrame){.function = called, .runtime = true});
    g_hash_table_insert(importer->called_frames, (char *)called, GUINT_TO_POINTER(id));
  }
  return id;
}

static TlStackId resolve(TlImporter *importer, const TlImage *image, const RawStack *stack) {
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(TlFrameId));
  TlFrameId called = tl_import_called_frame(importer, stack->called);
  g_array_append_val(frames, called);
  for (uint32_t i = 0; i < stack->depth; i++) {
    uint64_t address = stack->addresses[i] - 1;
    TlModuleId module = tl_import_locate(image, stack->generation, &address);
    /* A runtime that calls back has frames of its own before the one that the program called. */
    const TlFrame *callee =
        tl_run_frame(importer->run, g_array_index(frames, TlFrameId, frames->len - 1));
    if (i == 0 || (callee->function && g_str_has_prefix(callee->function, "__kmpc_")))
      tl_symbols_add_tail_frames(importer->symbols, module, address, callee->function, frames);
    tl_symbols_add_frames(importer->symbols, module, address, frames);
  }
  return tl_import_intern_stack(importer, frames);
}

TlStackId tl_import_new_stack(TlImporter *importer, TlImage *image, uint32_t number) {
  GArray *numbers = importer->stack_numbers;
  /* Numbers are given out in order, so one far beyond the size of the spool is damaged. */
  const RawStack *stack = g_hash_table_lookup(importer->raw_stacks, GUINT_TO_POINTER(number));
  if (!stack || number > importer->facts->bytes / 16 + 65536)
    return 0;
  if (number >= numbers->len)
    g_array_set_size(numbers, number + 1);
  TlStackId id = g_array_index(numbers, TlStackId, number) = resolve(importer, image, stack);
  g_hash_table_remove(importer->raw_stacks, GUINT_TO_POINTER(number));
  return id;
}

TlStackId tl_import_site(TlImporter *importer, TlImage *image, uint64_t address) {
  TlStackId id = GPOINTER_TO_UINT(g_hash_table_lookup(image->sites, GSIZE_TO_POINTER(address)));
  if (!id) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(TlFrameId));
    uint64_t in_file = address;
    TlModuleId module = tl_import_locate(image, image->generation, &in_file);
    tl_symbols_add_frames(importer->symbols, module, in_file, frames);
    id = tl_import_intern_stack(importer, frames);
    if (module)
      g_hash_table_insert(image->sites, GSIZE_TO_POINTER(address), GUINT_TO_POINTER(id));
  }
  return id;
}
