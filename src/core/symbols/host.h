/* Within a Flatpak sandbox, the host's programs and libraries are not at their own paths. These
 * take and give paths as the host has them, and elsewhere do just what libc's and GLib's do. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

#define TL_SANDBOX_INFO "/.flatpak-info"

bool tl_host_is_apart(void);
/* The path by which this process reaches the file. */
char *tl_host_path(const char *path);

int tl_host_stat(const char *path, struct stat *status);
int tl_host_access(const char *path, int mode);
bool tl_host_test(const char *path, GFileTest test);
/* NULL if there is no such file. */
char *tl_host_realpath(const char *path);
