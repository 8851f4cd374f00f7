/* Picks lanes, sorts them among their siblings, and walks the tree that they make. */
#include "gui/timeline/rows.h"

#include "core/analysis/profile/filter.h"

#include <string.h>

#define LARGEST_OPEN_FAMILY 8

TlRows *tl_rows_new(TlLanes *lanes) {
  guint n = lanes->table->len;
  TlRows *rows = g_new(TlRows, 1);
  *rows = (TlRows){.lanes = tl_lanes_ref(lanes),
                   .shown = g_array_new(false, false, sizeof(TlRow)),
                   .flags = g_new0(uint8_t, n),
                   .row_of = g_new(int, n),
                   .names = g_new0(char *, n),
                   .plain_names = g_new0(char *, n)};
  for (TlLaneId id = 0; id < n; id++) {
    const TlLane *lane = tl_lanes_get(lanes, id);
    if (lane->kind == TL_LANE_LAUNCHER ||
        (lane->kind == TL_LANE_FAMILY && lane->members > LARGEST_OPEN_FAMILY))
      rows->flags[id] = TL_LANE_FOLDED;
    rows->row_of[id] = -1;
  }
  return rows;
}

void tl_rows_free(TlRows *rows) {
  for (TlLaneId id = 0; id < rows->lanes->table->len; id++) {
    g_free(rows->names[id]);
    g_free(rows->plain_names[id]);
  }
  g_free(rows->names);
  g_free(rows->plain_names);
  g_free(rows->row_of);
  g_free(rows->flags);
  g_array_unref(rows->shown);
  tl_lanes_unref(rows->lanes);
  g_free(rows);
}

const char *tl_rows_name(TlRows *rows, TlLaneId lane) {
  if (!rows->names[lane])
    rows->names[lane] = g_strdelimit(tl_lanes_name(rows->lanes, lane), "\n\r\t", ' ');
  return rows->names[lane];
}

static char *make_plain(const char *text) {
  if (g_str_is_ascii(text))
    return g_ascii_strdown(text, -1);
  g_autofree char *folded = g_utf8_casefold(text, -1);
  return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
}

static const char *plain_name(TlRows *rows, TlLaneId lane) {
  if (!rows->plain_names[lane])
    rows->plain_names[lane] = make_plain(tl_rows_name(rows, lane));
  return rows->plain_names[lane];
}

static TlLaneId parent_of(const TlRows *rows, TlLaneId lane) {
  return tl_lanes_get(rows->lanes, lane)->parent;
}

/* Whether filter is about lanes like this one, and if so whether it names it. */
static bool filter_applies(const TlFilter *filter, const TlLanes *lanes, const TlLane *lane,
                           bool *matches) {
  const TlRun *run = lanes->run;
  TlProcessId process = tl_run_thread(run, lane->thread)->process;
  if (lane->thread &&
      (filter->grouping == TL_GROUP_THREAD || filter->grouping == TL_GROUP_PROCESS)) {
    TlKey key = filter->grouping == TL_GROUP_THREAD ? lane->thread : process;
    *matches = filter->key == (tl_run_process(run, process)->launcher ? TL_KEY_LAUNCHER : key);
    return true;
  }
  if (filter->grouping == TL_GROUP_TYPE) {
    *matches = filter->key == 1 + (TlKey)tl_run_object(run, lane->object)->type;
  } else if (filter->key & TL_KEY_FOLD) {
    const TlObject *first = tl_run_object(run, (TlObjectId)filter->key);
    const TlFrame *one = tl_run_user_frame(run, first->created_stack);
    const TlFrame *other = tl_run_user_frame(run, tl_run_object(run, lane->object)->created_stack);
    *matches = one->line == other->line && g_strcmp0(one->file, other->file) == 0;
  } else {
    *matches = filter->key == lane->object;
  }
  return lane->object && (filter->grouping == TL_GROUP_OBJECT || filter->grouping == TL_GROUP_TYPE);
}

static bool passes_filters(const GArray *filters, const TlLanes *lanes, const TlLane *lane) {
  unsigned asked = 0, answered = 0;
  for (guint i = 0; filters && i < filters->len; i++) {
    const TlFilter *filter = &g_array_index(filters, TlFilter, i);
    bool matches = false;
    if (!filter_applies(filter, lanes, lane, &matches))
      continue;
    if (filter->exclude && matches)
      return false;
    asked |= (unsigned)!filter->exclude << filter->grouping;
    answered |= (unsigned)matches << filter->grouping;
  }
  return asked == answered;
}

typedef struct {
  TlRows *rows;
  const TlArrangement *arrangement;
  TlLayer *const *layers;
  char *search;
  TlTime *weights; /* by lane; the heaviest comes first */
  guint *children; /* by lane: 1 + where its children start in picked, or 0 */
  GArray *picked;  /* TlLaneId */
} Arranger;

static bool is_wanted(const Arranger *self, TlLaneId id) {
  TlRows *rows = self->rows;
  const TlLane *lane = tl_lanes_get(rows->lanes, id);
  if (self->arrangement->by_object ? !tl_run_object(rows->lanes->run, lane->object)->waits
                                   : !lane->thread)
    return false;
  const TlLayer *path = self->layers[tl_layer_of_path(rows->lanes, id)];
  if (lane->members || (self->arrangement->path_only && path && !tl_layer_track(path, id)))
    return false;
  bool named = !self->search;
  for (TlLaneId up = id; up != TL_LANE_WHOLE; up = parent_of(rows, up)) {
    if (rows->flags[up] & (TL_LANE_HIDDEN | TL_LANE_PINNED))
      return false;
    named = named || strstr(plain_name(rows, up), self->search);
  }
  return named && passes_filters(self->arrangement->filters, rows->lanes, lane);
}

static TlTime weigh(const Arranger *self, TlLaneId id) {
  const TlLane *lane = tl_lanes_get(self->rows->lanes, id);
  const TlObject *object = tl_run_object(self->rows->lanes->run, lane->object);
  if (self->arrangement->sort == TL_SORT_PATH)
    return tl_track_busy_time(
        tl_layer_track(self->layers[tl_layer_of_path(self->rows->lanes, id)], id));
  if (self->arrangement->sort != TL_SORT_WAITING)
    return object->impact;
  TlMix activity = tl_track_mix(tl_layer_track(self->layers[TL_LAYER_ACTIVITY], id), TL_RANGE_ALL);
  return object->wait_time + activity.time[TL_ACTIVITY_WAITING] +
         activity.time[TL_ACTIVITY_SPINNING];
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_lanes(const void *one, const void *other, void *data) {
  const Arranger *self = data;
  const TlRun *run = self->rows->lanes->run;
  TlLaneId a = *(const TlLaneId *)one, b = *(const TlLaneId *)other;
  const TlLane *x = tl_lanes_get(self->rows->lanes, a), *y = tl_lanes_get(self->rows->lanes, b);
  if (x->parent != y->parent)
    return COMPARE(x->parent, y->parent);
  if (self->arrangement->sort == TL_SORT_NAME)
    return strverscmp(plain_name(self->rows, a), plain_name(self->rows, b));
  if (self->weights[a] != self->weights[b])
    return COMPARE(self->weights[b], self->weights[a]);
  if (x->object)
    return COMPARE(tl_run_object(run, y->object)->wait_time,
                   tl_run_object(run, x->object)->wait_time);
  return COMPARE(tl_run_thread(run, x->thread)->created, tl_run_thread(run, y->thread)->created);
}

static void pick(Arranger *self) {
  TlRows *rows = self->rows;
  g_autofree bool *is_picked = g_new0(bool, rows->lanes->table->len);
  for (TlLaneId id = 1; id < rows->lanes->table->len; id++) {
    if (!is_wanted(self, id))
      continue;
    TlTime weight = weigh(self, id);
    for (TlLaneId up = id; up != TL_LANE_WHOLE; up = parent_of(rows, up)) {
      self->weights[up] = MIN(self->weights[up] + MIN(weight, TL_TIME_MAX), TL_TIME_MAX);
      if (!is_picked[up])
        g_array_append_val(self->picked, up);
      is_picked[up] = true;
    }
  }
  g_array_sort_with_data(self->picked, compare_lanes, self);
  for (guint i = self->picked->len; i > 0; i--)
    self->children[parent_of(rows, g_array_index(self->picked, TlLaneId, i - 1))] = i;
}

static void add_row(TlRows *rows, TlRow row) {
  rows->row_of[row.lane] = (int)rows->shown->len;
  g_array_append_val(rows->shown, row);
}

static void add_children(const Arranger *self, TlLaneId parent, uint8_t depth) {
  TlRows *rows = self->rows;
  for (guint i = self->children[parent]; i > 0 && i <= self->picked->len; i++) {
    TlLaneId id = g_array_index(self->picked, TlLaneId, i - 1);
    if (parent_of(rows, id) != parent)
      break;
    bool open = self->children[id] && (self->search || !(rows->flags[id] & TL_LANE_FOLDED));
    add_row(rows, (TlRow){id, depth, open});
    if (open)
      add_children(self, id, depth + 1);
  }
}

static int row_of_closed_group(const TlRows *rows, TlLaneId lane) {
  for (lane = parent_of(rows, lane); lane != TL_LANE_WHOLE; lane = parent_of(rows, lane))
    if (rows->row_of[lane] >= 0)
      return tl_rows_get(rows, rows->row_of[lane])->open ? -1 : rows->row_of[lane];
  return -1;
}

void tl_rows_arrange(TlRows *rows, const TlArrangement *arrangement,
                     TlLayer *const layers[TL_N_LAYERS]) {
  guint n = rows->lanes->table->len;
  g_autofree char *search = g_strstrip(make_plain(arrangement->search ? arrangement->search : ""));
  g_autofree TlTime *weights = g_new0(TlTime, n);
  g_autofree guint *children = g_new0(guint, n);
  g_autoptr(GArray) picked = g_array_new(false, false, sizeof(TlLaneId));
  Arranger self = {rows, arrangement, layers, *search ? search : NULL, weights, children, picked};
  pick(&self);

  g_array_set_size(rows->shown, 0);
  for (TlLaneId id = 0; id < n; id++) {
    rows->row_of[id] = -1;
    if ((rows->flags[id] & (TL_LANE_PINNED | TL_LANE_HIDDEN)) == TL_LANE_PINNED)
      add_row(rows, (TlRow){id});
  }
  rows->n_pinned = rows->shown->len;
  add_children(&self, TL_LANE_WHOLE, 0);
  for (TlLaneId id = 1; id < n; id++)
    if (rows->row_of[id] < 0)
      rows->row_of[id] = row_of_closed_group(rows, id);
}

void tl_rows_uncover(TlRows *rows, TlLaneId lane) {
  rows->flags[lane] &= (uint8_t)~TL_LANE_HIDDEN;
  for (lane = parent_of(rows, lane); lane != TL_LANE_WHOLE; lane = parent_of(rows, lane))
    rows->flags[lane] = 0;
}

void tl_rows_flag_all(TlRows *rows, TlLaneFlags flag, bool set) {
  for (TlLaneId id = 1; id < rows->lanes->table->len; id++)
    rows->flags[id] = (uint8_t)(set ? rows->flags[id] | flag : rows->flags[id] & ~flag);
}

guint tl_rows_count_flagged(const TlRows *rows, TlLaneFlags flag) {
  guint count = 0;
  for (TlLaneId id = 1; id < rows->lanes->table->len; id++)
    count += (rows->flags[id] & flag) != 0;
  return count;
}
