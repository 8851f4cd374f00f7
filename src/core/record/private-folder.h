/* Folders that only the user can enter and that outlive a run, with or without a usable home. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where a folder of this name may be, the best first. */
char **tl_private_folder_places(const char *name);
/* Makes the first of those that can be written, and whose path has none of the characters given. */
char *tl_private_folder_make(const char *name, const char *forbidden, GError **error);
/* Whether path is a folder of the user's, and no link, that nobody else can enter. */
bool tl_private_folder_is_private(const char *path);
