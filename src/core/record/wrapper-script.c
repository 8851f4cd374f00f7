/* The POSIX sh script through which an activity with redirections is launched. */
#include "config.h"

#include "core/record/wrapper-script.h"

#include "core/record/activity-check.h"
#include "core/record/shell-words.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Bytes that are not UTF-8, and carriage returns, would not survive an editor: printf makes them.
 */
static void append_word(GString *script, const char *word) {
  g_string_append_c(script, ' ');
  const char *rest = word;
  do {
    const char *end = NULL;
    g_utf8_validate(rest, (gssize)strcspn(rest, "\r"), &end);
    g_autofree char *plain = g_strndup(rest, (size_t)(end - rest));
    g_autofree char *quoted = tl_shell_words_quote(plain);
    g_string_append(script, quoted);
    if (*end)
      g_string_append_printf(script, "\"$(printf '\\%03o')\"", (unsigned char)*end++);
    rest = end;
  } while (*rest);
}

static void append_redirection(GString *script, const TlActivity *activity, const char *sign,
                               const char *file) {
  if (!file)
    return;
  g_autofree char *path = tl_activity_path(activity, file);
  g_string_append_printf(script, " %s", sign);
  append_word(script, path);
}

/* Up to the arguments. */
static GString *begin(const TlActivity *activity, const char *verb) {
  GString *script = g_string_new("#!/bin/sh\n");
  if (tl_activity_redirects(activity))
    g_string_append(script, "exec");
  append_redirection(script, activity, "<", activity->input);
  append_redirection(script, activity, activity->append_output ? ">>" : ">", activity->output);
  /* Opened twice, one file would have each stream overwrite the other. */
  if (activity->errors_to_output ||
      tl_activity_check_same_file(activity, activity->errors, activity->output))
    g_string_append(script, " 2>&1");
  else
    append_redirection(script, activity, activity->append_errors ? "2>>" : "2>", activity->errors);
  if (tl_activity_redirects(activity))
    g_string_append_c(script, '\n');
  g_string_append(script, verb);

  g_auto(GStrv) words = tl_activity_words(activity);
  size_t n_own = g_strv_length(words) - g_strv_length(activity->arguments);
  g_autofree char *found = tl_activity_find(activity, words[0]);
  /* A path works from any folder, and exec takes no path for an option. */
  bool by_path = found && (strchr(words[0], '/') || words[0][0] == '-');
  for (size_t i = 0; i < n_own; i++)
    append_word(script, i == 0 && by_path ? found : words[i]);
  return script;
}

char *tl_wrapper_script_for_activity(const TlActivity *activity) {
  return g_string_free(g_string_append(begin(activity, "exec"), " \"$@\"\n"), false);
}

char *tl_wrapper_script_for_typed(const TlActivity *activity, const char *typed_arguments) {
  /* More commands may follow, which exec would never reach. */
  GString *script = begin(activity, "command");
  g_string_append_printf(script, " %s\n", typed_arguments);
  return g_string_free(script, false);
}

bool tl_wrapper_script_save(const char *script, const char *path, GError **error) {
  GStatBuf status;
  if (!g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0777, error))
    return false;
  if (g_stat(path, &status) == 0 && chmod(path, status.st_mode | S_IXUSR) == 0)
    return true;
  return tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot make “%s” runnable: %s."), path,
                        g_strerror(errno));
}
