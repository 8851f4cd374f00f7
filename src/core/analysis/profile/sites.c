/* Adds up time by pair of stacks and by line of one file. */
#include "core/analysis/profile/sites.h"

#include "core/analysis/profile/sieve.h"

static int compare_pairs(gconstpointer first, gconstpointer second) {
  const TlSitePair *a = first, *b = second;
  TlTime difference = a->impact != b->impact ? b->impact - a->impact : b->overhead - a->overhead;
  return (difference > 0) - (difference < 0);
}

static TlTallyTable gather_path(const TlRun *run, const TlProfileQuery *query,
                                GCancellable *cancellable) {
  g_autoptr(TlKeys) keys = tl_keys_new(run, query->filters);
  TlTallyTable path = {TL_DETAIL_SITE | TL_DETAIL_PAIR};
  tl_sieve_gather(&(TlSieve){run, query, keys, cancellable}, TL_SCOPE_PATH, &path);
  return path;
}

/* With keys, only of the tallies of one object or fold. */
static GArray *pairs_of(const TlTallyTable *path, TlKeys *keys, TlKey object) {
  GArray *pairs = g_array_new(false, true, sizeof(TlSitePair));
  g_auto(TlTallyTable) distinct = {path->detail};
  for (uint32_t i = 0; i < path->length; i++) {
    const TlTally *tally = &path->tallies[i];
    bool is_impact = tally->category == TL_CATEGORY_IMPACT;
    if ((!is_impact && tally->category != TL_CATEGORY_OVERHEAD) ||
        (keys && !tl_keys_match(keys, &(TlFilter){TL_GROUP_OBJECT, object}, tally)))
      continue;
    TlTally key = {.stack = is_impact ? tally->stack : tally->other_stack,
                   .other_stack = is_impact ? tally->other_stack : tally->stack};
    uint32_t index = tl_tally_table_add(&distinct, &key, 1);
    g_array_set_size(pairs, distinct.length);
    TlSitePair *pair = &g_array_index(pairs, TlSitePair, index);
    pair->signal_stack = key.stack;
    pair->wait_stack = key.other_stack;
    *(is_impact ? &pair->impact : &pair->overhead) += tally->time;
    if (tally->longest > tl_place_length(pair->longest)) {
      pair->object = tally->object;
      pair->longest = tl_tally_longest(tally);
    }
  }
  g_array_sort(pairs, compare_pairs);
  return pairs;
}

GArray *tl_sites_pairs(const TlRun *run, const TlProfileQuery *query, GCancellable *cancellable) {
  g_auto(TlTallyTable) path = gather_path(run, query, cancellable);
  return g_cancellable_is_cancelled(cancellable) ? NULL : pairs_of(&path, NULL, 0);
}

static bool chooses_objects(const TlRun *run, const GArray *filters) {
  for (guint i = 0; i < filters->len; i++) {
    const TlFilter *filter = &g_array_index(filters, TlFilter, i);
    if (filter->grouping == TL_GROUP_OBJECT && !filter->exclude && !tl_filter_is_span(filter, run))
      return true;
  }
  return false;
}

void tl_sites_first_pairs(const TlRun *run, const TlProfileQuery *query, const TlKey *objects,
                          size_t count, TlSitePair *firsts, GCancellable *cancellable) {
  if (!count)
    return;
  g_autoptr(TlProfileQuery) narrow = tl_profile_query_copy(query);
  /* A further filter would widen a choice of objects that is already made. */
  if (!chooses_objects(run, narrow->filters))
    for (size_t i = 0; i < count; i++)
      g_array_append_vals(narrow->filters, &(TlFilter){TL_GROUP_OBJECT, objects[i]}, 1);
  g_auto(TlTallyTable) path = gather_path(run, narrow, cancellable);

  g_autoptr(TlKeys) keys = tl_keys_new(run, NULL);
  for (size_t i = 0; i < count; i++) {
    g_autoptr(GArray) pairs = pairs_of(&path, keys, objects[i]);
    firsts[i] = pairs->len ? g_array_index(pairs, TlSitePair, 0) : (TlSitePair){0};
  }
}

static int compare_lines(gconstpointer first, gconstpointer second) {
  uint32_t a = ((const TlSiteLine *)first)->line, b = ((const TlSiteLine *)second)->line;
  return (a > b) - (a < b);
}

/* Appends amount once for each distinct line on the stack. */
static void add_lines(GArray *lines, const TlRun *run, TlStackId stack, const uint32_t *frame_lines,
                      TlSiteLine amount) {
  guint first = lines->len;
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  for (uint32_t i = 0; i < depth; i++) {
    amount.line = frame_lines[frames[i]];
    bool is_new = amount.line != 0;
    for (guint j = first; is_new && j < lines->len; j++)
      is_new = g_array_index(lines, TlSiteLine, j).line != amount.line;
    if (is_new)
      g_array_append_val(lines, amount);
  }
}

static void merge_lines(GArray *lines) {
  g_array_sort(lines, compare_lines);
  guint length = 0;
  for (guint i = 0; i < lines->len; i++) {
    TlSiteLine line = g_array_index(lines, TlSiteLine, i);
    if (length && g_array_index(lines, TlSiteLine, length - 1).line == line.line) {
      g_array_index(lines, TlSiteLine, length - 1).impact += line.impact;
      g_array_index(lines, TlSiteLine, length - 1).wait += line.wait;
      g_array_index(lines, TlSiteLine, length - 1).cpu += line.cpu;
    } else {
      g_array_index(lines, TlSiteLine, length++) = line;
    }
  }
  g_array_set_size(lines, length);
}

GArray *tl_sites_lines(const TlRun *run, const TlProfileQuery *query, TlSiteLocator *locate,
                       const void *data, GCancellable *cancellable) {
  g_autoptr(TlKeys) keys = tl_keys_new(run, query->filters);
  TlSieve sieve = {run, query, keys, cancellable};
  g_auto(TlTallyTable) table = {TL_DETAIL_SITE};
  tl_sieve_gather(&sieve, TL_SCOPE_PATH, &table);
  if (tl_sieve_counts_waits(&sieve))
    tl_sieve_gather(&sieve, TL_SCOPE_THREADS, &table);
  g_auto(TlTallyTable) samples = {TL_DETAIL_SITE};
  tl_sieve_gather(&sieve, TL_SCOPE_CPU, &samples);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;

  g_autofree uint32_t *frame_lines = g_new0(uint32_t, run->frames->len);
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++)
    frame_lines[id] = locate(tl_run_frame(run, id), data);
  GArray *lines = g_array_new(false, false, sizeof(TlSiteLine));
  for (uint32_t i = 0; i < samples.length; i++)
    add_lines(lines, run, samples.tallies[i].stack, frame_lines,
              (TlSiteLine){.cpu = samples.tallies[i].time});
  for (uint32_t i = 0; i < table.length; i++) {
    const TlTally *tally = &table.tallies[i];
    if (tally->bucket)
      add_lines(lines, run, tally->stack, frame_lines,
                (TlSiteLine){.wait = tally->time + tally->ready});
    else if (tally->category == TL_CATEGORY_IMPACT)
      add_lines(lines, run, tally->stack, frame_lines, (TlSiteLine){.impact = tally->time});
  }
  merge_lines(lines);
  return lines;
}
