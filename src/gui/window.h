/* A window shows the welcome page, a program that is running, or one result. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_WINDOW (tl_window_get_type())
G_DECLARE_FINAL_TYPE(TlWindow, tl_window, TL, WINDOW, AdwApplicationWindow)

/* The application's first window also offers to recover lost runs. */
TlWindow *tl_window_new(GtkApplication *application);
/* Opens a result, in a new window if this one is in use. An activity file joins the sidebar, and a
 * program goes into the wizard. Nothing is run. */
void tl_window_open(TlWindow *self, const char *path);
