/* The saved activities with their results. It duplicates, renames and trashes them by itself, and
 * leaves the rest to actions that its owner gives it, in the group "launchpad":
 *
 *   new   run(path)   edit(path)   open-result(path)   show-output
 *
 * Paths are byte strings. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_SIDEBAR (tl_sidebar_get_type())
G_DECLARE_FINAL_TYPE(TlSidebar, tl_sidebar, TL, SIDEBAR, AdwBin)

/* Reads the list again, as it also does whenever it is shown. */
void tl_sidebar_refresh(TlSidebar *self);
