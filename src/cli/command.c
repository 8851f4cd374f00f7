/* Gives every command the same manners. */
#include "cli/command.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>

void tl_command_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = tl_format_for_terminal(message);
  fprintf(stderr, "tautline: %s\n", line);
}

int tl_command_fail(const GError *error) {
  tl_command_say("%s", error->message);
  return error->domain == G_OPTION_ERROR ? TL_EXIT_USAGE : EXIT_FAILURE;
}

/* GOption leaves the separator in when something after it starts with a dash. */
static void drop_separator(const TlSyntax *syntax, int *argc, char **argv) {
  for (int i = 1; i < *argc && (i == 1 || !syntax->ends_at_operand); i++) {
    if (g_str_equal(argv[i], "--")) {
      memmove(&argv[i], &argv[i + 1], (size_t)(--*argc - i) * sizeof *argv);
      argv[*argc] = NULL;
      return;
    }
  }
}

bool tl_command_parse(const TlSyntax *syntax, int *argc, char ***argv) {
  g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
  g_option_context_set_description(context, syntax->description);
  g_option_context_set_strict_posix(context, syntax->ends_at_operand);
  if (syntax->options)
    g_option_context_add_main_entries(context, syntax->options, GETTEXT_PACKAGE);

  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, argc, argv, &error)) {
    /* Translators: the first is a complaint about an option, the second a command. */
    tl_command_say(_("%s. See “%s --help”."), error->message, g_get_prgname());
    return false;
  }
  drop_separator(syntax, argc, *argv);
  int operands = *argc - 1;
  if (operands < syntax->least || (syntax->most >= 0 && operands > syntax->most)) {
    tl_command_say(operands < syntax->least ? _("Too few arguments. Use “%s %s”.")
                                            : _("Too many arguments. Use “%s %s”."),
                   g_get_prgname(), syntax->operands);
    return false;
  }
  return true;
}

void tl_command_write_for_programs(void) {
  setlocale(LC_MESSAGES, "C");
  setlocale(LC_NUMERIC, "C");
}

bool tl_command_choose_format(const char *keyword, TlFormat *format, GError **error) {
  bool known = tl_format_parse(keyword, format, error);
  if (known && *format != TL_FORMAT_TEXT)
    tl_command_write_for_programs();
  return known;
}

int tl_command_check_damage(const TlRun *run, const char *path) {
  if (!tl_shelf_is_damaged(run->shelf))
    return EXIT_SUCCESS;
  tl_command_say(_("“%s” is damaged. Some of its events were left out, so this answer is partial."),
                 path);
  return EXIT_FAILURE;
}
