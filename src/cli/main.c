/* The tautline command: finds the command that was asked for and hands over to it. */
#include "cli/command.h"
#include "config.h"
#include "core/record/installation.h"
#include "core/symbols/host.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static const struct {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} commands[] = {
    /* In the order in which a user meets them. */
    {"record", tl_record_main, N_("Run a program and record it")},
    {"view", tl_view_main, N_("Open the window")},
    {"report", tl_report_main, N_("Explain a result, or add it up by thread, object or line")},
    {"whatif", tl_whatif_main, N_("Predict what a change would gain")},
    {"compare", tl_compare_main, N_("Set results side by side")},
    {"query", tl_query_main, N_("Ask a result anything, in SQL")},
    {"export", tl_export_main, N_("Print a result for Perfetto, a flame graph or a bug report")},
    {"control", tl_control_main, N_("Pause, resume, snapshot or finish a recording")},
    {"merge", tl_merge_main, N_("Join the results of a job’s ranks")},
    {"modules", tl_modules_main, N_("List a result’s modules, or change those of interest")},
    {"check", tl_check_main, N_("Say whether a program is ready to be recorded")},
    {"recover", tl_recover_main, N_("Make the result of a run that was cut off")},
    {"resolve", tl_resolve_main, N_("Add symbols to a result that lacks them")},
};

static void print_help(FILE *out) {
  fprintf(out, "%s\n  tautline %s\n\n%s\n\n%s\n", _("Usage:"), _("COMMAND [ARGUMENT...]"),
          _("Finds what holds a threaded program up, and on which source line."), _("Commands:"));
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(out, "  %-9s %s\n", commands[i].name, _(commands[i].summary));
  fprintf(out, "\n%s\n%s\n", _("Start with “tautline record -- PROGRAM”."),
          _("“tautline COMMAND --help” lists a command’s options."));
}

/* Only the window stays in a sandbox. */
static int run_on_host(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GStrvBuilder) command = tl_installation_command(0, &error);
  if (!command)
    return tl_command_fail(error);
  for (int i = 0; i < argc; i++)
    g_strv_builder_add(command, argv[i]);
  g_auto(GStrv) words = g_strv_builder_end(command);
  execvp(words[0], words);
  tl_command_say(_("Cannot start “%s”: %s."), words[0], g_strerror(errno));
  return EXIT_FAILURE;
}

static int run_command(int argc, char **argv) {
  if (tl_host_is_apart() && !g_str_equal(argv[0], "view"))
    return run_on_host(argc, argv);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (g_str_equal(argv[0], commands[i].name)) {
      g_autofree char *name = g_strconcat("tautline ", argv[0], NULL);
      g_set_prgname(name);
      return commands[i].run(argc, argv);
    }
  }
  tl_command_say(_("“%s” is not a command. See “tautline --help”."), argv[0]);
  return TL_EXIT_USAGE;
}

int main(int argc, char **argv) {
  tl_installation_use_locale();

  if (argc < 2) {
    print_help(stderr);
    return TL_EXIT_USAGE;
  }
  if (g_str_equal(argv[1], "--version")) {
    puts("tautline " TL_VERSION);
    return EXIT_SUCCESS;
  }
  if (!g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]))
    return run_command(argc - 1, argv + 1);
  if (argc > 2)
    return run_command(2, (char *[]){argv[2], (char[]){"--help"}, NULL});
  print_help(stdout);
  return EXIT_SUCCESS;
}
