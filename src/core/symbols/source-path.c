/* One source file must get one path, however each unit spells it. */
#include "core/symbols/source-path.h"

#include "core/symbols/host.h"

#include <glib.h>

static char *normalise(const char *path) {
  /* After a symbolic link, only the file system knows where ".." leads. */
  char *real = strstr(path, "/../") ? tl_host_realpath(path) : NULL;
  return real ? real : g_canonicalize_filename(path, "/");
}

static char *find_above(const char *module, const char *relative) {
  g_autofree char *folder = g_canonicalize_filename(module, NULL);
  for (char *slash; (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    g_autofree char *candidate = g_strconcat(folder, "/", relative, NULL);
    if (tl_host_test(candidate, G_FILE_TEST_IS_REGULAR))
      return normalise(candidate);
  }
  return NULL;
}

char *tl_source_path_resolve(const char *name, const char *folder, const char *module) {
  /* libdw has already put the folder before the names that are directly in it. */
  gboolean joined = g_path_is_absolute(name) || !folder ||
                    (g_str_has_prefix(name, folder) && name[strlen(folder)] == '/');
  g_autofree char *path = joined ? g_strdup(name) : g_build_filename(folder, name, NULL);
  if (g_path_is_absolute(path))
    return normalise(path);
  /* A name that was absolute before the map made it "./name" is not relative to the folder. */
  const char *rejoined = strstr(name, "/./");
  name = rejoined ? rejoined + 1 : name;
  gboolean mapped = g_str_has_prefix(name, "./");
  char *found = find_above(module, path);
  if (!found && mapped)
    found = find_above(module, name);
  if (found)
    return found;
  g_autofree char *rooted = g_canonicalize_filename(mapped ? name : path, "/");
  return g_strdup(rooted + 1);
}
