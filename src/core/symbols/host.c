#include "core/symbols/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOUNT "/run/host"
#define MOST_LINKS 16

bool tl_host_is_apart(void) {
  static gsize known;
  if (g_once_init_enter(&known))
    g_once_init_leave(&known, 1 + (access(TL_SANDBOX_INFO, F_OK) == 0));
  return known == 2;
}

static char *move(const char *path) {
  static const char *const tops[] = {"/usr/", "/etc/",   "/bin/",  "/sbin/",
                                     "/lib/", "/lib32/", "/lib64/"};
  for (size_t i = 0; i < G_N_ELEMENTS(tops); i++)
    if (g_str_has_prefix(path, tops[i]))
      return g_strconcat(MOUNT, path, NULL);
  return g_strdup(path);
}

char *tl_host_path(const char *path) {
  if (!tl_host_is_apart())
    return g_strdup(path);
  char *moved = move(path);
  /* A link to a whole path would lead back into the sandbox. */
  for (int links = 0; links < MOST_LINKS; links++) {
    g_autofree char *target = g_file_read_link(moved, NULL);
    if (!target || !g_path_is_absolute(target))
      break;
    g_free(moved);
    moved = move(target);
  }
  return moved;
}

int tl_host_stat(const char *path, struct stat *status) {
  g_autofree char *reached = tl_host_path(path);
  return stat(reached, status);
}

int tl_host_access(const char *path, int mode) {
  g_autofree char *reached = tl_host_path(path);
  return access(reached, mode);
}

bool tl_host_test(const char *path, GFileTest test) {
  g_autofree char *reached = tl_host_path(path);
  return g_file_test(reached, test);
}

char *tl_host_realpath(const char *path) {
  g_autofree char *reached = tl_host_path(path), *real = realpath(reached, NULL);
  bool moved = real && tl_host_is_apart() && g_str_has_prefix(real, MOUNT "/");
  return g_strdup(moved ? real + strlen(MOUNT) : real);
}
