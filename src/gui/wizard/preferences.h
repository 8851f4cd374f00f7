/* The Preferences window: the defaults that new recordings start from, which the command honours
 * too. Each change is saved at once. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_PREFERENCES (tl_preferences_get_type())
G_DECLARE_FINAL_TYPE(TlPreferences, tl_preferences, TL, PREFERENCES, AdwPreferencesWindow)

/* The caller presents it. */
GtkWindow *tl_preferences_new(GtkWindow *parent);
