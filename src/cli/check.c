/* tautline check: says whether a program is ready to be recorded, without running it. */
#include "cli/command.h"
#include "config.h"
#include "core/record/needed-modules.h"
#include "core/record/readiness.h"
#include "core/report/table.h"

#include <glib/gi18n.h>

static bool print_modules(const GPtrArray *modules, TlFormat format, GError **error) {
  const TlColumn columns[] = {
      {"name", _("Module")}, {"symbols", _("Symbols")}, {"path", _("Path")}};
  g_autoptr(TlTable) table = tl_table_new(stdout, format, columns, G_N_ELEMENTS(columns));
  for (unsigned i = 0; i < modules->len; i++) {
    const TlNeededModule *module = modules->pdata[i];
    const char *symbols = format == TL_FORMAT_TEXT
                              ? tl_term_label(TL_TERMS_SYMBOLS, module->symbols)
                              : tl_term_keyword(TL_TERMS_SYMBOLS, module->symbols);
    tl_table_add_row(table, (TlCell[]){tl_cell_text(module->name), tl_cell_text(symbols),
                                       tl_cell_text(module->path)});
  }
  return tl_table_finish(table, error);
}

static int say_checks(const GPtrArray *checks) {
  int status = EXIT_SUCCESS;
  for (unsigned i = 0; i < checks->len; i++) {
    const TlCheck *check = checks->pdata[i];
    tl_command_say("%s: %s %s", tl_term_label(TL_TERMS_SEVERITY, check->severity), check->text,
                   check->remedy);
    if (check->severity == TL_SEVERITY_ERROR)
      status = EXIT_FAILURE;
  }
  if (status == EXIT_SUCCESS)
    tl_command_say("%s", checks->len ? _("It can be recorded as it is.") : _("Ready to record."));
  return status;
}

int tl_check_main(int argc, char **argv) {
  g_autofree char *keyword = NULL;
  g_autofree char *launcher = NULL;
  g_autofree char *folder = NULL;
  const GOptionEntry options[] = {
      {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &launcher,
       N_("Also check SCRIPT, which is to start the program"), N_("SCRIPT")},
      {"cwd", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_("Check for a launch in DIR"), N_("DIR")},
      TL_FORMAT_OPTION(&keyword),
      G_OPTION_ENTRY_NULL,
  };
  const TlSyntax syntax = {
      .operands = _("PROGRAM [ARG...]"),
      .description = _("Prints the modules that PROGRAM needs, and on stderr whatever would spoil "
                       "a recording.\nRuns nothing. Exits with 1 if there is an error among that."),
      .options = options,
      .least = 1,
      .most = -1,
      .ends_at_operand = true,
  };
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;
  g_autoptr(GError) error = NULL;
  TlFormat format;
  if (!tl_command_choose_format(keyword, &format, &error))
    return tl_command_fail(error);

  /* Where there is no list to be had, the checks say why. */
  g_autoptr(GPtrArray) modules = tl_needed_modules_list(argv[1], folder, NULL, NULL, NULL);
  if (modules && !print_modules(modules, format, &error))
    return tl_command_fail(error);
  TlReadinessInput input = {argv[1], (const char *const *)argv + 2, launcher, folder};
  g_autoptr(GPtrArray) checks = tl_readiness_check(&input);
  return say_checks(checks);
}
