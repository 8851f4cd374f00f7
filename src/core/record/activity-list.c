/* The saved activities that the user has made or opened, with their results.
 *
 * Each has a folder in the user's data, named by a checksum of its path. That holds a link to its
 * file, the checksum of what the user agreed to run, and its results. So there is no index for two
 * windows to overwrite, and nothing beside the user's code but the activity itself.
 */
#include "config.h"

#include "core/record/activity-list.h"

#include "core/record/activity-check.h"
#include "core/record/activity-file.h"
#include "core/record/result-name.h"
#include "core/record/shell-words.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define LINK "activity"
#define TRUST "trusted"

static char *data_folder(const char *name) {
  return g_build_filename(g_get_user_data_dir(), "tautline", name, NULL);
}

static char *entry_file(const char *path, const char *name) {
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, absolute, -1);
  g_autofree char *results = data_folder("results");
  checksum[16] = '\0';
  return g_build_filename(results, checksum, name, NULL);
}

static bool cannot_write(const char *path, GError **error) {
  return tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot write “%s”: %s."), path,
                        g_strerror(errno));
}

bool tl_activity_list_add(const char *path, GError **error) {
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = entry_file(path, NULL);
  g_autofree char *link = entry_file(path, LINK);
  return (g_mkdir_with_parents(folder, 0700) == 0 &&
          (symlink(absolute, link) == 0 || errno == EEXIST)) ||
         cannot_write(folder, error);
}

static int64_t changed_at(const char *path) {
  GStatBuf status = {0};
  g_stat(path, &status);
  return status.st_mtim.tv_sec * TL_SECOND + status.st_mtim.tv_nsec;
}

static int newest_first(const void *one, const void *other) {
  int64_t a = changed_at(*(char *const *)one);
  int64_t b = changed_at(*(char *const *)other);
  return a == b ? strcmp(*(char *const *)other, *(char *const *)one) : (a < b) - (a > b);
}

static char **list_results(const char *folder) {
  GPtrArray *results = g_ptr_array_new();
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (g_str_has_suffix(name, ".tautline"))
      g_ptr_array_add(results, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(results, newest_first);
  g_ptr_array_add(results, NULL);
  return (char **)g_ptr_array_free(results, false);
}

/* A file with a mistake in it stays listed, so that the user finds out when opening it. */
static char *read_title(const char *path) {
  g_autoptr(TlActivity) activity = tl_activity_file_load(path, NULL);
  g_autofree char *name = g_path_get_basename(path);
  return activity ? tl_activity_title(activity) : tl_shell_words_show(name);
}

static void free_listed(void *data) {
  TlListedActivity *listed = data;
  g_free(listed->path);
  g_free(listed->title);
  g_strfreev(listed->results);
  g_free(listed);
}

static int by_title(const void *one, const void *other) {
  const TlListedActivity *a = *(TlListedActivity *const *)one;
  const TlListedActivity *b = *(TlListedActivity *const *)other;
  int order = g_utf8_collate(a->title, b->title);
  return order ? order : strcmp(a->path, b->path);
}

GPtrArray *tl_activity_list_read(void) {
  GPtrArray *list = g_ptr_array_new_with_free_func(free_listed);
  g_autofree char *results = data_folder("results");
  g_autoptr(GDir) dir = g_dir_open(results, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *folder = g_build_filename(results, name, NULL);
    g_autofree char *link = g_build_filename(folder, LINK, NULL);
    char *path = g_file_test(link, G_FILE_TEST_IS_REGULAR) ? g_file_read_link(link, NULL) : NULL;
    if (!path)
      continue;
    TlListedActivity listed = {path, read_title(path), list_results(folder)};
    g_ptr_array_add(list, g_memdup2(&listed, sizeof listed));
  }
  g_ptr_array_sort(list, by_title);
  return list;
}

static char *checksum_of(const TlActivity *activity) {
  g_autoptr(TlActivity) nameless = tl_activity_copy(activity);
  tl_activity_set_text(&nameless->name, NULL);
  /* The order of module choices changes on the way through a file, and they run nothing. */
  g_array_set_size(nameless->modules, 0);
  g_autofree char *text = tl_activity_file_print(nameless, "/");
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

bool tl_activity_list_is_trusted(const char *path, const TlActivity *activity) {
  g_autofree char *file = entry_file(path, TRUST);
  g_autofree char *checksum = checksum_of(activity);
  g_autofree char *trusted = NULL;
  return g_file_get_contents(file, &trusted, NULL, NULL) && g_str_equal(trusted, checksum);
}

bool tl_activity_list_trust(const char *path, const TlActivity *activity, GError **error) {
  g_autofree char *file = entry_file(path, TRUST);
  g_autofree char *checksum = checksum_of(activity);
  return tl_activity_list_add(path, error) && g_file_set_contents(file, checksum, -1, error);
}

/* Passes over the names of trashed activities, whose results are still kept under them. */
static char *new_file(const char *folder, const TlActivity *activity) {
  g_autofree char *title = tl_activity_title(activity);
  char *path = tl_result_name_unused_with(folder, title, TL_ACTIVITY_SUFFIX);
  g_autofree char *entry = entry_file(path, NULL);
  if (!g_file_test(entry, G_FILE_TEST_EXISTS))
    return path;
  g_free(path);
  g_autofree char *ending = g_strdup_printf("-%08x" TL_ACTIVITY_SUFFIX, g_random_int());
  return tl_result_name_unused_with(folder, title, ending);
}

static bool save(const TlActivity *activity, const char *path, bool trusted, GError **error) {
  if (!tl_activity_file_save(activity, path, error))
    return false;
  return trusted ? tl_activity_list_trust(path, activity, error)
                 : tl_activity_list_add(path, error);
}

char *tl_activity_list_save(const TlActivity *activity, const char *path, GError **error) {
  g_autofree char *folder = data_folder("activities");
  if (!path && g_mkdir_with_parents(folder, 0700) != 0) {
    cannot_write(folder, error);
    return NULL;
  }
  g_autofree char *file = path ? g_canonicalize_filename(path, NULL) : new_file(folder, activity);
  return save(activity, file, true, error) ? g_steal_pointer(&file) : NULL;
}

char *tl_activity_list_duplicate(const char *path, GError **error) {
  g_autoptr(TlActivity) activity = tl_activity_file_load(path, error);
  if (!activity)
    return NULL;
  g_autofree char *title = tl_activity_title(activity);
  g_autofree char *name = g_strdup_printf(_("%s (copy)"), title);
  tl_activity_set_text(&activity->name, name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *copy = new_file(folder, activity);
  bool trusted = tl_activity_list_is_trusted(path, activity);
  return save(activity, copy, trusted, error) ? g_steal_pointer(&copy) : NULL;
}

bool tl_activity_list_rename(const char *path, const char *name, GError **error) {
  g_autoptr(TlActivity) activity = tl_activity_file_load(path, error);
  if (!activity)
    return false;
  tl_activity_set_text(&activity->name, name);
  return tl_activity_file_save(activity, path, error);
}

bool tl_activity_list_trash(const char *path, GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_trash(file, NULL, error);
}

char *tl_activity_list_new_result(const char *path, GError **error) {
  if (!tl_activity_list_add(path, error))
    return NULL;
  g_autofree char *folder = entry_file(path, NULL);
  g_autofree char *title = read_title(path);
  return tl_result_name_unused(folder, title);
}
