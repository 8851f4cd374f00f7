/* What the sidebar does to an activity's file: the actions "activity.duplicate", "activity.rename",
 * "activity.export" and "activity.trash". Each takes the file's path as a byte string. */
#pragma once

#include <gtk/gtk.h>

void tl_activity_actions_install(GtkWidgetClass *sidebar_class);
