/* The one thing a window needs in order to launch programs. It owns the wizard, the page shown
 * while a program runs and the sidebar of saved activities, and passes activities between them.
 *
 * Signals:
 *   "notify::running"            a run began or ended: show the running page exactly while it is
 * TRUE "open-result" (char *path)   a run has finished, or a result was picked in the sidebar
 *
 * It answers the window's "close-request" while a program runs: it asks, ends the program, saves
 * the run and then closes the window. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_LAUNCHPAD (tl_launchpad_get_type())
G_DECLARE_FINAL_TYPE(TlLaunchpad, tl_launchpad, TL, LAUNCHPAD, GObject)

/* The window owns the launchpad, and drops it when disposed. */
TlLaunchpad *tl_launchpad_new(GtkWindow *window);

/* Widgets for the window to place, once each. Neither has a header bar. The sidebar is about 260
 * pixels wide and scrolls by itself. */
GtkWidget *tl_launchpad_get_running_page(TlLaunchpad *self);
GtkWidget *tl_launchpad_get_sidebar(TlLaunchpad *self);

gboolean tl_launchpad_is_running(TlLaunchpad *self);

/* Opens the New Activity wizard, with the program filled in unless that is NULL. */
void tl_launchpad_new_activity(TlLaunchpad *self, const char *program);

/* Takes a file that was opened or dropped. An activity file joins the sidebar and a program goes
 * into the wizard; nothing is run. Returns FALSE, having done nothing, for any other file. */
gboolean tl_launchpad_open_file(TlLaunchpad *self, const char *path);
