/* Names for new results, chosen so that no earlier file is ever replaced. */
#include "core/record/result-name.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

#define ENDING ".tautline"
/* In characters, so that even four-byte ones leave room for a number and the ending. */
#define LONGEST_TITLE 48

static bool is_unused(const char *path) {
  struct stat status;
  return lstat(path, &status) != 0;
}

char *tl_result_name_unused_with(const char *folder, const char *title, const char *ending) {
  g_autofree char *valid = g_utf8_make_valid(title + strspn(title, ".-"), -1);
  g_autofree char *stem = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_TITLE));
  g_strdelimit(stem, "/\\", '_');
  for (unsigned number = 1;; number++) {
    g_autofree char *count = number > 1 ? g_strdup_printf("-%u", number) : g_strdup("");
    g_autofree char *name = g_strconcat(*stem ? stem : "run", count, ending, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (is_unused(path))
      return g_steal_pointer(&path);
  }
}

char *tl_result_name_unused(const char *folder, const char *title) {
  return tl_result_name_unused_with(folder, title, ENDING);
}

char *tl_result_name_near(const char *path) {
  if (is_unused(path))
    return g_strdup(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *title = g_path_get_basename(path);
  g_auto(GStrv) stem = g_regex_split_simple("(?:-[0-9]{1,3})?\\" ENDING "$", title, G_REGEX_RAW, 0);
  return tl_result_name_unused(folder, stem[0] ? stem[0] : "");
}
