/* Finds Tautline's parts from the running executable, so that nothing depends on where it is. */
#include "config.h"

#include "core/record/installation.h"

#include "core/symbols/host.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <locale.h>

static const struct {
  const char *name;
  const char *built; /* its folder within the build folder */
  const char *installed;
} parts[] = {
    [TL_PART_COMMAND] = {"tautline", "src/cli", TL_BINDIR},
    [TL_PART_WINDOW] = {"tautline-window", "src/gui", TL_PRIVATE_LIBDIR},
    [TL_PART_COLLECTOR] = {"libtautline-collector.so", "src/collector", TL_PRIVATE_LIBDIR},
    [TL_PART_EXAMPLE] = {"ledger", "examples", TL_PRIVATE_LIBDIR},
    [TL_PART_TRANSLATIONS] = {"", "po", TL_LOCALEDIR},
    [TL_PART_SCHEMAS] = {"gschemas.compiled", "data", TL_DATADIR "/glib-2.0/schemas"},
    [TL_PART_MANUAL] = {"index.html", "docs", TL_DATADIR "/doc/tautline"},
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

GStrvBuilder *tl_installation_command(int descriptor, GError **error) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autofree char *command = NULL;
  if (tl_host_is_apart()) {
    g_autoptr(GKeyFile) info = g_key_file_new();
    g_autofree char *app = g_key_file_load_from_file(info, TL_SANDBOX_INFO, G_KEY_FILE_NONE, error)
                               ? g_key_file_get_string(info, "Instance", "app-path", error)
                               : NULL;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *folder = g_strconcat("--directory=", here, NULL);
    g_autofree char *forward = g_strdup_printf("--forward-fd=%d", descriptor);
    /* With no --watch-bus, so that a recording outlives a window that is killed. */
    g_strv_builder_add_many(words, "flatpak-spawn", "--host", folder, descriptor ? forward : NULL,
                            NULL);
    command = app ? g_build_filename(app, "host", "tautline", NULL) : NULL;
  } else {
    command = tl_installation_find(TL_PART_COMMAND, error);
  }
  if (command)
    g_strv_builder_add(words, command);
  return command ? g_steal_pointer(&words) : NULL;
}

char *tl_installation_example(GError **error) {
  g_autofree char *example = tl_installation_find(TL_PART_EXAMPLE, error);
  if (!example || !tl_host_is_apart())
    return g_steal_pointer(&example);
  g_autofree char *from = g_path_get_dirname(example);
  g_autofree char *to = g_build_filename(g_get_user_cache_dir(), "tautline", NULL);
  g_autofree char *sources = g_build_filename(to, "examples", NULL);
  g_mkdir_with_parents(sources, 0700);
  static const char *const names[] = {"ledger", "examples/ledger.c"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GFile) source = g_file_new_build_filename(from, names[i], NULL);
    g_autoptr(GFile) copy = g_file_new_build_filename(to, names[i], NULL);
    if (!g_file_copy(source, copy, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
      return NULL;
  }
  return g_build_filename(to, names[0], NULL);
}

void tl_installation_use_locale(void) {
  setlocale(LC_ALL, "");
  textdomain(GETTEXT_PACKAGE);
  g_autofree char *folder = tl_installation_find(TL_PART_TRANSLATIONS, NULL);
  bindtextdomain(GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
