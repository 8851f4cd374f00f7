/* A name is looked for among the rows that a report would show, so whatever a user sees can be
 * typed back. */
#include "config.h"

#include "core/report/query-text.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/profile/level.h"
#include "core/analysis/profile/profile.h"

#include <glib/gi18n.h>
#include <math.h>

#define FAIL(error, ...)                                                                           \
  (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), false)

static bool parse_grouping(const char *text, TlGrouping *grouping, GError **error) {
  if (tl_grouping_parse(text, grouping))
    return true;
  g_autoptr(GString) known = g_string_new(NULL);
  for (TlGrouping i = TL_GROUP_NONE + 1; i < TL_N_GROUPINGS; i++)
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", tl_grouping_keyword(i));
  return FAIL(error, _("“%s” is not a group. The groups are: %s."), text, known->str);
}

bool tl_query_text_groupings(const char *text, TlProfileQuery *query, GError **error) {
  g_auto(GStrv) words = g_strsplit(text, ",", -1);
  if (g_strv_length(words) > 2)
    return FAIL(error, _("“%s” has too many groups: give one or two."), text);
  if (!parse_grouping(words[0] ? words[0] : "", &query->primary, error) ||
      (words[1] && !parse_grouping(words[1], &query->secondary, error)))
    return false;
  if (query->secondary == query->primary)
    query->secondary = TL_GROUP_NONE;
  return true;
}

bool tl_query_text_time(const char *text, TlTime *time, GError **error) {
  static const struct {
    const char *name;
    TlTime length;
  } units[] = {{"", TL_SECOND},        {"s", TL_SECOND},       {"ms", TL_MILLISECOND},
               {"us", TL_MICROSECOND}, {"µs", TL_MICROSECOND}, {"ns", 1},
               {"min", 60 * TL_SECOND}};
  char *end;
  double number = g_ascii_strtod(text, &end);
  g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));
  for (size_t i = 0; end != text && number >= 0 && i < G_N_ELEMENTS(units); i++) {
    if (g_str_equal(unit, units[i].name)) {
      *time = llround(MIN(number * (double)units[i].length, (double)TL_TIME_MAX));
      return true;
    }
  }
  return FAIL(error, _("“%s” is not a time. Write it like 1.5s, 200ms, 40us or 900ns."), text);
}

static bool is_number(const char *text, uint32_t *number) {
  guint64 value = 0;
  bool found = g_ascii_string_to_unsigned(text + (*text == '#'), 10, 0, UINT32_MAX, &value, NULL);
  *number = (uint32_t)value;
  return found;
}

typedef int (*Compare)(const char *, const char *);

/* Whether name, or its part before the last separator, is the text. */
static bool is_name(char *name, const char *separator, const char *text, Compare compare) {
  g_autofree char *owned = name;
  if (compare(owned, text) == 0)
    return true;
  char *cut = separator ? g_strrstr(owned, separator) : NULL;
  if (cut)
    *cut = '\0';
  return cut && compare(owned, text) == 0;
}

static bool is_called(const TlRun *run, TlGrouping grouping, TlKey key, const char *text,
                      Compare compare) {
  uint32_t id = TL_KEY_ID(key), number;
  if (id && is_number(text, &number)) {
    if (grouping == TL_GROUP_PROCESS)
      return (int64_t)number == tl_run_process(run, id)->pid;
    if (grouping == TL_GROUP_THREAD || grouping == TL_GROUP_OBJECT)
      return number == key;
  }
  const TlFrame *frame = tl_run_frame(run, grouping == TL_GROUP_SOURCE ? id : 0);
  if (frame->file && strchr(text, '/')) {
    g_autofree char *path = g_strdup_printf("%s:%u", frame->file, frame->line);
    return g_str_has_suffix(path, text) || g_str_has_suffix(frame->file, text);
  }
  const char *separator = grouping == TL_GROUP_SOURCE   ? ":"
                          : grouping == TL_GROUP_OBJECT ? " #"
                                                        : " (";
  return is_name(tl_group_distinct_name(run, grouping, key), separator, text, compare) ||
         (tl_grouping_is_tree(grouping) &&
          is_name(tl_group_full_name(run, grouping, key), NULL, text, compare));
}

static void add_rows(const TlRun *run, const TlProfileRow *parent, const char *text,
                     Compare compare, GArray *keys) {
  for (guint i = 0; parent->children && i < parent->children->len; i++) {
    const TlProfileRow *row = parent->children->pdata[i];
    if (is_called(run, row->grouping, row->key, text, compare))
      g_array_append_val(keys, row->key);
    else
      add_rows(run, row, text, compare, keys);
  }
}

static void add_key(GArray *keys, TlKey key) {
  g_array_append_val(keys, key);
}

static void find_keys(TlRun *run, TlGrouping grouping, const char *text, uint32_t cpus,
                      GArray *keys) {
  unsigned term;
  uint32_t number;
  if (grouping == TL_GROUP_CONCURRENCY) {
    if (is_number(text, &number))
      add_key(keys, tl_level_of(number));
    else if (tl_term_parse(TL_TERMS_CLASS, text, &term))
      for (uint8_t level = 0; level <= TL_LEVEL_LAST; level++)
        if (tl_concurrency_class(tl_level_least(level), cpus ? cpus : run->cpus) == term)
          add_key(keys, level);
  } else if ((grouping == TL_GROUP_TYPE && tl_term_parse(TL_TERMS_OBJECT_TYPE, text, &term)) ||
             (grouping == TL_GROUP_CATEGORY && tl_term_parse(TL_TERMS_CATEGORY, text, &term))) {
    add_key(keys, 1 + (TlKey)term);
  } else {
    TlProfileQuery query = {.primary = grouping, .range = TL_RANGE_ALL};
    g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
    add_rows(run, profile->total, text, strcmp, keys);
    for (TlObjectId id = 1; grouping == TL_GROUP_OBJECT && id <= TL_LAST_ID(run->objects); id++)
      if (tl_object_is_annotated_span(tl_run_object(run, id)) &&
          is_called(run, grouping, id, text, strcmp))
        add_key(keys, id);
    if (!keys->len)
      add_rows(run, profile->total, text, g_ascii_strcasecmp, keys);
  }
}

bool tl_query_text_filter(TlRun *run, const char *text, bool exclude, uint32_t cpus,
                          GArray *filters, GError **error) {
  g_auto(GStrv) words = g_strsplit(text, "=", 2);
  TlGrouping grouping;
  if (g_strv_length(words) != 2)
    return FAIL(error, _("“%s” is not a filter. Write it like object=queue_lock."), text);
  if (!parse_grouping(words[0], &grouping, error))
    return false;
  g_autoptr(GArray) keys = g_array_new(false, false, sizeof(TlKey));
  find_keys(run, grouping, g_strstrip(words[1]), cpus, keys);
  if (!keys->len)
    return FAIL(error, _("Nothing in this result matches “%s”. “--by %s” lists what there is."),
                text, tl_grouping_keyword(grouping));
  for (guint i = 0; i < keys->len; i++)
    g_array_append_vals(filters, &(TlFilter){grouping, g_array_index(keys, TlKey, i), exclude}, 1);
  return true;
}

static bool find_thread(const TlRun *run, const char *name, TlThreadId *thread, GError **error) {
  const Compare comparisons[] = {strcmp, g_ascii_strcasecmp};
  *thread = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(comparisons) && !*thread; i++) {
    for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
      if (!is_called(run, TL_GROUP_THREAD, id, name, comparisons[i]))
        continue;
      if (*thread)
        return FAIL(error, _("Several threads are called “%s”: give a number, such as %u."), name,
                    *thread);
      *thread = id;
    }
  }
  return *thread || FAIL(error, _("There is no thread “%s”. “--by thread” lists them."), name);
}

bool tl_query_text_instant(const TlRun *run, const char *text, TlThreadId *thread, TlTime *time,
                           GError **error) {
  const char *at = strrchr(text, '@');
  g_autofree char *name = g_strstrip(g_strndup(text, at ? (gsize)(at - text) : strlen(text)));
  if (!find_thread(run, name, thread, error))
    return false;
  const TlThread *found = tl_run_thread(run, *thread);
  *time = found->end;
  if (at && !tl_query_text_time(at + 1, time, error))
    return false;
  if (*time >= found->created && *time <= found->end)
    return true;
  g_autofree char *from = tl_time_format(found->created);
  g_autofree char *to = tl_time_format(found->end);
  return FAIL(error, _("Thread “%s” only lives from %s to %s."), name, from, to);
}
