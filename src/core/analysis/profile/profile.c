/* Hangs tallies on a tree of rows, adds the tree up and puts it in order. */
#include "config.h"

#include "core/analysis/profile/profile.h"

#include "core/analysis/profile/group-name.h"
#include "core/analysis/profile/level.h"
#include "core/analysis/profile/scan.h"
#include "core/analysis/profile/sieve.h"

#include <glib/gi18n.h>

typedef struct {
  TlProfileRow row;
  TlKey identity;
  uint64_t waits_seen; /* while finding quantiles */
} Node;

typedef struct {
  TlProfile *profile;
  TlKeys *keys;
  GHashTable *nodes; /* a set, by parent and identity */
} Builder;

static guint hash_node(gconstpointer data) {
  const Node *node = data;
  return g_direct_hash(node->row.parent) * 31 + (guint)node->identity;
}

static gboolean same_node(gconstpointer first, gconstpointer second) {
  const Node *a = first, *b = second;
  return a->row.parent == b->row.parent && a->identity == b->identity;
}

static void free_row(void *data) {
  TlProfileRow *row = data;
  g_clear_pointer(&row->children, g_ptr_array_unref);
  g_free(row);
}

static TlProfileRow *new_row(TlProfileRow *parent, TlGrouping grouping, TlTrailStep step) {
  Node *node = g_new(Node, 1);
  *node = (Node){{grouping, step.key, parent, .waits = {.median = -1, .p99 = -1}}, step.identity};
  return &node->row;
}

static TlProfileRow *find_child(Builder *builder, TlProfileRow *parent, TlGrouping grouping,
                                TlTrailStep step) {
  Node wanted;
  wanted.row.parent = parent;
  wanted.identity = step.identity;
  TlProfileRow *child = g_hash_table_lookup(builder->nodes, &wanted);
  if (!child) {
    child = new_row(parent, grouping, step);
    g_hash_table_add(builder->nodes, child);
    if (!parent->children)
      parent->children = g_ptr_array_new_with_free_func(free_row);
    g_ptr_array_add(parent->children, child);
  }
  return child;
}

static TlProfileRow *descend(Builder *builder, TlProfileRow *row, TlGrouping grouping, bool is_last,
                             const TlTally *tally) {
  if (grouping == TL_GROUP_NONE)
    return row;
  TlTrailStep trail[TL_MOST_CALLS + 1];
  uint32_t length = tl_keys_trail(builder->keys, grouping, tally, trail);
  /* A fold opens into the next grouping if there is one, and else into its members. */
  if (!is_last && trail[0].key & TL_KEY_FOLD)
    length = 1;
  for (uint32_t i = 0; i < length; i++) {
    row = find_child(builder, row, grouping, trail[i]);
    if (!row->stack && (row->parent->stack || tl_keys_goes_by_stack(grouping)))
      row->stack = tally->stack;
  }
  return row;
}

static TlProfileRow *find_leaf(Builder *builder, const TlTally *tally) {
  const TlProfileQuery *query = builder->profile->query;
  TlProfileRow *row =
      descend(builder, builder->profile->total, query->primary, !query->secondary, tally);
  return descend(builder, row, query->secondary, true, tally);
}

static void keep_longer(TlPlace *place, TlPlace other) {
  if (tl_place_length(other) > tl_place_length(*place))
    *place = other;
}

static void add_time(TlProfileRow *row, const TlTally *tally) {
  row->time += tally->time + tally->ready;
  row->states[tally->state] += tally->time;
  row->states[TL_STATE_READY] += tally->ready;
}

static void add_path(Builder *builder, const TlTallyTable *table) {
  for (uint32_t i = 0; i < table->length; i++) {
    const TlTally *tally = &table->tallies[i];
    TlProfileRow *row = find_leaf(builder, tally);
    add_time(row, tally);
    row->parts[tally->concurrency][tally->category] += tally->time;
    keep_longer(&row->longest_stretch, tl_tally_longest(tally));
  }
}

/* Returns each tally's row, or NULL where it has none. */
static TlProfileRow **add_threads(Builder *builder, const TlTallyTable *table) {
  bool for_time = builder->profile->query->scope == TL_SCOPE_THREADS;
  TlProfileRow **leaves = g_new0(TlProfileRow *, table->length);
  for (uint32_t i = 0; i < table->length; i++) {
    const TlTally *tally = &table->tallies[i];
    if (!for_time && !tally->bucket && table->detail & TL_DETAIL_SITE)
      continue;
    TlProfileRow *row = leaves[i] = find_leaf(builder, tally);
    if (for_time)
      add_time(row, tally);
    if (tally->bucket && builder->profile->has_waits) {
      row->waits.count += tally->count;
      row->waits.total += tally->time + tally->ready;
      keep_longer(&row->waits.longest, tl_tally_longest(tally));
    }
  }
  return leaves;
}

static void add_up(TlProfileRow *row) {
  for (guint i = 0; row->children && i < row->children->len; i++) {
    TlProfileRow *child = row->children->pdata[i];
    add_up(child);
    row->time += child->time;
    for (TlState state = 0; state < TL_N_STATES; state++)
      row->states[state] += child->states[state];
    for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++)
      for (TlCategory category = 0; category < TL_N_CATEGORIES; category++)
        row->parts[hue][category] += child->parts[hue][category];
    row->waits.count += child->waits.count;
    row->waits.total += child->waits.total;
    keep_longer(&row->waits.longest, child->waits.longest);
    keep_longer(&row->longest_stretch, child->longest_stretch);
  }
}

/* Takes the tallies from the shortest waits to the longest, so that no row needs a histogram. */
static void find_quantiles(const TlTallyTable *table, TlProfileRow **leaves, bool fine) {
  g_autofree uint32_t *heads = g_new0(uint32_t, TL_N_BUCKETS);
  g_autofree uint32_t *nexts = g_new(uint32_t, table->length);
  for (uint32_t i = 0; i < table->length; i++) {
    nexts[i] = heads[table->tallies[i].bucket];
    heads[table->tallies[i].bucket] = i + 1;
  }
  for (uint32_t bucket = 1; bucket < TL_N_BUCKETS; bucket++) {
    for (uint32_t link = heads[bucket]; link; link = nexts[link - 1]) {
      const TlTally *tally = &table->tallies[link - 1];
      for (TlProfileRow *row = leaves[link - 1]; row && tally->count; row = row->parent) {
        uint64_t seen = ((Node *)row)->waits_seen += tally->count;
        if (row->waits.median < 0 && seen * 2 >= row->waits.count)
          row->waits.median = tl_tally_typical_length(tally, fine);
        /* Within a bucket the order is arbitrary, and this must not undercut the median. */
        if (row->waits.p99 < 0 && seen * 100 >= row->waits.count * 99)
          row->waits.p99 = MAX(tl_tally_typical_length(tally, fine), row->waits.median);
      }
    }
  }
}

static int compare_rows(gconstpointer first, gconstpointer second, void *data) {
  const TlProfileRow *a = *(TlProfileRow *const *)first, *b = *(TlProfileRow *const *)second;
  bool of_path = ((const TlProfileQuery *)data)->scope == TL_SCOPE_PATH;
  bool by_impact = a->grouping == TL_GROUP_OBJECT || a->grouping == TL_GROUP_TYPE;
  TlTime differences[] = {
      (TL_KEY_ID(b->key) != 0) - (TL_KEY_ID(a->key) != 0),
      of_path ? 0 : b->waits.total - a->waits.total,
      by_impact ? tl_profile_row_category(b, TL_CATEGORY_IMPACT) -
                      tl_profile_row_category(a, TL_CATEGORY_IMPACT)
                : 0,
      b->time - a->time,
      b->waits.total - a->waits.total,
  };
  for (size_t i = 0; a->grouping != TL_GROUP_CONCURRENCY && i < G_N_ELEMENTS(differences); i++)
    if (differences[i])
      return differences[i] < 0 ? -1 : 1;
  TlKey left = ((const Node *)a)->identity, right = ((const Node *)b)->identity;
  return (left > right) - (left < right);
}

/* A function's own time needs a row only beside its callees. */
static void drop_lone_self(TlProfileRow *row) {
  TlProfileRow *only = row->children->len == 1 ? row->children->pdata[0] : NULL;
  if (!only || !tl_grouping_is_tree(only->grouping) || ((Node *)only)->identity || !only->key)
    return;
  g_autoptr(GPtrArray) dropped = row->children;
  row->children = g_steal_pointer(&only->children);
  for (guint i = 0; row->children && i < row->children->len; i++)
    ((TlProfileRow *)row->children->pdata[i])->parent = row;
}

static void arrange(TlProfileRow *row, TlProfileQuery *query) {
  if (row->children)
    drop_lone_self(row);
  if (!row->children)
    return;
  g_ptr_array_sort_with_data(row->children, compare_rows, query);
  for (guint i = 0; i < row->children->len; i++)
    arrange(row->children->pdata[i], query);
}

static bool groups_by(const TlProfileQuery *query, TlGrouping grouping) {
  return query->primary == grouping || query->secondary == grouping;
}

TlProfile *tl_profile_new(TlRun *run, const TlProfileQuery *query, GCancellable *cancellable) {
  g_autoptr(TlProfile) profile = g_atomic_rc_box_new0(TlProfile);
  profile->run = tl_run_ref(run);
  profile->query = tl_profile_query_copy(query);
  profile->total = new_row(NULL, TL_GROUP_NONE, (TlTrailStep){0});

  g_autoptr(TlKeys) keys = tl_keys_new(run, query->filters);
  g_autoptr(GHashTable) nodes = g_hash_table_new(hash_node, same_node);
  Builder builder = {profile, keys, nodes};
  TlSieve sieve = {run, query, keys, cancellable};
  profile->has_waits = query->scope < TL_SCOPE_CPU && tl_sieve_counts_waits(&sieve) &&
                       !groups_by(query, TL_GROUP_CONCURRENCY) &&
                       !groups_by(query, TL_GROUP_CATEGORY);
  TlDetail detail =
      tl_keys_grouping_detail(query->primary) | tl_keys_grouping_detail(query->secondary);

  if (query->scope != TL_SCOPE_THREADS) {
    g_auto(TlTallyTable) path = {detail};
    tl_sieve_gather(&sieve, query->scope, &path);
    add_path(&builder, &path);
  }
  bool by_length = profile->has_waits && !query->without_quantiles;
  g_auto(TlTallyTable) threads = {detail | (by_length ? TL_DETAIL_LENGTH : 0)};
  if (query->scope == TL_SCOPE_THREADS || profile->has_waits)
    tl_sieve_gather(&sieve, TL_SCOPE_THREADS, &threads);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  g_autofree TlProfileRow **leaves = add_threads(&builder, &threads);
  add_up(profile->total);
  if (threads.detail & TL_DETAIL_LENGTH)
    find_quantiles(&threads, leaves, tl_scan_is_small(run));
  arrange(profile->total, profile->query);
  return g_steal_pointer(&profile);
}

TlProfile *tl_profile_ref(TlProfile *profile) {
  return g_atomic_rc_box_acquire(profile);
}

static void clear_profile(void *data) {
  TlProfile *profile = data;
  free_row(profile->total);
  tl_profile_query_free(profile->query);
  tl_run_unref(profile->run);
}

void tl_profile_unref(TlProfile *profile) {
  g_atomic_rc_box_release_full(profile, clear_profile);
}

const char *tl_profile_why_empty(const TlProfile *profile) {
  if (!profile->run->wall || !TL_LAST_ID(profile->run->threads))
    return _("No thread was recorded.");
  if (profile->query->scope >= TL_SCOPE_CPU)
    return _("No sample of a running thread is within the range and passes the filters. Threads "
             "are sampled only where the system allows it, and not while they wait very often.");
  return profile->query->scope == TL_SCOPE_PATH
             ? _("None of the critical path is within the range and passes the filters.")
             : _("No thread’s time is within the range and passes the filters.");
}

const TlCategory tl_profile_category_order[TL_N_CATEGORIES] = {
    TL_CATEGORY_IMPACT, TL_CATEGORY_OVERHEAD, TL_CATEGORY_BLOCKING, TL_CATEGORY_CRUISE};

char *tl_profile_row_note(const TlProfile *profile, const TlProfileRow *row) {
  if (row->grouping == TL_GROUP_CONCURRENCY)
    return g_strdup(tl_term_label(TL_TERMS_CLASS, tl_profile_level_class(profile, row)));
  return tl_group_note(profile->run, row->grouping, row->key);
}

TlTime tl_profile_row_category(const TlProfileRow *row, TlCategory category) {
  TlTime time = 0;
  for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++)
    time += row->parts[hue][category];
  return time;
}

TlTime tl_profile_row_class(const TlProfileRow *row, TlConcurrencyClass concurrency) {
  TlTime time = 0;
  for (TlCategory category = 0; category < TL_N_CATEGORIES; category++)
    time += row->parts[concurrency][category];
  return time;
}

void tl_profile_row_narrow(const TlProfileRow *row, GArray *filters) {
  if (!row->parent)
    return;
  tl_profile_row_narrow(row->parent, filters);
  tl_filters_add(filters, &(TlFilter){row->grouping, row->key});
}

TlConcurrencyClass tl_profile_level_class(const TlProfile *profile, const TlProfileRow *row) {
  uint32_t cpus = profile->query->cpus ? profile->query->cpus : profile->run->cpus;
  TlConcurrencyClass longest = tl_concurrency_class(tl_level_least((uint8_t)row->key), cpus);
  for (TlConcurrencyClass hue = 0; hue < TL_N_CLASSES; hue++)
    if (tl_profile_row_class(row, hue) > tl_profile_row_class(row, longest))
      longest = hue;
  return longest;
}
