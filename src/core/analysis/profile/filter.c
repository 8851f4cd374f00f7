/* The words for groupings and filters. */
#include "config.h"

#include "core/analysis/profile/filter.h"

#include "core/analysis/profile/group-name.h"

#include <glib/gi18n.h>

static const struct {
  const char *keyword;
  const char *label;
  const char *spellings; /* between spaces */
} groupings[TL_N_GROUPINGS] = {
    [TL_GROUP_NONE] = {"none", N_("None"), ""},
    [TL_GROUP_CONCURRENCY] = {"concurrency", N_("Concurrency Level"), "level concurrency-level"},
    [TL_GROUP_THREAD] = {"thread", N_("Thread"), ""},
    [TL_GROUP_PROCESS] = {"process", N_("Process"), "processes"},
    [TL_GROUP_OBJECT] = {"object", N_("Object"), "lock"},
    [TL_GROUP_TYPE] = {"type", N_("Object Type"), "object-type"},
    [TL_GROUP_SOURCE] = {"source", N_("Source Location"),
                         "location line source-location source-line"},
    [TL_GROUP_FUNCTION] = {"function", N_("Function"), ""},
    [TL_GROUP_MODULE] = {"module", N_("Module"), "library libraries"},
    [TL_GROUP_STACK] = {"stack", N_("Call Stack, Top-Down"), "call-stack callstack top-down"},
    [TL_GROUP_CALLERS] = {"callers", N_("Call Stack, Bottom-Up"), "caller bottom-up"},
    [TL_GROUP_CATEGORY] = {"category", N_("Category"), "categories"},
};

const char *tl_grouping_keyword(TlGrouping grouping) {
  return groupings[grouping].keyword;
}

const char *tl_grouping_label(TlGrouping grouping) {
  return _(groupings[grouping].label);
}

static bool is_spelled(const char *word, const char *spelling) {
  size_t length = strlen(spelling);
  return g_str_has_prefix(word, spelling) && (!word[length] || g_str_equal(word + length, "s"));
}

bool tl_grouping_parse(const char *text, TlGrouping *grouping) {
  g_autofree char *word = g_strdelimit(g_strstrip(g_ascii_strdown(text, -1)), "_ ", '-');
  for (TlGrouping i = TL_GROUP_NONE + 1; i < TL_N_GROUPINGS; i++) {
    g_auto(GStrv) spellings = g_strsplit(groupings[i].spellings, " ", -1);
    bool found = is_spelled(word, groupings[i].keyword);
    for (char **spelling = spellings; *spelling && !found; spelling++)
      found = is_spelled(word, *spelling);
    if (found) {
      *grouping = i;
      return true;
    }
  }
  return false;
}

char *tl_filter_label(const TlFilter *filter, const TlRun *run) {
  g_autofree char *name = tl_group_full_name(run, filter->grouping, filter->key);
  const char *grouping = tl_grouping_label(filter->grouping);
  /* Translators: a grouping and one of its groups, as in "Object: ledger_lock". */
  return filter->exclude ? g_strdup_printf(_("%s: not %s"), grouping, name)
                         : g_strdup_printf(_("%s: %s"), grouping, name);
}

void tl_filters_add(GArray *filters, const TlFilter *filter) {
  for (guint i = filters->len; i-- > 0;) {
    const TlFilter *old = &g_array_index(filters, TlFilter, i);
    if (old->grouping == filter->grouping &&
        (old->key == filter->key || (!old->exclude && !filter->exclude)))
      g_array_remove_index(filters, i);
  }
  g_array_append_val(filters, *filter);
}

bool tl_filter_is_span(const TlFilter *filter, const TlRun *run) {
  return filter->grouping == TL_GROUP_OBJECT && !filter->exclude && !(filter->key & TL_KEY_FOLD) &&
         tl_object_is_annotated_span(tl_run_object(run, TL_KEY_ID(filter->key)));
}
