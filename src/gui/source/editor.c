/* The file's own type is never asked: a result could name one that the desktop would run. */
#include "config.h"

#include "gui/source/editor.h"

#include "core/record/settings.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static bool run_command(const char *command, const char *path, uint32_t line, GError **error) {
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(command, NULL, &words, error))
    return false;
  g_autofree char *number = g_strdup_printf("%" PRIu32, line);
  for (char **word = words; *word; word++) {
    GString *filled = g_string_new(*word);
    g_string_replace(filled, "%l", number, 0);
    g_string_replace(filled, "%f", path, 0);
    g_free(*word);
    *word = g_string_free(filled, false);
  }
  return g_spawn_async(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}

bool tl_editor_open(GtkWidget *asker, const char *path, uint32_t line, GError **error) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autofree char *command = g_key_file_get_value(settings->keys, "Window", "Editor", NULL);
  if (command && *command)
    return run_command(command, path, line, error);

  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", false);
  if (!editor) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("The desktop has no application for text files."));
    return false;
  }
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context(gtk_widget_get_display(asker));
  return g_app_info_launch(editor, &(GList){file}, G_APP_LAUNCH_CONTEXT(context), error);
}
