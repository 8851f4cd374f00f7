/* How long the run spent at each concurrency level. */
#pragma once

#include "core/analysis/profile/profile.h"

#include <gtk/gtk.h>

/* For a profile by concurrency. A column activates "summary.level" with its row's index. */
GtkWidget *tl_histogram_new(const TlProfile *levels);
