/* Folded stacks, and the summary in Markdown. */
#include "config.h"

#include "core/analysis/profile/group-name.h"
#include "core/report/export.h"
#include "core/report/format.h"
#include "core/report/overview.h"
#include "core/report/summary.h"

#include <glib/gi18n.h>

static void fold(const TlRun *run, const TlProfileRow *row, GString *stack, FILE *out) {
  if (!row->children && row->time >= TL_MICROSECOND)
    fprintf(out, "%s %" G_GINT64_FORMAT "\n", stack->str, row->time / TL_MICROSECOND);
  for (guint i = 0; row->children && i < row->children->len; i++) {
    const TlProfileRow *child = row->children->pdata[i];
    size_t length = stack->len;
    /* A function's own time is a row within it, with no frame. */
    if (!length || tl_group_frame(run, child->grouping, child->key)) {
      g_autofree char *name = tl_group_name(run, child->grouping, child->key);
      g_autofree char *safe = tl_format_for_terminal(name);
      g_string_append_printf(stack, "%s%s", length ? ";" : "", g_strdelimit(safe, ";", ':'));
    }
    fold(run, child, stack, out);
    g_string_truncate(stack, length);
  }
}

void tl_export_folded(TlRun *run, TlScope scope, FILE *out) {
  g_autoptr(TlProfile) profile =
      tl_profile_new(run, &(TlProfileQuery){scope, TL_GROUP_STACK, .range = TL_RANGE_ALL}, NULL);
  g_autoptr(GString) stack = g_string_new(NULL);
  fold(run, profile->total, stack, out);
}

/* Whatever could be markup, a link or a mention gets a backslash. */
static void put(FILE *out, const char *before, const char *text, const char *after) {
  g_autofree char *safe = tl_format_for_terminal(text ? text : "");
  fputs(before, out);
  for (const char *letter = safe; *letter; letter++) {
    if (strchr("\\`*_[]<>|#&~!@$", *letter) || (*letter == ':' && letter[1] == '/') ||
        (letter == safe && strchr("-+=", *letter)))
      fputc('\\', out);
    fputc(*letter, out);
  }
  fputs(after, out);
}

void tl_export_markdown(TlRun *run, FILE *out) {
  g_autoptr(TlSummary) summary = tl_summary_new(run, NULL, NULL);
  g_autofree char *facts = tl_overview_facts(run, &TL_PROFILE_QUERY_ALL);
  put(out, "## ", run->command, "\n\n");
  put(out, "", facts, "\n\n");
  put(out, "**", summary->headline, "**\n\n");
  for (guint i = 0; i < run->findings->len; i++) {
    fprintf(out, "%u. ", i + 1);
    put(out, "", g_array_index(run->findings, TlFinding, i).text, "\n");
  }
  if (summary->top->len)
    fprintf(out, "\n| %s | %s | %s |\n|---|--:|--:|\n", _("Object"), _("Impact"), _("Total wait"));
  for (guint i = 0; i < summary->top->len; i++) {
    const TlProfileRow *row = g_array_index(summary->top, TlSummaryObject, i).row;
    g_autofree char *name = tl_group_distinct_name(run, row->grouping, row->key);
    g_autofree char *impact = tl_time_format(tl_profile_row_category(row, TL_CATEGORY_IMPACT));
    g_autofree char *wait = tl_time_format(row->waits.total);
    put(out, "| ", name, " | ");
    fprintf(out, "%s | %s |\n", impact, wait);
  }
  for (guint i = 0; i < run->diagnostics->len; i++)
    put(out, "\n> ", g_array_index(run->diagnostics, TlDiagnostic, i).text, "\n");
}
