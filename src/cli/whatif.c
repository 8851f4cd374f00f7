/* tautline whatif: predicts the run after a change. */
#include "cli/command.h"
#include "config.h"
#include "core/analysis/replay/what-if.h"
#include "core/report/change-text.h"
#include "core/report/sheet.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

static bool print(const TlWhatIf *what_if, const TlPrediction *points, size_t count, uint32_t cpus,
                  TlFormat format, GError **error) {
  const TlColumn columns[] = {{"cpus", _("Processors")},
                              {"measured_ns", _("Measured")},
                              {"predicted_ns", _("Predicted")},
                              {"low_ns", _("From")},
                              {"high_ns", _("To")},
                              {"speedup", _("Speed-up")},
                              {"bottleneck", _("Then bounded by")},
                              {"measured_median_ns", _("Median span")},
                              {"predicted_median_ns", _("Predicted")},
                              {"measured_p99_ns", _("99th")},
                              {"predicted_p99_ns", _("Predicted")}};
  size_t shown = G_N_ELEMENTS(columns) - (what_if->script->span ? 0 : 4);
  g_autoptr(TlTable) table = tl_table_new(stdout, format, columns, shown);
  for (size_t i = 0; i < count; i++) {
    const TlPrediction *point = &points[i];
    tl_table_add_row(
        table,
        (TlCell[]){tl_cell_integer(count > 1 ? 1 << i : (int64_t)cpus),
                   tl_cell_known_time(point->measured), tl_cell_known_time(point->predicted),
                   tl_cell_known_time(point->low), tl_cell_known_time(point->high),
                   tl_cell_ratio((double)point->measured, (double)point->predicted),
                   tl_cell_text(point->limit), tl_cell_known_time(what_if->span_median),
                   tl_cell_known_time(point->span_median), tl_cell_known_time(what_if->span_p99),
                   tl_cell_known_time(point->span_p99)});
  }
  if (what_if->script->span)
    tl_command_say(_("This run was stopped, or mostly waits for work: go by its spans."));
  if (points[count - 1].caveat)
    tl_command_say("%s", points[count - 1].caveat);
  return tl_table_finish(table, error);
}

int tl_whatif_main(int argc, char **argv) {
  static char **texts[TL_CHANGE_FASTER + 1];
  g_autofree char *keyword = NULL;
  int cpus = G_MININT;
  gboolean curve = false;
  const GOptionEntry entries[] = {
      {"remove", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts[TL_CHANGE_REMOVE],
       N_("Nobody waits for this object"), N_("OBJECT")},
      {"split", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts[TL_CHANGE_SPLIT],
       N_("This lock becomes N, used evenly"), N_("OBJECT=N")},
      {"shorten", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts[TL_CHANGE_SHORTEN],
       N_("What is done under this lock is FACTOR times quicker"), N_("OBJECT=FACTOR")},
      {"faster", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts[TL_CHANGE_FASTER],
       N_("This function, with its callees, is FACTOR times quicker"), N_("FUNCTION=FACTOR")},
      {"balance", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &texts[TL_CHANGE_BALANCE],
       N_("The threads of this region or barrier have even shares"), N_("FILE:LINE")},
      {"cpus", 0, 0, G_OPTION_ARG_INT, &cpus, N_("The same threads run on N processors"), N_("N")},
      {"curve", 0, 0, G_OPTION_ARG_NONE, &curve, N_("Predict for 1, 2, 4… 256 processors")},
      TL_FORMAT_OPTION(&keyword),
      {NULL}};
  if (!tl_command_parse(
          &(TlSyntax){_("FILE"), _("Changes combine, and each may be repeated.\n"), entries, 1, 1},
          &argc, &argv))
    return TL_EXIT_USAGE;
  if (cpus != G_MININT && cpus < 1) {
    tl_command_say(_("--cpus must be at least 1."));
    return TL_EXIT_USAGE;
  }

  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = NULL;
  TlFormat format;
  if (!tl_command_choose_format(keyword, &format, &error) ||
      !(run = tl_store_open(argv[1], &error)) || !tl_what_if_check_size(run, &error))
    return tl_command_fail(error);
  g_autoptr(GArray) changes = tl_changes_new();
  for (TlChangeKind kind = 0; kind < G_N_ELEMENTS(texts); kind++)
    for (char **text = texts[kind]; text && *text; text++)
      if (!tl_change_text_parse(run, kind, *text, changes, &error))
        return tl_command_fail(error);
  if (cpus > 0)
    g_array_append_vals(changes, &(TlChange){TL_CHANGE_CPUS, .amount = cpus}, 1);

  g_autoptr(TlWhatIf) what_if = tl_what_if_new(run, NULL);
  TlPrediction points[TL_CURVE_POINTS] = {0};
  if (curve)
    tl_what_if_curve(what_if, changes, points, NULL);
  else
    points[0] = tl_what_if_predict(what_if, changes, NULL);
  bool printed = print(what_if, points, curve ? TL_CURVE_POINTS : 1,
                       cpus > 0 ? (uint32_t)cpus : run->cpus, format, &error);
  for (size_t i = 0; i < TL_CURVE_POINTS; i++)
    tl_prediction_clear(&points[i]);
  return printed ? tl_command_check_damage(run, argv[1]) : tl_command_fail(error);
}
