/* Lays a profile's tree out as rows. One function lists the columns and gives their values, so the
 * two cannot drift apart: it is first run on the total, for the headings. */
#include "config.h"

#include "core/report/profile-table.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/profile/level.h"
#include "core/report/table.h"

#include <glib/gi18n.h>

#define MOST_COLUMNS 32

typedef struct {
  const TlProfile *profile;
  TlProfileLayout layout;
  TlTable *table;
  TlColumn columns[MOST_COLUMNS];
  TlCell cells[MOST_COLUMNS];
  size_t length;
  GPtrArray *scraps; /* the strings of the row in hand */
} Printer;

static void put(Printer *printer, const char *key, const char *title, TlCell cell) {
  printer->columns[printer->length] = (TlColumn){key, title};
  printer->cells[printer->length++] = cell;
}

static TlCell owned_text(Printer *printer, char *text) {
  g_ptr_array_add(printer->scraps, text);
  return tl_cell_text(text);
}

static TlCell id_cell(uint32_t id) {
  return id ? tl_cell_integer(id) : tl_cell_null();
}

static TlCell known_time(TlTime time) {
  return time > 0 ? tl_cell_time(time) : tl_cell_null();
}

static void put_label(Printer *printer, const TlProfileRow *row, int depth) {
  const TlProfileQuery *query = printer->profile->query;
  g_autofree char *name = tl_group_distinct_name(printer->profile->run, row->grouping, row->key);
  g_autofree char *note = tl_profile_row_note(printer->profile, row);
  char *label = note ? g_strdup_printf("%*s%s (%s)", 2 * depth, "", name, note)
                     : g_strdup_printf("%*s%s", 2 * depth, "", name);
  put(printer, "name", tl_grouping_label(query->primary), owned_text(printer, label));
}

static TlCell name_for_machines(Printer *printer, const TlProfileRow *row) {
  if (row->grouping == TL_GROUP_CONCURRENCY)
    return tl_cell_integer(tl_level_least((uint8_t)row->key));
  if (!row->key)
    return tl_cell_null();
  if (row->key == TL_KEY_LAUNCHER)
    return tl_cell_text("(launcher)");
  if (row->grouping == TL_GROUP_TYPE)
    return tl_cell_text(tl_term_keyword(TL_TERMS_OBJECT_TYPE, TL_KEY_ID(row->key) - 1));
  if (row->grouping == TL_GROUP_CATEGORY)
    return tl_cell_text(tl_term_keyword(TL_TERMS_CATEGORY, TL_KEY_ID(row->key) - 1));
  return owned_text(printer, tl_group_full_name(printer->profile->run, row->grouping, row->key));
}

/* The columns that name the group, of one grouping, in which a leaf lies. */
static void put_group(Printer *printer, const TlProfileRow *row, TlGrouping grouping) {
  const TlProfile *profile = printer->profile;
  while (row->parent && row->grouping != grouping)
    row = row->parent;
  put(printer, tl_grouping_keyword(grouping), NULL, name_for_machines(printer, row));
  uint32_t id = TL_KEY_ID(row->key);
  if (grouping == TL_GROUP_CONCURRENCY) {
    put(printer, "class", NULL,
        tl_cell_text(tl_term_keyword(TL_TERMS_CLASS, tl_profile_level_class(profile, row))));
  } else if (grouping == TL_GROUP_THREAD) {
    put(printer, "thread_id", NULL, id_cell(id));
  } else if (grouping == TL_GROUP_OBJECT) {
    put(printer, "object_id", NULL, id_cell(row->key & TL_KEY_FOLD ? 0 : id));
  } else if (grouping == TL_GROUP_SOURCE) {
    const TlFrame *frame = tl_run_frame(profile->run, id);
    put(printer, "file", NULL, tl_cell_text(frame->file));
    put(printer, "line", NULL, id_cell(frame->line));
    if (profile->query->primary != TL_GROUP_FUNCTION &&
        profile->query->secondary != TL_GROUP_FUNCTION)
      put(printer, "function", NULL, tl_cell_text(frame->function));
  } else if (grouping == TL_GROUP_FUNCTION) {
    const TlFrame *frame = tl_run_frame(profile->run, id);
    put(printer, "full_name", NULL, tl_cell_text(frame->full_name));
    if (profile->query->primary != TL_GROUP_MODULE && profile->query->secondary != TL_GROUP_MODULE)
      put(printer, "module", NULL, tl_cell_text(tl_run_module(profile->run, frame->module)->path));
  }
}

static void put_part(Printer *printer, const char *key, TlTerms terms, unsigned term, TlTime time) {
  bool is_text = printer->layout.format == TL_FORMAT_TEXT;
  put(printer, key, tl_term_label(terms, term), is_text ? known_time(time) : tl_cell_time(time));
}

static void put_times(Printer *printer, const TlProfileRow *row) {
  static const char *const categories[TL_N_CATEGORIES] = {"cruise_ns", "impact_ns", "blocking_ns",
                                                          "overhead_ns"};
  static const char *const states[TL_N_STATES] = {"running_ns", "ready_ns", "spinning_ns",
                                                  "blocked_ns", "unknown_ns"};
  const TlProfileRow *total = printer->profile->total;
  bool of_path = printer->profile->query->scope == TL_SCOPE_PATH;
  bool is_text = printer->layout.format == TL_FORMAT_TEXT;
  static const char *const classes[TL_N_CLASSES] = {"idle_ns", "serial_ns", "under_subscribed_ns",
                                                    "parallel_ns", "over_subscribed_ns"};
  bool of_samples = printer->profile->query->scope >= TL_SCOPE_CPU;
  put(printer, "time_ns",
      of_samples ? _("CPU time")
      : of_path  ? _("On path")
                 : _("Time"),
      tl_cell_time(row->time));
  put(printer, "share", _("Share"), tl_cell_share((double)row->time / (double)MAX(total->time, 1)));
  /* Text leaves out the columns that would be blank. */
  for (size_t i = 0; of_path && i < TL_N_CATEGORIES; i++) {
    TlCategory category = tl_profile_category_order[i];
    if (!is_text || tl_profile_row_category(total, category))
      put_part(printer, categories[category], TL_TERMS_CATEGORY, category,
               tl_profile_row_category(row, category));
  }
  for (TlConcurrencyClass hue = 0; of_samples && hue < TL_N_CLASSES; hue++)
    if (!is_text || tl_profile_row_class(total, hue))
      put_part(printer, classes[hue], TL_TERMS_CLASS, hue, tl_profile_row_class(row, hue));
  for (TlState state = of_samples && is_text; state < TL_N_STATES; state++)
    if (!is_text || (total->states[state] && (!of_path || state == TL_STATE_UNKNOWN)))
      put_part(printer, states[state], TL_TERMS_STATE, state, row->states[state]);
}

static void put_waits(Printer *printer, const TlWaitTotals *waits) {
  put(printer, "waits", _("Waits"), tl_cell_integer((int64_t)waits->count));
  put(printer, "wait_ns", _("Total wait"), tl_cell_time(waits->total));
  put(printer, "median_ns", _("Median"), known_time(waits->median));
  put(printer, "p99_ns", _("99th"), known_time(waits->p99));
  put(printer, "longest_ns", _("Longest"), known_time(tl_place_length(waits->longest)));
  if (printer->layout.format != TL_FORMAT_TEXT) {
    put(printer, "longest_start_ns", NULL,
        waits->longest.thread ? tl_cell_time(waits->longest.range.start) : tl_cell_null());
    put(printer, "longest_thread_id", NULL, id_cell(waits->longest.thread));
  }
}

static void fill(Printer *printer, const TlProfileRow *row, int depth) {
  const TlProfileQuery *query = printer->profile->query;
  printer->length = 0;
  g_ptr_array_set_size(printer->scraps, 0);
  if (printer->layout.format == TL_FORMAT_TEXT) {
    put_label(printer, row, depth);
  } else {
    put_group(printer, row, query->primary);
    if (query->secondary)
      put_group(printer, row, query->secondary);
  }
  put_times(printer, row);
  if (printer->profile->has_waits)
    put_waits(printer, &row->waits);
}

static bool opens(const Printer *printer, const TlProfileRow *row) {
  if (!row->children)
    return false;
  const TlProfileRow *first = row->children->pdata[0];
  return printer->layout.unfold || !(row->key & TL_KEY_FOLD) || first->grouping != row->grouping;
}

static void print_rest(Printer *printer, guint count, int depth) {
  g_autofree char *words = g_strdup_printf(ngettext("and %u more", "and %u more", count), count);
  g_autofree char *label = g_strdup_printf("%*s%s", 2 * depth, "", words);
  TlCell cells[MOST_COLUMNS] = {tl_cell_text(label)};
  tl_table_add_row(printer->table, cells);
}

static bool print_children(Printer *printer, const TlProfileRow *parent, int depth) {
  bool is_text = printer->layout.format == TL_FORMAT_TEXT;
  guint count = parent->children ? parent->children->len : 0;
  guint shown = printer->layout.limit ? MIN(printer->layout.limit, count) : count;
  for (guint i = 0; i < shown; i++) {
    const TlProfileRow *row = parent->children->pdata[i];
    if (is_text || !opens(printer, row)) {
      fill(printer, row, depth);
      if (!tl_table_add_row(printer->table, printer->cells))
        return false;
    }
    if (opens(printer, row) && !print_children(printer, row, depth + 1))
      return false;
  }
  if (is_text && shown < count)
    print_rest(printer, count - shown, depth);
  return true;
}

bool tl_profile_table_print(const TlProfile *profile, TlProfileLayout layout, FILE *out,
                            GError **error) {
  g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
  Printer printer = {profile, layout, .scraps = scraps};
  fill(&printer, profile->total, 0);
  g_autoptr(TlTable) table = tl_table_new(out, layout.format, printer.columns, printer.length);
  printer.table = table;
  print_children(&printer, profile->total, 0);
  return tl_table_finish(table, error);
}
