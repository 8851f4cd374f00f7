/* tautline control: steers a recording from another shell, and leaves its target running. */
#include "cli/command.h"
#include "config.h"
#include "core/record/live-run.h"
#include "core/record/signals.h"
#include "core/store/store.h"

#include <glib/gi18n.h>
#include <stdio.h>

static const TlLiveRun *choose(const GPtrArray *runs, const char *pid) {
  for (guint i = 0; i < runs->len; i++) {
    const TlLiveRun *run = runs->pdata[i];
    if (pid ? run->recorder == g_ascii_strtoll(pid, NULL, 10) : runs->len == 1)
      return run;
  }
  tl_command_say(runs->len ? _("Give the number of one recording, from “tautline control list”.")
                           : _("You are recording nothing just now."));
  return NULL;
}

static int snapshot(const TlLiveRun *run, const char *output) {
  g_autoptr(GError) error = NULL;
  g_autofree char *written = NULL;
  g_autoptr(TlRun) result = NULL;
  if ((output && !tl_store_check_new(output, &error)) ||
      !(result = tl_live_run_snapshot(run, output, &(TlConversionWatcher){0}, &written, &error)))
    return tl_command_fail(error);
  tl_command_say("%s", g_array_index(result->findings, TlFinding, 0).text);
  tl_command_say(_("The run so far is in %s."), written);
  return EXIT_SUCCESS;
}

int tl_control_main(int argc, char **argv) {
  static const char *const verbs[] = {"pause", "resume", "finish", "snapshot", "list", NULL};
  static const int signals[] = {SIGUSR1, SIGUSR2, TL_SIGNAL_FINISH};
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                   N_("Write a snapshot to this new file"), N_("FILE")},
                                  {NULL}};
  const TlSyntax syntax = {
      "list|pause|resume|snapshot|finish [PID]",
      _("PID is that of “tautline record”. It is needed only if there are several.\n"), entries, 1,
      2};
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;
  if (!g_strv_contains(verbs, argv[1])) {
    tl_command_say(_("“%s” is not one of list, pause, resume, snapshot and finish."), argv[1]);
    return TL_EXIT_USAGE;
  }
  g_autoptr(GPtrArray) runs = tl_live_run_list();
  if (g_str_equal(argv[1], "list")) {
    for (guint i = 0; i < runs->len; i++)
      printf("%d  %s\n", ((TlLiveRun *)runs->pdata[i])->recorder,
             ((TlLiveRun *)runs->pdata[i])->command);
    return EXIT_SUCCESS;
  }
  const TlLiveRun *run = choose(runs, argc > 2 ? argv[2] : NULL);
  for (size_t i = 0; run && i < G_N_ELEMENTS(signals); i++)
    if (g_str_equal(argv[1], verbs[i]))
      return tl_live_run_signal(run, signals[i]) ? EXIT_SUCCESS : EXIT_FAILURE;
  return run ? snapshot(run, output) : EXIT_FAILURE;
}
