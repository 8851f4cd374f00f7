#include "config.h"

#include "core/report/comparison.h"

#include "core/analysis/profile/profile.h"
#include "core/analysis/spans.h"
#include "core/model/names.h"

#include <glib/gi18n.h>

/* Of the reference's length: a part that is smaller on both sides is left out. */
#define NEGLIGIBLE 0.01

typedef struct {
  double sum, squares, latest;
} Samples;

typedef struct {
  const char *kind, *measure;
  char *name;
  bool decides;  /* whether the run has got worse */
  GArray *sides; /* Samples */
} Part;

struct TlComparison {
  GPtrArray *names, *parts;
  GArray *runs; /* guint, by side */
  GHashTable *keys;
};

static void part_free(void *data) {
  Part *part = data;
  g_free(part->name);
  g_array_unref(part->sides);
  g_free(part);
}

TlComparison *tl_comparison_new(void) {
  TlComparison comparison = {g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(part_free),
                             g_array_new(false, true, sizeof(guint)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return g_memdup2(&comparison, sizeof comparison);
}

void tl_comparison_free(TlComparison *comparison) {
  g_ptr_array_unref(comparison->names);
  g_ptr_array_unref(comparison->parts);
  g_array_unref(comparison->runs);
  g_hash_table_unref(comparison->keys);
  g_free(comparison);
}

void tl_comparison_add_side(TlComparison *comparison, const char *name) {
  g_ptr_array_add(comparison->names, g_strdup(name));
  g_array_set_size(comparison->runs, comparison->names->len);
}

static Samples *samples_of(const Part *part, guint side) {
  g_array_set_size(part->sides, MAX(part->sides->len, side + 1));
  return &g_array_index(part->sides, Samples, side);
}

/* Takes name. Several of one run that match are added up. */
static void add(TlComparison *comparison, Part wanted, const char *match, TlTime time) {
  char *key = g_strjoin("\n", wanted.kind, wanted.measure, match, NULL);
  Part *part = g_hash_table_lookup(comparison->keys, key);
  if (part) {
    g_free(wanted.name);
  } else {
    wanted.sides = g_array_new(false, true, sizeof(Samples));
    g_ptr_array_add(comparison->parts, part = g_memdup2(&wanted, sizeof wanted));
  }
  g_hash_table_insert(comparison->keys, key, part);
  samples_of(part, comparison->names->len - 1)->latest += (double)time;
}

static char *family_of(const TlRun *run, const TlObject *object) {
  const TlFrame *frame = tl_run_user_frame(run, object->created_stack);
  return object->variable || !frame->function
             ? NULL
             : g_strdup_printf("%d %s", object->type, frame->function);
}

/* For each type and function: the lines at which objects without a variable were made. */
static GHashTable *list_lines(const TlRun *run) {
  GHashTable *families =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    g_autofree char *family = family_of(run, tl_run_object(run, id));
    if (family && !g_hash_table_contains(families, family))
      g_hash_table_insert(families, g_strdup(family), g_hash_table_new(NULL, NULL));
    if (family)
      g_hash_table_add(
          g_hash_table_lookup(families, family),
          GUINT_TO_POINTER(tl_run_user_frame(run, tl_run_object(run, id)->created_stack)->line));
  }
  return families;
}

static void add_object(TlComparison *comparison, const TlRun *run, GHashTable *families, Part part,
                       TlObjectId id, TlTime time) {
  const TlObject *object = tl_run_object(run, id);
  g_autofree char *family = family_of(run, object);
  g_autoptr(GList) lines =
      family ? g_hash_table_get_keys(g_hash_table_lookup(families, family)) : NULL;
  unsigned order = 0;
  for (GList *line = lines; line; line = line->next)
    order += GPOINTER_TO_UINT(line->data) < tl_run_user_frame(run, object->created_stack)->line;
  part.name = tl_run_object_name(run, id);
  g_autofree char *match = family ? g_strdup_printf("%s %u", family, order) : g_strdup(part.name);
  add(comparison, part, match, time);
}

static void add_threads(TlComparison *comparison, TlRun *run) {
  TlProfileQuery query = {TL_SCOPE_PATH, TL_GROUP_THREAD, .range = TL_RANGE_ALL,
                          .without_quantiles = true};
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  const GPtrArray *rows = profile->total->children;
  for (guint i = 0; rows && i < rows->len; i++) {
    const TlProfileRow *row = rows->pdata[i];
    if (!TL_KEY_ID(row->key))
      continue;
    char *name = tl_run_thread_name(run, TL_KEY_ID(row->key));
    strrchr(name, '(')[-1] = '\0';
    add(comparison, (Part){N_("thread"), N_("on path"), name}, name, row->time);
  }
}

void tl_comparison_add_run(TlComparison *comparison, TlRun *run) {
  bool by_spans = tl_spans_judge_run(run);
  g_autoptr(GHashTable) families = list_lines(run);
  add(comparison, (Part){N_("run"), N_("elapsed"), g_strdup(_("whole run")), !run->stopped}, "",
      run->wall);
  g_autoptr(GArray) kinds = by_spans ? tl_spans_summarise(run) : NULL;
  for (guint i = 0; kinds && i < kinds->len; i++) {
    const TlSpanKind *kind = &g_array_index(kinds, TlSpanKind, i);
    add_object(comparison, run, families, (Part){N_("span"), N_("p99"), NULL, i == 0}, kind->object,
               kind->p99);
    add_object(comparison, run, families, (Part){N_("span"), N_("median")}, kind->object,
               kind->median);
    add_object(comparison, run, families, (Part){N_("span"), N_("interval")}, kind->object,
               run->wall / (TlTime)kind->count);
  }
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    const TlObject *object = tl_run_object(run, id);
    if (!object->waits || !tl_object_type_takes_impact(object->type))
      continue;
    add_object(comparison, run, families, (Part){N_("object"), N_("impact")}, id, object->impact);
    add_object(comparison, run, families, (Part){N_("object"), N_("wait")}, id, object->wait_time);
  }
  for (uint32_t id = 1; id <= TL_LAST_ID(run->regions); id++)
    add_object(comparison, run, families, (Part){N_("region"), N_("elapsed")},
               tl_run_region(run, id)->object, tl_run_region(run, id)->elapsed);
  add_threads(comparison, run);

  guint side = comparison->names->len - 1;
  g_array_index(comparison->runs, guint, side)++;
  for (guint i = 0; i < comparison->parts->len; i++) {
    Samples *samples = samples_of(comparison->parts->pdata[i], side);
    *samples = (Samples){samples->sum + samples->latest,
                         samples->squares + samples->latest * samples->latest};
  }
}

typedef struct {
  double before, after;
  int beyond_noise; /* -1 without repeats */
} Change;

/* Welch's test at about 95%, with the degrees of freedom of the side that has fewer runs. */
static Change change_of(const TlComparison *comparison, const Part *part, guint side) {
  static const double critical[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.2};
  double means[2], variance = 0;
  guint fewest = G_MAXUINT;
  for (guint i = 0; i < 2; i++) {
    guint runs = g_array_index(comparison->runs, guint, i * side);
    const Samples *samples = samples_of(part, i * side);
    means[i] = samples->sum / MAX(runs, 1);
    variance +=
        MAX(samples->squares - samples->sum * means[i], 0) / MAX(runs - 1, 1) / MAX(runs, 1);
    fewest = MIN(fewest, runs);
  }
  return (Change){means[0], means[1],
                  fewest < 2
                      ? -1
                      : fabs(means[1] - means[0]) >
                            critical[MIN(fewest - 2, G_N_ELEMENTS(critical) - 1)] * sqrt(variance)};
}

TlSheet *tl_comparison_sheet(const TlComparison *comparison) {
  TlSheet *sheet = tl_sheet_new(_("Comparison"), (TlColumn[]){{"run", _("Run")},
                                                              {"kind", _("Kind")},
                                                              {"name", _("Name")},
                                                              {"measure", _("Measure")},
                                                              {"reference_ns", _("Reference")},
                                                              {"time_ns", _("This run")},
                                                              {"change", _("Change")},
                                                              {"noise", _("Noise")},
                                                              {NULL}});
  for (guint side = 1; side < comparison->names->len; side++) {
    double least = NEGLIGIBLE * change_of(comparison, comparison->parts->pdata[0], side).before;
    for (guint i = 0; i < comparison->parts->len; i++) {
      const Part *part = comparison->parts->pdata[i];
      Change change = change_of(comparison, part, side);
      if (MAX(change.before, change.after) < (g_str_equal(part->kind, "span") ? 1 : least))
        continue;
      tl_sheet_add_row(
          sheet,
          (TlCell[]){tl_sheet_text(sheet, g_strdup(comparison->names->pdata[side])),
                     tl_cell_text(_(part->kind)), tl_sheet_text(sheet, g_strdup(part->name)),
                     tl_cell_text(_(part->measure)), tl_cell_time((TlTime)change.before),
                     tl_cell_time((TlTime)change.after),
                     change.before > 0 ? tl_cell_share(change.after / change.before - 1)
                                       : tl_cell_null(),
                     tl_cell_text(change.beyond_noise < 0 ? NULL
                                  : change.beyond_noise   ? _("beyond")
                                                          : _("within"))},
          (TlSheetLink){0});
    }
  }
  return sheet;
}

double tl_comparison_worst_regression(const TlComparison *comparison) {
  double worst = 0;
  for (guint side = 1; side < comparison->names->len; side++) {
    for (guint i = 0; i < comparison->parts->len; i++) {
      const Part *part = comparison->parts->pdata[i];
      Change change = change_of(comparison, part, side);
      if (part->decides && change.beyond_noise && change.before > 0)
        worst = MAX(worst, change.after / change.before - 1);
    }
  }
  return worst;
}
