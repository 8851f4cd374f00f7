/* Activities as the options of `tautline record`, in both directions. */
#include "core/record/activity-options.h"

#include "core/record/activity-key.h"
#include "core/record/shell-words.h"

typedef struct {
  gboolean flag;
  char **values;
} Given;

struct TlActivityOptions {
  GArray *entries;
  Given *given; /* for each key */
};

TlActivityOptions *tl_activity_options_new(const GOptionEntry *others) {
  size_t n_keys = 0;
  while (tl_activity_keys[n_keys].name)
    n_keys++;
  TlActivityOptions *options = g_new(TlActivityOptions, 1);
  options->entries = g_array_new(true, true, sizeof(GOptionEntry));
  options->given = g_new0(Given, n_keys);
  for (; others->long_name; others++)
    g_array_append_vals(options->entries, others, 1);
  for (size_t i = 0; i < n_keys; i++) {
    const TlActivityKey *key = &tl_activity_keys[i];
    bool flag = key->kind == TL_KEY_FLAG;
    GOptionEntry entry = {
        .long_name = key->name,
        /* As file names, values stay the bytes that were given. */
        .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = flag ? (void *)&options->given[i].flag : (void *)&options->given[i].values,
        .description = key->help,
        .arg_description = key->placeholder,
    };
    if (key->help)
      g_array_append_val(options->entries, entry);
  }
  return options;
}

void tl_activity_options_free(TlActivityOptions *options) {
  for (size_t i = 0; tl_activity_keys[i].name; i++)
    g_strfreev(options->given[i].values);
  g_free(options->given);
  g_array_unref(options->entries);
  g_free(options);
}

const GOptionEntry *tl_activity_options_entries(const TlActivityOptions *options) {
  return &g_array_index(options->entries, GOptionEntry, 0);
}

bool tl_activity_options_apply(const TlActivityOptions *options, TlActivity *activity,
                               GError **error) {
  for (size_t i = 0; tl_activity_keys[i].name; i++) {
    const TlActivityKey *key = &tl_activity_keys[i];
    if (options->given[i].flag)
      tl_activity_key_parse(key, activity, "true", NULL);
    for (char **value = options->given[i].values; value && *value; value++)
      if (!tl_activity_key_parse(key, activity, *value, error)) {
        g_prefix_error(error, "--%s: ", key->name);
        return false;
      }
  }
  return true;
}

char *tl_activity_options_command_line(const TlActivity *activity) {
  /* The command takes relative paths from where it is typed, not from --cwd. */
  g_autoptr(TlActivity) anchored = tl_activity_copy(activity);
  if (activity->folder) {
    g_autofree char *folder = tl_activity_path(activity, ".");
    tl_activity_set_text(&anchored->folder, folder);
    tl_activity_anchor(anchored, folder);
  }
  tl_activity_set_text(&anchored->name, NULL);

  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "tautline", "record", NULL);
  for (const TlActivityKey *key = tl_activity_keys; key->name; key++) {
    g_auto(GStrv) values = tl_activity_key_print(key, anchored);
    g_autofree char *option = g_strconcat("--", key->name, NULL);
    for (char **value = values; key->help && *value; value++)
      g_strv_builder_add_many(builder, option, key->kind == TL_KEY_FLAG ? NULL : *value, NULL);
  }
  g_strv_builder_add_many(builder, "--", anchored->program, NULL);
  g_strv_builder_addv(builder, (const char **)anchored->arguments);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  return tl_shell_words_join((const char *const *)words);
}
