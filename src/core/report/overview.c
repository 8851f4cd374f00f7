/* The summary's sentences, and then the few small tables that bear them out. */
#include "config.h"

#include "core/report/overview.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/spans.h"
#include "core/model/names.h"
#include "core/report/named-sheets.h"
#include "core/report/summary.h"
#include "core/report/table.h"

#include <glib/gi18n.h>

#define MOST_THREADS 8
#define BAR_WIDTH 30

char *tl_overview_facts(const TlRun *run, const TlProfileQuery *query) {
  g_autofree char *wall = tl_time_format(run->wall);
  uint32_t threads = TL_LAST_ID(run->threads);
  uint32_t cpus = query->cpus ? query->cpus : run->cpus;
  GString *text = g_string_new(NULL);
  g_string_append_printf(text, _("%s elapsed"), wall);
  g_string_append(text, ", ");
  g_string_append_printf(text, ngettext("%u thread", "%u threads", threads), threads);
  g_string_append(text, ", ");
  g_string_append_printf(text, ngettext("%u processor", "%u processors", cpus), cpus);
  double slowdown = 100 * (double)run->recording / (double)MAX(run->wall - run->recording, 1);
  g_string_append(text, ", ");
  if (slowdown < 1)
    g_string_append(text, _("slowed by under 1% by recording"));
  else
    g_string_append_printf(text, _("slowed by about %.0f%% by recording"), slowdown);
  if (run->exit_status > 0)
    g_string_append_printf(g_string_append(text, ", "), _("exit status %d"), run->exit_status);
  if (!run->complete)
    g_string_append(g_string_append(text, ", "), _("incomplete"));
  return g_string_free(text, false);
}

static TlCell share_of(const TlProfileRow *total, TlTime time) {
  return tl_cell_share((double)time / (double)total->time);
}

static TlTable *start_table(FILE *out, const TlColumn *columns, size_t n_columns) {
  fputc('\n', out);
  return tl_table_new(out, TL_FORMAT_TEXT, columns, n_columns);
}

/* The elapsed time, divided by category or by class. */
static bool print_division(const TlProfileRow *total, TlTerms terms, FILE *out, GError **error) {
  bool by_class = terms == TL_TERMS_CLASS;
  const TlColumn columns[] = {
      {by_class ? _("Concurrency") : _("Critical path")}, {_("Time")}, {_("Share")}, {""}};
  g_autoptr(TlTable) table = start_table(out, columns, G_N_ELEMENTS(columns));
  for (unsigned term = 0; term < (by_class ? TL_N_CLASSES : (unsigned)TL_N_CATEGORIES); term++) {
    TlTime time =
        by_class ? tl_profile_row_class(total, term) : tl_profile_row_category(total, term);
    TlCell share = share_of(total, time);
    g_autofree char *bar = g_strnfill((gsize)(CLAMP(share.real, 0, 1) * BAR_WIDTH + 0.5), '#');
    if (time)
      tl_table_add_row(table, (TlCell[]){tl_cell_text(tl_term_label(terms, term)),
                                         tl_cell_time(time), share, tl_cell_text(bar)});
  }
  return tl_table_finish(table, error);
}

static bool print_objects(const TlSummary *summary, FILE *out, GError **error) {
  if (!summary->top->len)
    return true;
  const TlRun *run = summary->objects->run;
  bool has_waits = summary->objects->has_waits;
  const TlColumn columns[] = {{_("Object")},     {_("Impact")}, {_("Share")},
                              {_("Total wait")}, {_("Waits")},  {_("Signalled at")},
                              {_("Waited at")}};
  g_autoptr(TlTable) table = start_table(out, columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < summary->top->len; i++) {
    const TlSummaryObject *object = &g_array_index(summary->top, TlSummaryObject, i);
    const TlProfileRow *row = object->row;
    TlTime impact = tl_profile_row_category(row, TL_CATEGORY_IMPACT);
    g_autofree char *name = tl_group_distinct_name(run, row->grouping, row->key);
    g_autofree char *signal = object->signal ? tl_run_location_name(run, object->signal) : NULL;
    g_autofree char *wait = object->wait ? tl_run_location_name(run, object->wait) : NULL;
    tl_table_add_row(
        table, (TlCell[]){tl_cell_text(name), tl_cell_time(impact),
                          share_of(summary->objects->total, impact),
                          has_waits ? tl_cell_time(row->waits.total) : tl_cell_null(),
                          has_waits ? tl_cell_integer((int64_t)row->waits.count) : tl_cell_null(),
                          tl_cell_text(signal), tl_cell_text(wait)});
  }
  return tl_table_finish(table, error);
}

static bool print_threads(TlRun *run, TlProfileQuery query, FILE *out, GError **error) {
  query.scope = TL_SCOPE_PATH;
  query.primary = TL_GROUP_THREAD;
  query.without_quantiles = true;
  query.secondary = TL_GROUP_NONE;
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  const GPtrArray *rows = profile->total->children;
  const TlColumn columns[] = {
      {_("Thread")}, {_("On path")}, {_("Share")}, {_("Impact")}, {_("Total wait")}};
  g_autoptr(TlTable) table = start_table(out, columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(rows->len, MOST_THREADS); i++) {
    const TlProfileRow *row = rows->pdata[i];
    g_autofree char *name = tl_group_name(run, row->grouping, row->key);
    tl_table_add_row(
        table,
        (TlCell[]){tl_cell_text(name), tl_cell_time(row->time), share_of(profile->total, row->time),
                   tl_cell_time(tl_profile_row_category(row, TL_CATEGORY_IMPACT)),
                   profile->has_waits ? tl_cell_time(row->waits.total) : tl_cell_null()});
  }
  if (!tl_table_finish(table, error))
    return false;
  guint rest = rows->len - MIN(rows->len, MOST_THREADS);
  if (rest)
    fprintf(out, ngettext("and %u more: see --by thread\n", "and %u more: see --by thread\n", rest),
            rest);
  return true;
}

static void print_findings(const TlRun *run, FILE *out) {
  for (guint i = 0; i < run->findings->len; i++) {
    const char *text = g_array_index(run->findings, TlFinding, i).text;
    g_autofree char *safe = tl_format_for_terminal(text ? text : "");
    fprintf(out, "%u. %s\n%s", i + 1, safe, i + 1 == run->findings->len ? "\n" : "");
  }
}

static bool print_sheet(const char *name, const TlRun *run, FILE *out, GError **error) {
  g_autoptr(TlSheet) sheet = tl_named_sheet_new(name, run);
  fputc('\n', out);
  return tl_sheet_print(sheet, TL_FORMAT_TEXT, out, error);
}

static void print_diagnostics(const TlRun *run, FILE *out) {
  if (run->diagnostics->len)
    fputc('\n', out);
  for (guint i = 0; i < run->diagnostics->len; i++) {
    const TlDiagnostic *diagnostic = &g_array_index(run->diagnostics, TlDiagnostic, i);
    g_autofree char *text = tl_format_for_terminal(diagnostic->text ? diagnostic->text : "");
    fprintf(out, "%s: %s\n", tl_term_label(TL_TERMS_SEVERITY, diagnostic->severity), text);
  }
}

bool tl_overview_print(TlRun *run, const TlProfileQuery *query, FILE *out, GError **error) {
  g_autoptr(TlSummary) summary = tl_summary_new(run, query, NULL);
  g_autofree char *sentences = tl_summary_text(summary);
  g_autofree char *command = tl_format_for_terminal(run->command ? run->command : "");
  g_autofree char *facts = tl_overview_facts(run, query);
  fprintf(out, "%s\n", sentences);
  if (tl_profile_query_is_whole(query, run))
    print_findings(run, out);
  fprintf(out, "%s\n%s\n", command, facts);

  const TlProfileRow *total = summary->objects->total;
  if (summary->verdict != TL_VERDICT_EMPTY &&
      !(print_division(total, TL_TERMS_CATEGORY, out, error) &&
        print_division(total, TL_TERMS_CLASS, out, error) && print_objects(summary, out, error) &&
        print_threads(run, *query, out, error)))
    return false;
  if ((run->regions->len > 1 && !print_sheet("region", run, out, error)) ||
      (tl_spans_judge_run(run) && !print_sheet("span", run, out, error)))
    return false;
  print_diagnostics(run, out);
  return true;
}
