/* A remap replaces the start of a path. Both sides are percent-encoded, as paths are any bytes. */
#include "core/source/remap.h"

#include "core/record/settings.h"

#include <string.h>

#define GROUP "Moved Sources"
#define MOST_REMAPS 64

/* Whether a whole name, or the whole path, begins at this offset. */
static bool begins_name(const char *path, size_t offset) {
  return offset == 0 || path[offset - 1] == '/';
}

static char *encode_remap(const char *recorded, const char *located) {
  size_t from = strlen(recorded);
  size_t to = strlen(located);
  for (size_t i = from, j = to; i > 0 && j > 0 && recorded[i - 1] == located[j - 1];) {
    i--;
    j--;
    if (begins_name(recorded, i) && begins_name(located, j)) {
      from = i;
      to = j;
    }
  }
  g_autofree char *old = g_strndup(recorded, from);
  g_autofree char *new = g_strndup(located, to);
  GString *remap = g_string_new(NULL);
  g_string_append_uri_escaped(remap, old, "/", false);
  g_string_append_c(remap, '=');
  g_string_append_uri_escaped(remap, new, "/", false);
  return g_string_free(remap, false);
}

bool tl_remap_remember(const char *recorded, const char *located, GError **error) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_auto(GStrv) known = g_key_file_get_string_list(settings->keys, GROUP, "Remaps", NULL, NULL);
  g_autofree char *newest = encode_remap(recorded, located);
  const char *remaps[MOST_REMAPS] = {newest};
  size_t count = 1;
  for (char **remap = known; remap && *remap && count < MOST_REMAPS; remap++)
    if (!g_str_equal(*remap, newest))
      remaps[count++] = *remap;
  g_key_file_set_string_list(settings->keys, GROUP, "Remaps", remaps, count);
  return tl_settings_save(settings, error);
}

static char *apply_remap(const char *remap, const char *recorded) {
  const char *sign = strchr(remap, '=');
  if (!sign)
    return NULL;
  g_autofree char *old = g_uri_unescape_segment(remap, sign, NULL);
  g_autofree char *new = g_uri_unescape_string(sign + 1, NULL);
  if (!old || !new || !g_str_has_prefix(recorded, old))
    return NULL;
  /* A file that was renamed says nothing about others whose names begin alike. */
  size_t length = strlen(old);
  if (!begins_name(recorded, length) && recorded[length])
    return NULL;
  return g_strconcat(new, recorded + length, NULL);
}

GStrv tl_remap_candidates(const char *recorded) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_auto(GStrv) known = g_key_file_get_string_list(settings->keys, GROUP, "Remaps", NULL, NULL);
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  for (char **remap = known; remap && *remap; remap++) {
    g_autofree char *path = apply_remap(*remap, recorded);
    if (path)
      g_strv_builder_add(paths, path);
  }
  g_strv_builder_add(paths, recorded);
  return g_strv_builder_end(paths);
}
