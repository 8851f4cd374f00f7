/* The first page: ways to start, and the results that were opened last. It fires the window's
 * actions. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_WELCOME_PAGE (tl_welcome_page_get_type())
G_DECLARE_FINAL_TYPE(TlWelcomePage, tl_welcome_page, TL, WELCOME_PAGE, AdwBin)

/* Adds a result to the desktop's recent files, and so to every welcome page. */
void tl_welcome_page_note_recent(const char *path);
