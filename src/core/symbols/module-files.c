/* Searches the places that docs/symbols.md lists. A name only suggests a candidate: its build-id
 * decides, or for a module without one, the checksum in its debug link. */
#include "core/symbols/module-files.h"

#include "core/symbols/download.h"
#include "core/symbols/host.h"

#include <elfutils/libdwelf.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

typedef struct {
  const TlSymbolSearch *search;
  const char *module;
  GPtrArray *folders;
} Places;

static GPtrArray *list_folders(const TlSymbolSearch *search) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  for (const char *const *folder = search->folders; folder && *folder; folder++)
    g_ptr_array_add(folders, g_strdup(*folder));
  const char *setting = g_getenv("TAUTLINE_DEBUG_PATH");
  g_auto(GStrv) listed = g_strsplit(setting ? setting : "", ":", -1);
  for (char **folder = listed; *folder; folder++)
    if (**folder)
      g_ptr_array_add(folders, g_strdup(*folder));
  if (search->sysroot)
    g_ptr_array_add(folders, g_build_filename(search->sysroot, SYSTEM_DEBUG_FOLDER, NULL));
  g_ptr_array_add(folders, g_strdup(SYSTEM_DEBUG_FOLDER));
  return folders;
}

/* What a candidate must be. */
typedef struct {
  const char *build_id;
  uint32_t checksum; /* where there is no build_id */
  bool (*suits)(const TlElfFile *file);
  TlElfFile *found;
} Wanted;

static bool has_code(const TlElfFile *file) {
  return tl_elf_file_section(file, ".text");
}

static bool has_names(const TlElfFile *file) {
  return tl_elf_file_section(file, ".symtab");
}

static bool is_anything(const TlElfFile *file) {
  return true;
}

/* Takes path, which may be NULL. */
static void consider(Wanted *wanted, char *path) {
  g_autofree char *owned = path;
  if (wanted->found || !owned)
    return;
  g_autoptr(TlElfFile) file = tl_elf_file_open(owned);
  if (file && wanted->suits(file) &&
      (wanted->build_id ? g_strcmp0(file->build_id, wanted->build_id) == 0
                        : tl_elf_file_checksum(file) == wanted->checksum))
    wanted->found = g_steal_pointer(&file);
}

static void consider_folders(Wanted *wanted, const Places *places, const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  const char *id = wanted->build_id;
  for (unsigned i = 0; i < places->folders->len; i++) {
    const char *folder = places->folders->pdata[i];
    if (id && strlen(id) > 2)
      consider(wanted, g_strdup_printf("%s/.build-id/%.2s/%s.debug", folder, id, id + 2));
    consider(wanted, g_build_filename(folder, path, NULL));
    consider(wanted, g_build_filename(folder, name, NULL));
  }
  if (places->search->sysroot)
    consider(wanted, g_build_filename(places->search->sysroot, path, NULL));
}

static void consider_download(Wanted *wanted, const Places *places) {
  if (!wanted->found && wanted->build_id)
    consider(wanted, tl_download_debug_file(places->search, places->module, wanted->build_id));
}

/* The folder that a file really is in. */
static char *folder_of(const TlElfFile *file) {
  g_autofree char *real = tl_host_realpath(file->path);
  return g_path_get_dirname(real ? real : file->path);
}

static TlElfFile *find_debug(const Places *places, const TlElfFile *binary, const char *build_id,
                             bool (*suits)(const TlElfFile *file)) {
  Wanted wanted = {.build_id = build_id, .suits = suits};
  const char *link = binary ? dwelf_elf_gnu_debuglink(binary->elf, &wanted.checksum) : NULL;
  if (link) {
    g_autofree char *folder = folder_of(binary);
    consider(&wanted, g_build_filename(folder, link, NULL));
    consider(&wanted, g_build_filename(folder, ".debug", link, NULL));
    g_autofree char *first_folder = g_path_get_dirname(places->module);
    g_autofree char *linked = g_build_filename(first_folder, link, NULL);
    consider_folders(&wanted, places, linked);
  }
  if (build_id) {
    g_autofree char *beside = g_strconcat(places->module, ".debug", NULL);
    consider(&wanted, g_strdup(beside));
    consider_folders(&wanted, places, beside);
    consider_folders(&wanted, places, places->module);
  }
  if (suits == tl_elf_file_has_lines)
    consider_download(&wanted, places);
  return wanted.found;
}

static Elf_Scn *link_to_common(const TlElfFile *file) {
  return tl_elf_file_section(file, ".gnu_debugaltlink");
}

static TlElfFile *find_common(const Places *places, const TlElfFile *file) {
  /* The link is a path, a zero byte and a build-id. */
  const Elf_Data *link = elf_rawdata(link_to_common(file), NULL);
  size_t length = link ? strnlen(link->d_buf, link->d_size) + 1 : 0;
  if (!link || length >= link->d_size)
    return NULL;
  const char *name = link->d_buf;
  g_autofree char *id = tl_elf_file_format_id(name + length, (ssize_t)(link->d_size - length));
  g_autofree char *folder = folder_of(file);
  g_autofree char *path = g_canonicalize_filename(name, folder);
  Wanted wanted = {.build_id = id, .suits = is_anything};
  consider(&wanted, g_strdup(path));
  consider_folders(&wanted, places, path);
  consider_download(&wanted, places);
  return wanted.found;
}

static const TlElfFile *with_dwarf(const TlModuleFiles *files) {
  if (tl_elf_file_has_lines(files->binary))
    return files->binary;
  return tl_elf_file_has_lines(files->debug) ? files->debug : NULL;
}

TlModuleFiles *tl_module_files_find(const char *path, const char *build_id,
                                    const TlSymbolSearch *search) {
  TlModuleFiles *files = g_new0(TlModuleFiles, 1);
  if (!path)
    return files;
  g_autoptr(GPtrArray) folders = list_folders(search);
  Places places = {search, path, folders};

  g_autoptr(TlElfFile) in_place = tl_elf_file_open(path);
  if (in_place && (!build_id || g_strcmp0(in_place->build_id, build_id) == 0)) {
    files->binary = g_steal_pointer(&in_place);
    build_id = files->binary->build_id;
  } else if (build_id) {
    Wanted wanted = {.build_id = build_id, .suits = has_code};
    consider_folders(&wanted, &places, path);
    files->binary = wanted.found;
  }

  if (!tl_elf_file_has_lines(files->binary))
    files->debug = find_debug(&places, files->binary, build_id, tl_elf_file_has_lines);
  if (!files->debug && !has_names(files->binary))
    files->debug = find_debug(&places, files->binary, build_id, has_names);
  if (!has_names(files->debug) && !has_names(files->binary))
    files->mini = tl_elf_file_open_mini_debug_info(files->binary);
  files->common = find_common(&places, with_dwarf(files));
  return files;
}

void tl_module_files_free(TlModuleFiles *files) {
  g_clear_pointer(&files->binary, tl_elf_file_free);
  g_clear_pointer(&files->debug, tl_elf_file_free);
  g_clear_pointer(&files->common, tl_elf_file_free);
  g_clear_pointer(&files->mini, tl_elf_file_free);
  g_free(files);
}

void tl_module_files_close_descriptors(TlModuleFiles *files) {
  tl_elf_file_close_descriptor(files->binary);
  tl_elf_file_close_descriptor(files->debug);
  tl_elf_file_close_descriptor(files->common);
}

const TlElfFile *tl_module_files_with_lines(const TlModuleFiles *files) {
  /* Left to itself, libdw would take whatever file has the linked name, and read wrong strings. */
  const TlElfFile *file = with_dwarf(files);
  return link_to_common(file) && !files->common ? NULL : file;
}

TlSymbolStatus tl_module_files_status(const TlModuleFiles *files) {
  if (tl_module_files_with_lines(files))
    return TL_SYMBOLS_LINES;
  if (has_names(files->binary) || has_names(files->debug) || has_names(files->mini))
    return TL_SYMBOLS_NAMES;
  return files->binary ? TL_SYMBOLS_EXPORTS : TL_SYMBOLS_MISSING;
}
