/* tautline compare: sets results side by side. */
#include "cli/command.h"
#include "config.h"
#include "core/report/comparison.h"
#include "core/report/openmp-sheets.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

#define EXIT_REGRESSION 3

int tl_compare_main(int argc, char **argv) {
  g_autofree char *keyword = NULL;
  int repeats = 1;
  double threshold = -1;
  gboolean openmp = false;
  const GOptionEntry entries[] = {
      {"repeats", 0, 0, G_OPTION_ARG_INT, &repeats,
       N_("Each N files in a row are runs of one build"), N_("N")},
      {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold,
       N_("Exit with 3 if a run is slower than the first by more than this"), N_("PERCENT")},
      {"openmp", 0, 0, G_OPTION_ARG_NONE, &openmp,
       N_("Show each run’s OpenMP categories and speed-up")},
      TL_FORMAT_OPTION(&keyword),
      {NULL}};
  if (!tl_command_parse(&(TlSyntax){_("REFERENCE FILE..."), NULL, entries, 2, -1}, &argc, &argv))
    return TL_EXIT_USAGE;
  if (repeats < 1 || (argc - 1) % repeats || argc - 1 == repeats) {
    tl_command_say(_("With --repeats N, give N results of each of at least two builds."));
    return TL_EXIT_USAGE;
  }
  g_autoptr(GError) error = NULL;
  TlFormat format;
  if (!tl_command_choose_format(keyword, &format, &error))
    return tl_command_fail(error);

  g_autoptr(TlComparison) comparison = tl_comparison_new();
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tl_run_unref);
  for (int i = 1; i < argc; i++) {
    TlRun *run = tl_store_open(argv[i], &error);
    if (!run)
      return tl_command_fail(error);
    g_ptr_array_add(runs, run);
    if ((i - 1) % repeats == 0)
      tl_comparison_add_side(comparison, argv[i]);
    tl_comparison_add_run(comparison, run);
    if (tl_command_check_damage(run, argv[i]))
      return EXIT_FAILURE;
  }
  g_autoptr(TlSheet) sheet = openmp ? tl_openmp_runs_sheet((const TlRun *const *)runs->pdata,
                                                           (const char *const *)argv + 1, runs->len)
                                    : tl_comparison_sheet(comparison);
  if (!tl_sheet_print(sheet, format, stdout, &error))
    return tl_command_fail(error);
  double worst = 100 * tl_comparison_worst_regression(comparison);
  if (threshold < 0 || worst <= threshold)
    return EXIT_SUCCESS;
  tl_command_say(_("A run is %.1f%% slower than the reference, which is past the threshold."),
                 worst);
  return EXIT_REGRESSION;
}
