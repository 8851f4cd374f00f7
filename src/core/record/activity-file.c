/* Activities as key files.
 *
 * The lines are read here and not by GKeyFile, which cannot name a key's line, silently keeps only
 * the last of a repeated key, and takes the backslashes of shell quoting for its own.
 */
#include "config.h"

#include "core/record/activity-file.h"

#include "core/record/activity-key.h"
#include "core/record/shell-words.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define GROUP "[Activity]"
/* Opens a value that a line cannot hold as it is. C escapes follow. */
#define ESCAPED "escaped:"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
/* Well above the longest command that Linux starts. */
#define LARGEST_FILE (16 << 20)

G_GNUC_PRINTF(2, 3) static bool refuse(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *shown = tl_shell_words_show(message);
  g_set_error_literal(error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_PARSE, shown);
  return false;
}

static bool is_quoted(const char *value) {
  size_t length = strlen(value);
  return length >= 2 && strchr("'\"", value[0]) && value[length - 1] == value[0];
}

static char *read_value(const TlActivityKey *key, const char *value) {
  if (g_str_has_prefix(value, ESCAPED) && !g_str_has_suffix(value, "\\"))
    return g_strcompress(value + strlen(ESCAPED));
  if (tl_activity_key_is_list(key))
    return g_strdup(value);
  g_autofree char *bare =
      is_quoted(value) ? g_strndup(value + 1, strlen(value) - 2) : g_strdup(value);
  if (key->kind != TL_KEY_TEXT && g_str_has_prefix(bare, "~/"))
    return g_build_filename(g_get_home_dir(), bare + 1, NULL);
  return g_steal_pointer(&bare);
}

static bool read_line(TlActivity *activity, char *line, GHashTable *seen, GError **error) {
  g_strstrip(line);
  if (!*line || strchr("#;", *line) || g_ascii_strcasecmp(line, GROUP) == 0)
    return true;
  char *equals = strchr(line, '=');
  if (!equals)
    return refuse(error, _("“%.60s” is not “key=value”, a comment or %s."), line, GROUP);
  *equals = '\0';
  const TlActivityKey *key = tl_activity_key_find(g_strchomp(line));
  if (!key)
    return refuse(error, _("“%.60s” is no key. Keys are named as in “tautline record --help”."),
                  line);
  g_autofree char *value = read_value(key, g_strchug(equals + 1));
  if (!*value)
    return true;
  if (!tl_activity_key_is_list(key)) {
    if (!g_hash_table_add(seen, (void *)key))
      return refuse(error, _("“%s” is given twice. Remove one."), key->name);
    return tl_activity_key_parse(key, activity, value, error);
  }
  g_auto(GStrv) words = tl_shell_words_split(value, error);
  for (char **word = words; word && *word; word++)
    if (!tl_activity_key_parse(key, activity, *word, error))
      return false;
  return words != NULL;
}

TlActivity *tl_activity_file_parse(const char *text, size_t length, const char *base,
                                   GError **error) {
  if (memchr(text, '\0', length)) {
    refuse(error, _("This is no activity, or it is saved as UTF-16 and must be UTF-8."));
    return NULL;
  }
  g_autoptr(GString) whole = g_string_new_len(text, (gssize)length);
  if (g_str_has_prefix(whole->str, BYTE_ORDER_MARK))
    g_string_erase(whole, 0, strlen(BYTE_ORDER_MARK));
  g_auto(GStrv) lines = g_strsplit(whole->str, strchr(whole->str, '\n') ? "\n" : "\r", -1);

  g_autoptr(TlActivity) activity = tl_activity_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; lines[i]; i++)
    if (!read_line(activity, lines[i], seen, error)) {
      g_prefix_error(error, _("line %u: "), i + 1);
      return NULL;
    }
  if (!activity->program) {
    refuse(error, _("The activity names no program. Add a line such as “program=./server”."));
    return NULL;
  }
  if (!activity->folder)
    activity->folder = g_strdup(base);
  tl_activity_anchor(activity, base);
  return g_steal_pointer(&activity);
}

static char *folder_of(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  char *real = realpath(folder, NULL);
  return real ? real : g_canonicalize_filename(folder, NULL);
}

TlActivity *tl_activity_file_load(const char *path, GError **error) {
  g_autofree char *text = NULL;
  g_autofree char *base = folder_of(path);
  size_t length = 0;
  TlActivity *activity = NULL;
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    refuse(error, "%s", g_strerror(errno));
  else if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
    refuse(error, _("This is no activity file."));
  else if (g_file_get_contents(path, &text, &length, error))
    activity = tl_activity_file_parse(text, length, base, error);
  if (!activity) {
    g_autofree char *shown = tl_shell_words_show(path);
    g_prefix_error(error, "%s: ", shown);
  }
  return activity;
}

/* What is in base or up to two folders above it is taken to move with it. The root never moves. */
static void make_relative(char **path, const char *base, bool is_file) {
  static const char *const ways[] = {".", "..", "../.."};
  g_autofree char *tidy = *path ? g_canonicalize_filename(*path, base) : NULL;
  if (!tidy || !g_str_equal(tidy, *path))
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    g_autofree char *ancestor = g_canonicalize_filename(ways[i], base);
    if (g_str_equal(ancestor, "/") || !g_str_has_prefix(*path, ancestor))
      continue;
    const char *rest = *path + strlen(ancestor);
    /* For a program or module, a word with no slash would be a name. */
    if (*rest ? *rest == '/' : is_file) {
      g_autofree char *relative = g_strconcat(ways[i], rest, NULL);
      tl_activity_set_text(path, relative);
      return;
    }
  }
}

static char *write_value(const TlActivityKey *key, const char *value) {
  g_autofree char *shown = tl_shell_words_show(value);
  bool misread = g_str_has_prefix(value, ESCAPED) ||
                 (!tl_activity_key_is_list(key) &&
                  (is_quoted(value) || value[0] == ' ' || g_str_has_suffix(value, " ")));
  if (!misread && g_str_equal(shown, value))
    return g_steal_pointer(&shown);
  g_autofree char *escaped = g_strescape(value, "\"");
  GString *text = g_string_new(ESCAPED);
  g_string_append(text, escaped);
  g_string_replace(text, "\\\\", "\\134", 0);
  if (g_str_has_suffix(value, " "))
    g_string_append(g_string_truncate(text, text->len - 1), "\\040");
  return g_string_free(text, false);
}

static int compare_choices(const void *first, const void *second) {
  return strcmp(((const TlModuleChoice *)first)->module, ((const TlModuleChoice *)second)->module);
}

char *tl_activity_file_print(const TlActivity *activity, const char *base) {
  g_autoptr(TlActivity) copy = tl_activity_copy(activity);
  g_autofree char *folder = tl_activity_path(activity, ".");
  tl_activity_set_text(&copy->folder, folder);
  tl_activity_anchor(copy, folder);
  for (unsigned i = 0; i < copy->modules->len; i++)
    make_relative(&g_array_index(copy->modules, TlModuleChoice, i).module, base, false);
  g_array_sort(copy->modules, compare_choices);

  GString *text = g_string_new(GROUP "\n");
  for (const TlActivityKey *key = tl_activity_keys; key->name; key++) {
    g_auto(GStrv) values = tl_activity_key_print(key, copy);
    if (!values[0])
      continue;
    if (key->kind == TL_KEY_PATH || key->kind == TL_KEY_PROGRAM)
      make_relative(&values[0], base, key->kind == TL_KEY_PATH);
    g_autofree char *value = tl_activity_key_is_list(key)
                                 ? tl_shell_words_join((const char *const *)values)
                                 : g_strdup(values[0]);
    g_autofree char *written = write_value(key, value);
    g_string_append_printf(text, "%s=%s\n", key->name, written);
  }
  return g_string_free(text, false);
}

bool tl_activity_file_save(const TlActivity *activity, const char *path, GError **error) {
  g_autofree char *base = folder_of(path);
  g_autofree char *text = tl_activity_file_print(activity, base);
  return g_file_set_contents(path, text, -1, error);
}
