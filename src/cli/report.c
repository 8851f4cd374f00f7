/* tautline report: explains a result, or adds it up by group. */
#include "config.h"

#include "cli/command.h"
#include "core/analysis/analysis.h"
#include "core/analysis/critical-path.h"
#include "core/analysis/spans.h"
#include "core/report/change-text.h"
#include "core/report/named-sheets.h"
#include "core/report/overview.h"
#include "core/report/profile-table.h"
#include "core/report/query-text.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

typedef struct {
  char *by, *format, *from, *to, *path_to, *boundary;
  char **kept, **dropped;
  gboolean all_threads, cpu, unfold;
  int cpus, limit;
} Options;

static void options_clear(Options *options) {
  g_free(options->by);
  g_free(options->format);
  g_free(options->from);
  g_free(options->to);
  g_free(options->path_to);
  g_free(options->boundary);
  g_strfreev(options->kept);
  g_strfreev(options->dropped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

#define UNSET G_MININT

static bool parse_arguments(Options *options, int *argc, char ***argv) {
  const GOptionEntry entries[] = {
      {"by", 'b', 0, G_OPTION_ARG_FILENAME, &options->by, N_("Add up by one group, or by two"),
       N_("GROUP[,GROUP]")},
      TL_FORMAT_OPTION(&options->format),
      {"all-threads", 'a', 0, G_OPTION_ARG_NONE, &options->all_threads,
       N_("Add up all threads’ time, not only the critical path")},
      {"cpu", 0, 0, G_OPTION_ARG_NONE, &options->cpu,
       N_("Add up samples of running code, by function unless --by says otherwise")},
      {"boundary", 0, 0, G_OPTION_ARG_FILENAME, &options->boundary,
       N_("Let the waits at this line divide the spans"), N_("FILE:LINE")},
      {"filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->kept,
       N_("Keep only this group’s time"), N_("GROUP=NAME")},
      {"filter-out", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->dropped,
       N_("Drop this group’s time"), N_("GROUP=NAME")},
      {"from", 0, 0, G_OPTION_ARG_FILENAME, &options->from, N_("Start here, such as 1.5s or 200ms"),
       N_("TIME")},
      {"to", 0, 0, G_OPTION_ARG_FILENAME, &options->to, N_("End here"), N_("TIME")},
      {"path-to", 0, 0, G_OPTION_ARG_FILENAME, &options->path_to,
       N_("Use the critical path that leads to this thread and instant"), N_("THREAD[@TIME]")},
      {"cpus", 0, 0, G_OPTION_ARG_INT, &options->cpus,
       N_("Judge concurrency against this many processors"), N_("N")},
      {"limit", 'n', 0, G_OPTION_ARG_INT, &options->limit,
       N_("Show the first N rows of each group"), N_("N")},
      {"unfold", 0, 0, G_OPTION_ARG_NONE, &options->unfold,
       N_("List objects made on one line, and launchers’ threads, singly")},
      {NULL},
  };
  const TlSyntax syntax = {
      _("FILE"),
      _("Groups: concurrency, thread, process, object, type, source, function, module,\n"
        "stack (top-down), callers (bottom-up), category.\n"
        "Tables of the whole run: findings, regions, openmp, openmp-threads, scaling,\n"
        "spans, span-causes, span-lengths.\n"
        "Without --by, text explains the run, and JSON and CSV are by object.\n"),
      entries, 1, 1};
  return tl_command_parse(&syntax, argc, argv);
}

static bool refuse(GError **error, const char *reason) {
  g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, reason);
  return false;
}

/* What can be checked before the file is opened. */
static bool read_options(const Options *options, TlProfileQuery *query, TlProfileLayout *layout,
                         GError **error) {
  if (options->cpus != UNSET && options->cpus < 1)
    return refuse(error, _("--cpus must be at least 1."));
  if (options->limit != UNSET && options->limit < 1)
    return refuse(error, _("--limit must be at least 1."));
  query->scope = tl_scope_of(options->all_threads, options->cpu);
  query->cpus = (uint32_t)MAX(options->cpus, 0);
  layout->limit = (uint32_t)MAX(options->limit, 0);
  layout->unfold = options->unfold;
  if (!tl_command_choose_format(options->format, &layout->format, error) ||
      (options->by && !tl_named_sheet_exists(options->by) &&
       !tl_query_text_groupings(options->by, query, error)) ||
      (options->from && !tl_query_text_time(options->from, &query->range.start, error)) ||
      (options->to && !tl_query_text_time(options->to, &query->range.end, error)))
    return false;
  if (!options->by && (layout->format != TL_FORMAT_TEXT || options->all_threads ||
                       options->unfold || layout->limit))
    query->primary = TL_GROUP_OBJECT;
  if (!options->by && options->cpu)
    query->primary = TL_GROUP_FUNCTION;
  return query->range.start < query->range.end || refuse(error, _("--from must be before --to."));
}

static bool add_filters(TlRun *run, char **texts, bool exclude, TlProfileQuery *query,
                        GError **error) {
  for (; texts && *texts; texts++)
    if (!tl_query_text_filter(run, *texts, exclude, query->cpus, query->filters, error))
      return false;
  return true;
}

static bool walk_path(TlRun *run, const char *text, TlProfileQuery *query, GError **error) {
  TlThreadId thread;
  TlTime time;
  if (!tl_query_text_instant(run, text, &thread, &time, error))
    return false;
  query->path = tl_critical_path_to(run, thread, time, NULL);
  query->range.end = MIN(query->range.end, time);
  return true;
}

static bool move_boundary(TlRun *run, const char *place, GError **error) {
  for (TlStackId id = 1; id <= TL_LAST_ID(run->stacks); id++) {
    if (tl_change_text_is_at(tl_run_user_frame(run, id), place)) {
      tl_analysis_move_boundary(run, tl_run_user_frame(run, id));
      return true;
    }
  }
  return refuse(
      error, _("No thread waits at the --boundary. “--by source --all-threads” lists the lines."));
}

static bool fit_to_run(const Options *options, TlRun *run, TlProfileQuery *query, GError **error) {
  if (query->range.start && query->range.start >= run->wall) {
    g_autofree char *wall = tl_time_format(run->wall);
    g_autofree char *reason = g_strdup_printf(_("--from is past the run’s end, at %s."), wall);
    return refuse(error, reason);
  }
  return add_filters(run, options->kept, false, query, error) &&
         add_filters(run, options->dropped, true, query, error) &&
         (!options->boundary || move_boundary(run, options->boundary, error)) &&
         (!options->path_to || walk_path(run, options->path_to, query, error));
}

static bool print(TlRun *run, const char *by, const TlProfileQuery *query, TlProfileLayout layout,
                  GError **error) {
  if (tl_named_sheet_exists(by)) {
    if (!tl_profile_query_is_whole(query, run))
      return refuse(error, _("That table is of the whole run: leave out ranges and filters."));
    g_autoptr(TlSheet) sheet = tl_named_sheet_new(by, run);
    return tl_sheet_print(sheet, layout.format, stdout, error);
  }
  if (!query->primary)
    return tl_overview_print(run, query, stdout, error);
  g_autoptr(TlProfile) profile = tl_profile_new(run, query, NULL);
  if (!profile->total->children)
    tl_command_say("%s", tl_profile_why_empty(profile));
  return tl_profile_table_print(profile, layout, stdout, error);
}

int tl_report_main(int argc, char **argv) {
  g_auto(Options) options = {.cpus = UNSET, .limit = UNSET};
  if (!parse_arguments(&options, &argc, &argv))
    return TL_EXIT_USAGE;
  g_autoptr(GError) error = NULL;
  g_autoptr(TlProfileQuery) query = tl_profile_query_copy(&TL_PROFILE_QUERY_ALL);
  TlProfileLayout layout;
  if (!read_options(&options, query, &layout, &error))
    return tl_command_fail(error);
  g_autoptr(TlRun) run = tl_store_open(argv[1], &error);
  if (!run || !fit_to_run(&options, run, query, &error) ||
      !print(run, options.by, query, layout, &error))
    return tl_command_fail(error);
  return tl_command_check_damage(run, argv[1]);
}
