/* Finds Tautline's parts from the running executable, so that nothing depends on where it is. */
#include "config.h"

#include "core/record/installation.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static const struct {
  const char *name;
  const char *built; /* its folder within the build folder */
  const char *installed;
} parts[] = {
    [TL_PART_COMMAND] = {"tautline", "src/cli", TL_BINDIR},
    [TL_PART_WINDOW] = {"tautline-window", "src/gui", TL_PRIVATE_LIBDIR},
    [TL_PART_COLLECTOR] = {"libtautline-collector.so", "src/collector", TL_PRIVATE_LIBDIR},
    [TL_PART_EXAMPLE] = {"ledger", "examples", TL_PRIVATE_LIBDIR},
};

/* The top of the build folder that holds folder, or NULL. Tests are built one below the top. */
static char *find_build_folder(const char *folder) {
  g_autofree char *top = g_strdup(folder);
  for (int depth = 0; depth < 3; depth++) {
    g_autofree char *below = top;
    top = g_path_get_dirname(below);
    g_autofree char *collector =
        g_build_filename(top, parts[TL_PART_COLLECTOR].built, parts[TL_PART_COLLECTOR].name, NULL);
    if (g_file_test(collector, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&top);
  }
  return NULL;
}

/* Where wanted is now, given that the folder configured as configured is now at actual. */
static char *relocate(const char *wanted, const char *configured, const char *actual) {
  g_auto(GStrv) to = g_strsplit(wanted, "/", -1);
  g_auto(GStrv) from = g_strsplit(configured, "/", -1);
  size_t shared = 0;
  while (to[shared] && g_strcmp0(to[shared], from[shared]) == 0)
    shared++;
  g_autoptr(GString) path = g_string_new(actual);
  for (size_t i = shared; from[i]; i++)
    g_string_append(path, "/..");
  for (size_t i = shared; to[i]; i++)
    g_string_append_printf(path, "/%s", to[i]);
  return g_canonicalize_filename(path->str, NULL);
}

char *tl_installation_find(TlPart part, GError **error) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", error);
  if (!self)
    return NULL;
  g_autofree char *here = g_path_get_dirname(self);
  g_autofree char *neighbour = g_build_filename(here, parts[TL_PART_COLLECTOR].name, NULL);
  const char *configured =
      g_file_test(neighbour, G_FILE_TEST_EXISTS) ? TL_PRIVATE_LIBDIR : TL_BINDIR;
  g_autofree char *folder = relocate(parts[part].installed, configured, here);
  g_autofree char *path = g_build_filename(folder, parts[part].name, NULL);
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&path);

  g_autofree char *build = find_build_folder(here);
  if (build) {
    g_free(path);
    path = g_build_filename(build, parts[part].built, parts[part].name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  g_autofree char *shown = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
              _("“%s” is missing. Build or install Tautline again."), shown);
  return NULL;
}
