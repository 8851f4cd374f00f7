/* Where source trees have moved to since they were compiled. Kept in the user's settings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Learns from one file, which was at recorded and is now at located, where its whole tree is. */
bool tl_remap_remember(const char *recorded, const char *located, GError **error);
/* Every path at which a file may be now: the newest remap's first, and recorded itself last. */
GStrv tl_remap_candidates(const char *recorded);
