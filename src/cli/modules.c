/* tautline modules: lists what a run loaded, and changes which modules are of interest. */
#include "cli/command.h"
#include "config.h"
#include "core/record/module-choice.h"
#include "core/report/table.h"
#include "core/store/interest.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

/* The paths of the modules that the user's words stand for. */
static GStrv find_modules(const TlRun *run, GStrv choices, GError **error) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  for (; choices && *choices; choices++) {
    bool found = false;
    for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
      const char *path = tl_run_module(run, id)->path;
      if (tl_module_choice_matches(*choices, path)) {
        g_strv_builder_add(paths, path);
        found = true;
      }
    }
    if (!found) {
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                  _("The run loaded no module “%s”. Leave out --add and --remove to list them."),
                  *choices);
      return NULL;
    }
  }
  return g_strv_builder_end(paths);
}

static TlRun *change(const char *result, GStrv to_add, GStrv to_remove, GError **error) {
  g_autoptr(TlRun) run = tl_store_open(result, error);
  g_auto(GStrv) added = run ? find_modules(run, to_add, error) : NULL;
  g_auto(GStrv) removed = added ? find_modules(run, to_remove, error) : NULL;
  if (!removed)
    return NULL;
  for (char **path = added; *path; path++) {
    if (g_strv_contains((const char *const *)removed, *path)) {
      g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                  _("“%s” cannot be both added and removed."), *path);
      return NULL;
    }
  }
  return tl_interest_change(result, (const char *const *)added, (const char *const *)removed,
                            error);
}

static bool print_modules(const TlRun *run, TlFormat format, GError **error) {
  const TlColumn columns[] = {{"of_interest", _("Of interest")},
                              {"level", _("Level")},
                              {"symbols", _("Symbols")},
                              {"path", _("Module")}};
  g_autoptr(TlTable) table = tl_table_new(stdout, format, columns, G_N_ELEMENTS(columns));
  bool text = format == TL_FORMAT_TEXT;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    const TlModule *module = tl_run_module(run, id);
    const TlCell cells[] = {
        text ? tl_cell_text(module->of_interest ? _("yes") : _("no"))
             : tl_cell_integer(module->of_interest),
        tl_cell_text(tl_term_keyword(TL_TERMS_LEVEL, module->level)),
        tl_cell_text((text ? tl_term_label : tl_term_keyword)(TL_TERMS_SYMBOLS, module->symbols)),
        tl_cell_text(module->path)};
    tl_table_add_row(table, cells);
  }
  return tl_table_finish(table, error);
}

int tl_modules_main(int argc, char **argv) {
  g_autofree char *keyword = NULL;
  g_auto(GStrv) to_add = NULL;
  g_auto(GStrv) to_remove = NULL;
  const GOptionEntry options[] = {
      {"add", 'a', 0, G_OPTION_ARG_FILENAME_ARRAY, &to_add, N_("Make a module one of interest"),
       N_("MODULE")},
      {"remove", 'r', 0, G_OPTION_ARG_FILENAME_ARRAY, &to_remove,
       N_("Take a module out of those of interest"), N_("MODULE")},
      TL_FORMAT_OPTION(&keyword),
      {NULL},
  };
  const TlSyntax syntax = {
      .operands = _("FILE"),
      .description = _("MODULE is a path or a file name. Functions and lines are shown from the "
                       "modules of interest.\nA change is saved in FILE, and can be changed back."),
      .options = options,
      .least = 1,
      .most = 1};
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;

  g_autoptr(GError) error = NULL;
  TlFormat format;
  if (!tl_command_choose_format(keyword, &format, &error))
    return tl_command_fail(error);
  g_autoptr(TlRun) run = to_add || to_remove ? change(argv[1], to_add, to_remove, &error)
                                             : tl_store_open(argv[1], &error);
  return run && print_modules(run, format, &error) ? EXIT_SUCCESS : tl_command_fail(error);
}
