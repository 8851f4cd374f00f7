/* Keeps a reader for each module in use, and the frames of each address already seen. */
#include "core/symbols/symbols.h"

#include "core/symbols/missing-symbols.h"
#include "core/symbols/module-reader.h"
#include "core/symbols/regular-file.h"
#include "core/symbols/runtime.h"

#define SOURCE_LIMIT ((size_t)64 << 20)

/* An address, and the consecutive frames that it added to the run. */
typedef struct {
  uint64_t address;
  TlModuleId module;
  TlFrameId first;
  uint32_t count;
} Site;

struct TlSymbols {
  TlRun *run;
  TlSymbolSearch search;
  GHashTable *readers; /* by TlModuleId */
  GHashTable *sites;
  GHashTable *members; /* user frame and type to a name, or NULL */
};

static unsigned hash_site(const void *key) {
  const Site *site = key;
  return g_int64_hash(&site->address) * 31 + site->module;
}

static gboolean same_site(const void *left, const void *right) {
  const Site *a = left;
  const Site *b = right;
  return a->address == b->address && a->module == b->module;
}

TlSymbols *tl_symbols_new_searching(TlRun *run, const TlSymbolSearch *search) {
  TlSymbols *symbols = g_new(TlSymbols, 1);
  symbols->run = run;
  symbols->search = *search;
  symbols->readers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tl_module_reader_free);
  symbols->sites = g_hash_table_new_full(hash_site, same_site, g_free, NULL);
  symbols->members = g_hash_table_new(NULL, NULL);
  return symbols;
}

TlSymbols *tl_symbols_new(TlRun *run, GCancellable *cancellable) {
  TlSymbolSearch search = {.download = true, .cancellable = cancellable};
  return tl_symbols_new_searching(run, &search);
}

void tl_symbols_free(TlSymbols *symbols) {
  g_hash_table_unref(symbols->members);
  g_hash_table_unref(symbols->sites);
  g_hash_table_unref(symbols->readers);
  g_free(symbols);
}

static TlModuleReader *open_reader(TlSymbols *symbols, TlModuleId id, bool download) {
  TlModuleReader *reader = g_hash_table_lookup(symbols->readers, GUINT_TO_POINTER(id));
  if (reader)
    return reader;
  const TlModule *module = tl_run_module(symbols->run, id);
  TlSymbolSearch search = symbols->search;
  search.download &= download;
  /* A runtime's lines are never a user frame's, and unpacking glibc's takes longer than all the
   * rest of a short recording. */
  bool read_lines = !tl_runtime_owns_module(module->path);
  reader = tl_module_reader_new(
      symbols->run, tl_module_files_find(module->path, module->build_id, &search), read_lines);
  g_hash_table_insert(symbols->readers, GUINT_TO_POINTER(id), reader);
  return reader;
}

TlSymbolStatus tl_symbols_search(TlSymbols *symbols, TlModuleId module) {
  return tl_module_reader_status(open_reader(symbols, module, true));
}

static TlModuleReader *reader_of(TlSymbols *symbols, TlModuleId id) {
  TlModule *module = tl_run_module(symbols->run, id);
  TlModuleReader *reader = open_reader(symbols, id, module->of_interest);
  module->symbols = tl_module_reader_status(reader);
  return reader;
}

static void resolve_site(TlSymbols *symbols, Site *site) {
  TlModule *module = tl_run_module(symbols->run, site->module);
  TlModuleReader *reader = reader_of(symbols, site->module);
  g_autoptr(GArray) frames = tl_module_reader_frames(reader, site->address);
  module->optimised = tl_module_reader_seems_optimised(reader);
  bool runtime = tl_runtime_owns_module(module->path);
  site->first = symbols->run->frames->len;
  site->count = frames->len;
  for (unsigned i = 0; i < frames->len; i++) {
    TlFrame *frame = &g_array_index(frames, TlFrame, i);
    frame->module = site->module;
    frame->address = site->address;
    frame->runtime |= runtime;
    tl_run_add_frame(symbols->run, frame);
  }
}

void tl_symbols_add_frames(TlSymbols *symbols, TlModuleId module, uint64_t address,
                           GArray *frames) {
  Site wanted = {.address = address, .module = module};
  const Site *site = g_hash_table_lookup(symbols->sites, &wanted);
  if (!site) {
    resolve_site(symbols, &wanted);
    g_hash_table_add(symbols->sites, g_memdup2(&wanted, sizeof wanted));
    site = &wanted;
  }
  for (TlFrameId id = site->first; id < site->first + site->count; id++)
    g_array_append_val(frames, id);
}

void tl_symbols_add_tail_frames(TlSymbols *symbols, TlModuleId module, uint64_t address,
                                const char *callee, GArray *frames) {
  g_autoptr(GArray) jumps =
      tl_module_reader_tail_calls(reader_of(symbols, module), address, callee);
  for (unsigned i = 0; i < jumps->len; i++)
    tl_symbols_add_frames(symbols, module, g_array_index(jumps, uint64_t, i), frames);
}

bool tl_symbols_unwind(TlSymbols *symbols, TlModuleId module, uint64_t address, TlStackCopy *copy) {
  return tl_module_reader_unwind(reader_of(symbols, module), address, copy);
}

bool tl_symbols_find_main(TlSymbols *symbols, TlModuleId module, uint64_t *address) {
  TlModuleReader *reader = reader_of(symbols, module);
  return tl_module_reader_find_function(reader, "MAIN__", address) ||
         tl_module_reader_find_function(reader, "main", address);
}

void tl_symbols_name_object(TlSymbols *symbols, TlObjectId id) {
  TlObject *object = tl_run_object(symbols->run, id);
  if (!object->module)
    return;
  TlFrame definition = {.module = object->module, .address = object->module_address};
  const char *name = tl_module_reader_variable(reader_of(symbols, object->module),
                                               object->module_address, &definition);
  if (!object->variable)
    object->variable = name;
  if (definition.file && object->origin == TL_ORIGIN_FIRST_USE) {
    definition.function = definition.full_name = name;
    TlFrameId frame = tl_run_add_frame(symbols->run, &definition);
    object->created_stack = tl_run_add_stack(symbols->run, &frame, 1);
    object->origin = TL_ORIGIN_DEFINITION;
  }
}

static char *read_line(const TlFrame *frame) {
  g_autoptr(GBytes) file = frame->file ? tl_regular_file_read(frame->file, SOURCE_LIMIT) : NULL;
  size_t size = 0;
  const char *at = file ? g_bytes_get_data(file, &size) : NULL, *end = at ? at + size : NULL;
  for (uint32_t line = 1; at && at < end; line++) {
    const char *next = memchr(at, '\n', (size_t)(end - at));
    if (line == frame->line)
      return g_strndup(at, (size_t)((next ? next : end) - at));
    at = next ? next + 1 : NULL;
  }
  return NULL;
}

void tl_symbols_name_member(TlSymbols *symbols, TlObjectId id) {
  const TlRun *run = symbols->run;
  TlObject *object = tl_run_object(run, id);
  TlFrameId user = tl_run_stack(run, object->created_stack)->user_frame;
  const TlFrame *frame = tl_run_frame(run, user);
  void *key = GSIZE_TO_POINTER((uint64_t)user << 8 | object->type);
  if (frame->line && !g_hash_table_contains(symbols->members, key)) {
    /* The frames of one address are consecutive, and all but the last are inlined. */
    unsigned outer_frames = 0;
    while (tl_run_frame(run, user + outer_frames)->inlined)
      outer_frames++;
    g_autofree char *line = read_line(frame);
    g_hash_table_insert(symbols->members, key,
                        (char *)tl_module_reader_member(reader_of(symbols, frame->module),
                                                        frame->address, outer_frames, object->type,
                                                        line));
  }
  object->variable = g_hash_table_lookup(symbols->members, key);
}

static void add_sources(TlRun *run, bool embed) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++) {
    const TlFrame *frame = tl_run_frame(run, id);
    if (frame->runtime || !frame->file || !g_path_is_absolute(frame->file) ||
        !g_hash_table_add(seen, (void *)frame->file))
      continue;
    g_autoptr(GBytes) text = tl_regular_file_read(frame->file, SOURCE_LIMIT);
    if (!text)
      continue;
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text);
    TlSource source = {frame->file, tl_run_intern(run, checksum), embed ? g_bytes_ref(text) : NULL};
    g_array_append_val(run->sources, source);
  }
}

void tl_symbols_finish(TlSymbols *symbols, bool embed_sources) {
  TlRun *run = symbols->run;
  TlSymbolSearch search = symbols->search;
  search.download = false;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    TlModule *module = tl_run_module(run, id);
    if (module->of_interest && !g_hash_table_contains(symbols->readers, GUINT_TO_POINTER(id))) {
      g_autoptr(TlModuleFiles) files =
          tl_module_files_find(module->path, module->build_id, &search);
      module->symbols = tl_module_files_status(files);
    }
  }
  add_sources(run, embed_sources);
  tl_missing_symbols_diagnose(run);
}
