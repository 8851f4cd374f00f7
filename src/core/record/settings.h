/* The user's preferences, in a key file that the command and the window share. */
#pragma once

#include "core/model/terms.h"

typedef struct {
  TlLevel user_level;   /* for modules of interest */
  TlLevel system_level; /* for all other modules */
  GKeyFile *keys;       /* the whole file: the window keeps groups of its own here */
} TlSettings;

/* Never fails: what is missing or unreadable has its default. Load, change and save at once, so
 * that no other change is overwritten. */
TlSettings *tl_settings_load(void);
bool tl_settings_save(TlSettings *settings, GError **error);
void tl_settings_free(TlSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSettings, tl_settings_free)
