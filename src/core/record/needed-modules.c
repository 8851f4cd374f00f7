/* Follows the search order of ld.so(8), breadth first. */
#include "config.h"

#include "core/record/needed-modules.h"

#include "core/record/loader-cache.h"
#include "core/record/program-file.h"
#include "core/symbols/build-facts.h"
#include "core/symbols/host.h"
#include "core/symbols/regular-file.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define CACHE_LIMIT ((size_t)64 << 20)

typedef struct Loaded {
  TlElfHeaders *headers;
  const TlNeededModule *module;
  char *origin; /* what $ORIGIN stands for */
  const struct Loaded *loader;
} Loaded;

typedef struct {
  const char *folder;
  const char *library_path;
  GBytes *cache;
  GPtrArray *modules;
  GPtrArray *loaded; /* the modules that were found, the program first */
  GHashTable *known; /* their names and paths, and the names that were not found */
} Search;

static void free_module(void *data) {
  TlNeededModule *module = data;
  g_free(module->name);
  g_free(module->path);
  g_free(module->needed_by);
  g_free(module);
}

static void free_loaded(void *data) {
  Loaded *loaded = data;
  tl_elf_headers_free(loaded->headers);
  g_free(loaded->origin);
  g_free(loaded);
}

static const char *variable(const char *const *environment, const char *name) {
  return environment ? g_environ_getenv((char **)environment, name) : g_getenv(name);
}

/* Leaves ".." for the kernel, which alone knows where it leads after a link. */
static char *make_absolute(const char *path, const char *folder) {
  if (g_path_is_absolute(path))
    return g_strdup(path);
  g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
  return strstr(path, "..") ? g_build_filename(base, path, NULL)
                            : g_canonicalize_filename(path, base);
}

char *tl_needed_modules_find_program(const char *program, const char *folder,
                                     const char *const *environment) {
  if (strchr(program, '/')) {
    g_autofree char *path = make_absolute(program, folder);
    return tl_host_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
  }
  const char *setting = variable(environment, "PATH");
  g_auto(GStrv) folders = g_strsplit(setting ? setting : "/bin:/usr/bin", ":", -1);
  g_autofree char *unrunnable = NULL;
  for (char **next = folders; *next; next++) {
    g_autofree char *listed = g_build_filename(**next ? *next : ".", program, NULL);
    g_autofree char *path = make_absolute(listed, folder);
    if (!tl_host_test(path, G_FILE_TEST_IS_REGULAR))
      continue;
    if (tl_host_access(path, X_OK) == 0)
      return g_steal_pointer(&path);
    if (!unrunnable)
      unrunnable = g_steal_pointer(&path);
  }
  return g_steal_pointer(&unrunnable);
}

static void add_module(Search *search, const char *name, const char *path, const Loaded *loader) {
  TlNeededModule *module = g_new0(TlNeededModule, 1);
  module->name = g_strdup(name);
  module->path = g_strdup(path);
  module->needed_by = loader ? g_strdup(loader->module->path) : NULL;
  g_ptr_array_add(search->modules, module);
}

/* Adds the file at path, if the program could load it. */
static bool load(Search *search, const char *name, const char *path, const Loaded *loader) {
  g_autofree char *absolute = make_absolute(path, search->folder);
  g_autoptr(TlElfHeaders) headers = tl_elf_headers_read(absolute);
  if (!headers || (loader && !tl_elf_headers_compatible(headers, loader->headers)))
    return false;
  g_autofree char *real = tl_host_realpath(absolute);
  if (!real)
    return false;
  if (!g_hash_table_add(search->known, g_strdup(real)))
    return true;
  if (headers->soname)
    g_hash_table_add(search->known, g_strdup(headers->soname));
  add_module(search, name, real, loader);
  Loaded loaded = {g_steal_pointer(&headers), search->modules->pdata[search->modules->len - 1],
                   g_path_get_dirname(loader ? absolute : real), loader};
  g_ptr_array_add(search->loaded, g_memdup2(&loaded, sizeof loaded));
  return true;
}

static char *expand_origin(const char *text, const Loaded *owner) {
  GString *expanded = g_string_new(text);
  g_string_replace(expanded, "${ORIGIN}", "$ORIGIN", 0);
  g_string_replace(expanded, "$ORIGIN", owner->origin, 0);
  return g_string_free(expanded, FALSE);
}

static bool load_from(Search *search, const char *name, const Loaded *loader, const char *list,
                      const Loaded *owner) {
  g_auto(GStrv) folders = g_strsplit_set(list ? list : "", ":;", -1);
  for (char **next = folders; *next; next++) {
    g_autofree char *folder = expand_origin(**next ? *next : ".", owner);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (load(search, name, path, loader))
      return true;
  }
  return false;
}

static bool load_from_system(Search *search, const char *name, const Loaded *loader) {
  /* A loader's built-in folders cannot be read from it, but its own is always one of them. */
  const Loaded *program = search->loaded->pdata[0];
  const char *interpreter = program->headers->interpreter;
  g_autofree char *real = interpreter ? tl_host_realpath(interpreter) : NULL;
  g_autofree char *own = g_path_get_dirname(real ? real : "/lib/ld.so");
  g_autoptr(GPtrArray) cached = tl_loader_cache_find(search->cache, name);
  for (unsigned i = 0; i < cached->len; i++)
    if (load(search, name, cached->pdata[i], loader))
      return true;
  return load_from(search, name, loader, own, loader) ||
         load_from(search, name, loader, "/lib64:/usr/lib64:/lib:/usr/lib", loader);
}

static bool load_needed(Search *search, const char *name, const Loaded *loader) {
  if (strchr(name, '/')) {
    g_autofree char *path = expand_origin(name, loader);
    return load(search, name, path, loader);
  }
  const TlElfHeaders *headers = loader->headers;
  /* RPATH is inherited down the chain of loaders, and RUNPATH, which is not, turns it off. */
  for (const Loaded *owner = loader; owner && !headers->runpath; owner = owner->loader)
    if (!owner->headers->runpath && load_from(search, name, loader, owner->headers->rpath, owner))
      return true;
  return load_from(search, name, loader, search->library_path, search->loaded->pdata[0]) ||
         load_from(search, name, loader, headers->runpath, loader) ||
         (!headers->no_default_path && load_from_system(search, name, loader));
}

/* The ELF file that would end up running. */
static char *find_executable(const char *program, const char *folder,
                             const char *const *environment) {
  g_autofree char *path = tl_needed_modules_find_program(program, folder, environment);
  for (unsigned depth = 0; path && depth < TL_PROGRAM_FILE_MAX_DEPTH; depth++) {
    g_autoptr(TlProgramFile) file = tl_program_file_read(path);
    if (file->kind == TL_PROGRAM_ELF)
      return g_steal_pointer(&path);
    const char *next = file->kind == TL_PROGRAM_TEXT ? "/bin/sh" : file->interpreter;
    g_free(path);
    path = next ? tl_needed_modules_find_program(next, folder, environment) : NULL;
  }
  return NULL;
}

GPtrArray *tl_needed_modules_locate(const char *program, const char *folder,
                                    const char *const *environment, GCancellable *cancellable,
                                    GError **error) {
  g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(free_module);
  g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func(free_loaded);
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GBytes) cache = tl_regular_file_read(TL_LOADER_CACHE_PATH, CACHE_LIMIT);
  Search search = {folder, variable(environment, "LD_LIBRARY_PATH"), cache, modules, loaded, known};

  g_autofree char *executable = find_executable(program, folder, environment);
  if (!executable || !load(&search, basename(executable), executable, NULL)) {
    g_autofree char *name = g_filename_display_name(program);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("“%s” was not found, or is neither a program nor a script that can be run."),
                name);
    return NULL;
  }
  for (unsigned i = 0; i < loaded->len; i++) {
    const Loaded *loader = loaded->pdata[i];
    for (unsigned n = 0; n < loader->headers->needed->len; n++) {
      if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
      const char *name = loader->headers->needed->pdata[n];
      if (!g_hash_table_contains(known, name) && !load_needed(&search, name, loader))
        add_module(&search, name, NULL, loader);
      g_hash_table_add(known, g_strdup(name));
    }
  }
  return g_steal_pointer(&modules);
}

GPtrArray *tl_needed_modules_list(const char *program, const char *folder,
                                  const char *const *environment, GCancellable *cancellable,
                                  GError **error) {
  g_autoptr(GPtrArray) modules =
      tl_needed_modules_locate(program, folder, environment, cancellable, error);
  for (unsigned i = 0; modules && i < modules->len; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    TlNeededModule *module = modules->pdata[i];
    module->symbols = tl_build_facts_symbols(module->path);
  }
  return g_steal_pointer(&modules);
}
