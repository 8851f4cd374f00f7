/* The user's preferences. A key file needs no schema, so the command reads it on any server. */
#include "core/record/settings.h"

#define LEVELS "Levels"

static char *settings_path(void) {
  return g_build_filename(g_get_user_config_dir(), "tautline", "settings.ini", NULL);
}

static TlLevel read_level(GKeyFile *keys, const char *key) {
  g_autofree char *keyword = g_key_file_get_string(keys, LEVELS, key, NULL);
  unsigned level = 0;
  return keyword && tl_term_parse(TL_TERMS_LEVEL, g_strstrip(keyword), &level) ? level
                                                                               : TL_LEVEL_API;
}

TlSettings *tl_settings_load(void) {
  g_autofree char *path = settings_path();
  TlSettings *settings = g_new0(TlSettings, 1);
  settings->keys = g_key_file_new();
  g_key_file_load_from_file(settings->keys, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
  settings->user_level = read_level(settings->keys, "user");
  settings->system_level = read_level(settings->keys, "system");
  return settings;
}

bool tl_settings_save(TlSettings *settings, GError **error) {
  g_key_file_set_string(settings->keys, LEVELS, "user",
                        tl_term_keyword(TL_TERMS_LEVEL, settings->user_level));
  g_key_file_set_string(settings->keys, LEVELS, "system",
                        tl_term_keyword(TL_TERMS_LEVEL, settings->system_level));
  g_autofree char *path = settings_path();
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  return g_key_file_save_to_file(settings->keys, path, error);
}

void tl_settings_free(TlSettings *settings) {
  g_key_file_unref(settings->keys);
  g_free(settings);
}
