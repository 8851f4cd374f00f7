/* tautline recover: makes the results of runs that have none. */
#include "cli/command.h"
#include "config.h"
#include "core/record/recovery.h"
#include "core/report/format.h"

#include <glib/gi18n.h>
#include <stdio.h>

static void print_runs(const GPtrArray *runs) {
  for (unsigned i = 0; i < runs->len; i++) {
    const TlLostRun *run = runs->pdata[i];
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(run->recorded_at);
    g_autofree char *when = time ? g_date_time_format(time, "%F %T") : g_strdup("");
    g_autofree char *folder = tl_format_for_terminal(run->folder);
    const char *state = run->running ? "running" : run->unattended ? "unattended" : "ended";
    printf("%s\t%s\t%s\t%s\n", folder, when, state, run->command);
  }
}

/* Recovering ends the recording, so a run that may not be over has to be named. */
static char **choose_ended(const GPtrArray *runs) {
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  for (unsigned i = 0; i < runs->len; i++) {
    const TlLostRun *run = runs->pdata[i];
    if (run->running || run->unattended)
      tl_command_say(_("“%s” may still be recording. To end that, give its folder: %s"),
                     run->command, run->folder);
    else
      g_strv_builder_add(folders, run->folder);
  }
  return g_strv_builder_end(folders);
}

static int settle(const char *folder, const char *output, bool discard) {
  g_autoptr(GError) error = NULL;
  if (discard)
    return tl_recovery_discard(folder, &error) ? EXIT_SUCCESS : tl_command_fail(error);
  g_autofree char *result = tl_recovery_recover(folder, output, NULL, &error);
  if (!result) {
    tl_command_say(_("%s The run is kept: -o puts its result elsewhere."), error->message);
    return EXIT_FAILURE;
  }
  g_autofree char *shown = tl_format_for_terminal(result);
  puts(shown);
  return EXIT_SUCCESS;
}

int tl_recover_main(int argc, char **argv) {
  g_autofree char *output = NULL;
  gboolean list = false;
  gboolean discard = false;
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       N_("Write one run’s result to this new file"), N_("FILE")},
      {"list", 'l', 0, G_OPTION_ARG_NONE, &list, N_("Only list the runs and their folders")},
      {"discard", 0, 0, G_OPTION_ARG_NONE, &discard, N_("Throw the runs away")},
      G_OPTION_ENTRY_NULL,
  };
  const TlSyntax syntax = {
      .operands = _("[FOLDER...]"),
      .description =
          _("With no folder, takes every run that has ended. Prints each result’s path."),
      .options = options,
      .most = -1,
  };
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;

  g_autoptr(GPtrArray) runs = tl_recovery_list();
  if (list) {
    print_runs(runs);
    return EXIT_SUCCESS;
  }
  if (argc == 1 && runs->len == 0)
    tl_command_say(_("There is no run to recover."));
  g_auto(GStrv) folders = argc > 1 ? g_strdupv(argv + 1) : choose_ended(runs);
  if (output && g_strv_length(folders) > 1) {
    tl_command_say(_("-o takes one run. Give one of the folders in “tautline recover --list”."));
    return TL_EXIT_USAGE;
  }
  int status = EXIT_SUCCESS;
  for (char **folder = folders; *folder; folder++)
    if (settle(*folder, output, discard) != EXIT_SUCCESS)
      status = EXIT_FAILURE;
  return status;
}
