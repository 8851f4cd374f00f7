/* Folders that only the user can enter and that outlive a run, with or without a usable home. */
#include "config.h"

#include "core/record/private-folder.h"

#include "core/record/activity-check.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

bool tl_private_folder_is_private(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/* A service's home may not exist, and under sudo it may be somebody else's. */
static bool has_state_folder(void) {
  struct stat status;
  return g_getenv("XDG_STATE_HOME") ||
         (stat(g_get_home_dir(), &status) == 0 && status.st_uid == geteuid());
}

char **tl_private_folder_places(const char *name) {
  g_autoptr(GStrvBuilder) places = g_strv_builder_new();
  g_autofree char *in_state = g_build_filename(g_get_user_state_dir(), "tautline", name, NULL);
  if (has_state_folder() && g_path_is_absolute(in_state))
    g_strv_builder_add(places, in_state);
  const char *shared[] = {g_get_tmp_dir(), "/tmp", "/var/tmp"};
  for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
    g_autofree char *place = g_strdup_printf("%s/tautline-%s-%u", shared[i], name, geteuid());
    if (g_path_is_absolute(place) && (i == 0 || !g_str_equal(shared[i], shared[0])))
      g_strv_builder_add(places, place);
  }
  return g_strv_builder_end(places);
}

char *tl_private_folder_make(const char *name, const char *forbidden, GError **error) {
  g_auto(GStrv) places = tl_private_folder_places(name);
  for (char **place = places; *place; place++)
    if (!strpbrk(*place, forbidden) && g_mkdir_with_parents(*place, S_IRWXU) == 0 &&
        tl_private_folder_is_private(*place) && access(*place, W_OK) == 0)
      return g_strdup(*place);
  tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                 _("There is nowhere to keep scratch files. Set TMPDIR to a folder that you can "
                   "write."));
  return NULL;
}
