/* Weighs the ways in which a run can be bounded, and puts the heaviest into words. */
#include "config.h"

#include "core/report/summary.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/spans.h"
#include "core/model/names.h"
#include "core/report/format.h"

#include <glib/gi18n.h>

#define MOST_BY_IMPACT 5
#define MOST_OBJECTS 8
/* Shares of the path: worth the headline, worth a sentence, and as good as nothing. */
#define DAMNING 0.30
#define NOTABLE 0.10
#define NEGLIGIBLE 0.05

typedef struct {
  TlSummary *summary;
  TlRun *run;
  const TlProfileQuery *query;
  const TlProfileRow *total;
  GCancellable *cancellable;
  GPtrArray *scraps; /* the strings that the helpers below return */
} Writer;

static const char *keep(Writer *writer, char *text) {
  g_ptr_array_add(writer->scraps, text);
  return text;
}

static const char *length_of(Writer *writer, TlTime time) {
  return keep(writer, tl_time_format(time));
}

static double share_of(const Writer *writer, TlTime time) {
  return (double)time / (double)writer->total->time;
}

static const char *percent_of(Writer *writer, TlTime time) {
  return keep(writer, g_strdup_printf(_("%.0f%%"), 100 * share_of(writer, time)));
}

static const char *name_of(Writer *writer, const TlProfileRow *row) {
  return keep(writer, tl_group_distinct_name(writer->run, row->grouping, row->key));
}

static const char *place_of(Writer *writer, TlFrameId frame) {
  const char *location = keep(writer, tl_run_location_name(writer->run, frame));
  if (!tl_run_frame(writer->run, frame)->function)
    return location;
  const char *function = keep(writer, tl_run_function_name(writer->run, frame));
  /* Translators: a line and its function, as in "queue.c:41 in push". */
  return keep(writer, g_strdup_printf(_("%s in %s"), location, function));
}

/* The first sentence is the headline. */
G_GNUC_PRINTF(2, 3) static void say(Writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (writer->summary->headline)
    g_ptr_array_add(writer->summary->details, sentence);
  else
    writer->summary->headline = sentence;
}

static TlTime impact_of(const TlProfileRow *row) {
  return tl_profile_row_category(row, TL_CATEGORY_IMPACT);
}

static TlObjectType type_of(const Writer *writer, const TlProfileRow *row) {
  return tl_run_object(writer->run, tl_group_object(row->grouping, row->key))->type;
}

static const TlProfileRow *child_of(const TlProfileRow *row, guint index) {
  return row->children && index < row->children->len ? row->children->pdata[index] : NULL;
}

/* How much of one class's time an object is to blame for. A lock is to blame whenever it holds up
 * the path. A thread that waits for results while all processors work on them is no fault. */
static TlTime blame_in(const Writer *writer, const TlProfileRow *row, TlConcurrencyClass hue) {
  TlObjectType type = type_of(writer, row);
  if (!TL_KEY_ID(row->key) || !tl_object_type_takes_impact(type) ||
      (!tl_object_type_is_lock(type) && hue >= TL_CLASS_PARALLEL))
    return 0;
  return row->parts[hue][TL_CATEGORY_IMPACT] + row->parts[hue][TL_CATEGORY_OVERHEAD];
}

static TlTime blame_of(const Writer *writer, const TlProfileRow *row) {
  TlTime blame = 0;
  for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++)
    blame += blame_in(writer, row, hue);
  return blame;
}

static TlFrameId line_of_most_waiting(const TlProfileRow *row) {
  const TlProfileRow *most = NULL, *line;
  for (guint i = 0; (line = child_of(row, i)); i++)
    if (line->waits.total > (most ? most->waits.total : 0))
      most = line;
  return most ? TL_KEY_ID(most->key) : 0;
}

/* For at most MOST_OBJECTS, whose rows are given. */
static void find_lines(const Writer *writer, TlSummaryObject *objects, size_t count) {
  TlKey keys[MOST_OBJECTS] = {0};
  size_t on_path = 0;
  for (size_t i = 0; i < count; i++)
    if (objects[i].row->time)
      keys[on_path++] = objects[i].row->key;
  TlSitePair pairs[MOST_OBJECTS] = {0};
  tl_sites_first_pairs(writer->run, writer->query, keys, on_path, pairs, writer->cancellable);

  const TlSitePair *next = pairs;
  for (TlSummaryObject *object = objects; object < objects + count; object++) {
    TlSitePair pair = object->row->time ? *next++ : (TlSitePair){0};
    object->signal = tl_run_stack(writer->run, pair.signal_stack)->user_frame;
    object->wait = pair.impact || pair.overhead
                       ? tl_run_stack(writer->run, pair.wait_stack)->user_frame
                       : line_of_most_waiting(object->row);
  }
}

static const TlSummaryObject *find_listed(const Writer *writer, const TlProfileRow *row) {
  for (guint i = 0; i < writer->summary->top->len; i++)
    if (g_array_index(writer->summary->top, TlSummaryObject, i).row == row)
      return &g_array_index(writer->summary->top, TlSummaryObject, i);
  return NULL;
}

/* Those with most impact, and then those with most waiting. */
static void list_objects(Writer *writer) {
  GArray *top = writer->summary->top;
  while (top->len < MOST_OBJECTS) {
    const TlProfileRow *next = NULL, *row;
    for (guint i = 0; (row = child_of(writer->total, i)); i++) {
      if (!TL_KEY_ID(row->key) || !tl_object_type_takes_impact(type_of(writer, row)) ||
          find_listed(writer, row))
        continue;
      if (!next || row->waits.total > next->waits.total)
        next = row;
      if (top->len < MOST_BY_IMPACT && impact_of(row) > 0) {
        next = row;
        break;
      }
    }
    if (!next)
      break;
    TlSummaryObject object = {next};
    guint place = top->len;
    while (place && impact_of(g_array_index(top, TlSummaryObject, place - 1).row) < impact_of(next))
      place--;
    g_array_insert_val(top, place, object);
  }
  if (top->len)
    find_lines(writer, &g_array_index(top, TlSummaryObject, 0), top->len);
}

/* Gives each instant of the path to one verdict. Returns the object that is most to blame. */
static const TlProfileRow *weigh(const Writer *writer, TlTime weights[TL_N_VERDICTS]) {
  static const TlVerdict by_class[TL_N_CLASSES] = {TL_VERDICT_BLOCKED, TL_VERDICT_SERIAL,
                                                   TL_VERDICT_UNDER_SUBSCRIBED, TL_VERDICT_PARALLEL,
                                                   TL_VERDICT_OVER_SUBSCRIBED};
  bool alone = TL_LAST_ID(writer->run->threads) == 1;
  const TlProfileRow *worst = NULL, *row;
  for (guint i = 0; (row = child_of(writer->total, i)); i++) {
    for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++) {
      const TlTime *parts = row->parts[hue];
      TlTime blame = blame_in(writer, row, hue);
      weights[TL_VERDICT_OBJECT] += blame;
      weights[TL_VERDICT_BLOCKED] += parts[TL_CATEGORY_BLOCKING];
      weights[TL_VERDICT_OVERHEAD] += blame ? 0 : parts[TL_CATEGORY_OVERHEAD];
      weights[alone ? TL_VERDICT_SERIAL : by_class[hue]] +=
          parts[TL_CATEGORY_CRUISE] + (blame ? 0 : parts[TL_CATEGORY_IMPACT]);
    }
    if (blame_of(writer, row) > (worst ? blame_of(writer, worst) : 0))
      worst = row;
  }
  return worst;
}

static void say_lines(Writer *writer, const TlProfileRow *row) {
  const TlSummaryObject *listed = find_listed(writer, row);
  TlSummaryObject lines = listed ? *listed : (TlSummaryObject){row};
  if (!listed)
    find_lines(writer, &lines, 1);
  bool is_lock = tl_object_type_is_lock(type_of(writer, row));
  if (lines.signal && is_lock)
    say(writer, _("Its holder releases it at %s."), place_of(writer, lines.signal));
  else if (lines.signal)
    say(writer, _("It is signalled at %s."), place_of(writer, lines.signal));
  if (lines.wait)
    say(writer, _("The next thread waits for it at %s."), place_of(writer, lines.wait));
}

static void say_object(Writer *writer, const TlProfileRow *row, TlTime all_blame) {
  TlTime overhead = tl_profile_row_category(row, TL_CATEGORY_OVERHEAD);
  TlTime impact = impact_of(row);
  const char *whole = length_of(writer, writer->total->time);
  if (overhead > impact)
    say(writer, _("%s bounds the run: handing it from thread to thread takes %s of %s."),
        name_of(writer, row), percent_of(writer, overhead), whole);
  else
    say(writer, _("%s bounds the run: it holds up the critical path for %s of %s."),
        name_of(writer, row), percent_of(writer, impact), whole);
  say_lines(writer, row);

  TlTime asleep =
      row->states[TL_STATE_BLOCKED] - tl_profile_row_category(row, TL_CATEGORY_BLOCKING);
  if (asleep > impact / 2 && impact >= overhead)
    say(writer, _("The thread that keeps the other waiting is itself blocked for %s of that %s."),
        length_of(writer, asleep), length_of(writer, impact));
  if (share_of(writer, all_blame - blame_of(writer, row)) >= NOTABLE)
    say(writer, _("Other objects take another %s of the run."),
        percent_of(writer, all_blame - blame_of(writer, row)));
}

static void say_where_blocked(Writer *writer) {
  TlProfileQuery query = *writer->query;
  query.primary = TL_GROUP_SOURCE;
  query.secondary = TL_GROUP_NONE;
  g_autoptr(TlProfile) lines = tl_profile_new(writer->run, &query, writer->cancellable);
  TlFrameId frame = 0;
  TlTime most = 0;
  const TlProfileRow *row;
  for (guint i = 0; lines && (row = child_of(lines->total, i)); i++) {
    if (tl_profile_row_category(row, TL_CATEGORY_BLOCKING) > most) {
      most = tl_profile_row_category(row, TL_CATEGORY_BLOCKING);
      frame = TL_KEY_ID(row->key);
    }
  }
  if (frame)
    say(writer, _("It is blocked for %s at %s."), length_of(writer, most), place_of(writer, frame));
}

static void say_verdict(Writer *writer, TlTime weight) {
  const char *share = percent_of(writer, weight);
  const char *whole = length_of(writer, writer->total->time);
  switch (writer->summary->verdict) {
  case TL_VERDICT_OVERHEAD:
    say(writer, _("Starting and waking threads bounds the run: it takes %s of %s."), share, whole);
    break;
  case TL_VERDICT_BLOCKED:
    say(writer, _("The run is blocked on sleep, time-outs or I/O for %s of %s."), share, whole);
    say_where_blocked(writer);
    break;
  case TL_VERDICT_SERIAL:
    say(writer, _("The run is serial: one thread works alone for %s of %s."), share, whole);
    break;
  case TL_VERDICT_UNDER_SUBSCRIBED:
    say(writer, _("The run has too few busy threads: processors are left idle for %s of %s."),
        share, whole);
    break;
  default:
    say(writer,
        weight > writer->total->time / 4 * 3
            ? _("The run is well parallel: every processor has work for %s of %s.")
            : _("The run is partly parallel: every processor has work for %s of %s."),
        share, whole);
  }
}

/* The waiting that a profiler without a critical path would blame. Locks come first, since idle
 * workers wait on something in every program. */
static void say_off_path(Writer *writer) {
  const TlProfileRow *decoy = NULL, *row;
  bool is_lock = false;
  for (guint i = 0; (row = child_of(writer->total, i)); i++) {
    TlObjectType type = type_of(writer, row);
    if (!TL_KEY_ID(row->key) || !tl_object_type_takes_impact(type) || tl_object_type_is_io(type) ||
        share_of(writer, row->time) >= NEGLIGIBLE ||
        share_of(writer, row->waits.total) < NOTABLE * 2)
      continue;
    if (!decoy || tl_object_type_is_lock(type) > is_lock ||
        (tl_object_type_is_lock(type) == is_lock && row->waits.total > decoy->waits.total)) {
      decoy = row;
      is_lock = tl_object_type_is_lock(type);
    }
  }
  if (decoy)
    say(writer, _("Threads wait %s for %s, but off the critical path: its impact is %s."),
        length_of(writer, decoy->waits.total), name_of(writer, decoy),
        percent_of(writer, impact_of(decoy)));
}

static bool explain_emptiness(Writer *writer) {
  const TlRun *run = writer->run;
  TlTime unknown = writer->total->states[TL_STATE_UNKNOWN];
  if (writer->total->time && unknown <= writer->total->time / 2)
    return false;
  if (writer->total->time)
    say(writer, _("There is too little to go by: %s of the run was not observed."),
        percent_of(writer, unknown));
  else
    say(writer, "%s", tl_profile_why_empty(writer->summary->objects));
  for (guint i = 0; i < run->diagnostics->len; i++) {
    const TlDiagnostic *diagnostic = &g_array_index(run->diagnostics, TlDiagnostic, i);
    if (diagnostic->severity != TL_SEVERITY_INFO && diagnostic->text) {
      say(writer, "%s", keep(writer, g_utf8_make_valid(diagnostic->text, -1)));
      break;
    }
  }
  return true;
}

/* Where the last instant of a run means nothing, neither does the path that leads to it. */
static bool explain_endlessness(Writer *writer) {
  const TlRun *run = writer->run;
  if (!run->findings->len || !tl_profile_query_is_whole(writer->query, run))
    return false;
  const TlFinding *first = &g_array_index(run->findings, TlFinding, 0);
  bool hangs = tl_finding_is_hang(first);
  bool bounds_run = first->gain > 0 && !g_str_has_prefix(first->kind ? first->kind : "", "span");
  if (!hangs && (bounds_run || !tl_spans_judge_run(run)))
    return false;
  writer->summary->verdict = hangs ? TL_VERDICT_HANG : TL_VERDICT_SPANS;
  say(writer, "%s",
      hangs ? _("The program hangs: its threads wait for a lock that will never be free.")
      : run->stopped
          ? _("The run was stopped, so it is judged by what delays its requests or frames.")
          : _("The run mostly waits for work, so it is judged by what delays its requests or "
              "frames."));
  return true;
}

static void explain(Writer *writer) {
  TlSummary *summary = writer->summary;
  TlTime weights[TL_N_VERDICTS] = {0};
  const TlProfileRow *worst = weigh(writer, weights);
  TlTime crowded = weights[TL_VERDICT_OVER_SUBSCRIBED];
  weights[TL_VERDICT_PARALLEL] += crowded;
  weights[TL_VERDICT_OVER_SUBSCRIBED] = 0;
  for (TlVerdict verdict = 0; verdict < TL_N_VERDICTS; verdict++)
    if (weights[verdict] > weights[summary->verdict])
      summary->verdict = verdict;
  /* Being parallel for longer does not excuse an object that takes much of the run. */
  if (summary->verdict == TL_VERDICT_PARALLEL && worst &&
      share_of(writer, blame_of(writer, worst)) >= DAMNING)
    summary->verdict = TL_VERDICT_OBJECT;

  if (summary->verdict == TL_VERDICT_OBJECT && worst) {
    summary->object = worst;
    say_object(writer, worst, weights[TL_VERDICT_OBJECT]);
  } else {
    say_verdict(writer, weights[summary->verdict]);
    if (summary->verdict == TL_VERDICT_PARALLEL && crowded > weights[TL_VERDICT_PARALLEL] / 2) {
      summary->verdict = TL_VERDICT_OVER_SUBSCRIBED;
      say(writer, _("For %s of the run there are more busy threads than processors."),
          percent_of(writer, crowded));
    }
    if (worst && share_of(writer, blame_of(writer, worst)) >= NOTABLE) {
      say(writer, _("%s takes %s of the run."), name_of(writer, worst),
          percent_of(writer, blame_of(writer, worst)));
      say_lines(writer, worst);
    }
  }
  say_off_path(writer);
  if (TL_LAST_ID(writer->run->threads) == 1)
    say(writer, _("The program started no other thread."));
}

TlSummary *tl_summary_new(TlRun *run, const TlProfileQuery *query, GCancellable *cancellable) {
  TlProfileQuery by_object = query ? *query : TL_PROFILE_QUERY_ALL;
  by_object.scope = TL_SCOPE_PATH;
  by_object.primary = TL_GROUP_OBJECT;
  by_object.secondary = TL_GROUP_SOURCE;
  by_object.without_quantiles = true;
  g_autoptr(TlSummary) summary = g_new0(TlSummary, 1);
  summary->details = g_ptr_array_new_with_free_func(g_free);
  summary->top = g_array_new(false, false, sizeof(TlSummaryObject));
  summary->objects = tl_profile_new(run, &by_object, cancellable);
  if (!summary->objects)
    return NULL;

  g_autoptr(GPtrArray) scraps = g_ptr_array_new_with_free_func(g_free);
  Writer writer = {summary, run, &by_object, summary->objects->total, cancellable, scraps};
  list_objects(&writer);
  if (!explain_endlessness(&writer) && !explain_emptiness(&writer))
    explain(&writer);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&summary);
}

void tl_summary_free(TlSummary *summary) {
  g_free(summary->headline);
  g_ptr_array_unref(summary->details);
  g_array_unref(summary->top);
  g_clear_pointer(&summary->objects, tl_profile_unref);
  g_free(summary);
}

char *tl_summary_text(const TlSummary *summary) {
  GString *text = g_string_new(NULL);
  tl_format_append(TL_FORMAT_TEXT, text, summary->headline);
  for (guint i = 0; i < summary->details->len; i++)
    tl_format_append(TL_FORMAT_TEXT, g_string_append(text, "\n  "), summary->details->pdata[i]);
  return g_string_free(g_string_append_c(text, '\n'), false);
}
