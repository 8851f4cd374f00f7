/* Many frames are on one line, and many objects from one: this picks the first to stand for all.
 * Each map is made when first needed, and each filter's verdict on an id is remembered. */
#include "core/analysis/profile/keys.h"

#include "core/analysis/profile/level.h"

/* The field of a tally on which a grouping depends. */
typedef enum {
  AXIS_LEVEL,
  AXIS_THREAD,
  AXIS_OBJECT,
  AXIS_STACK,
  AXIS_CATEGORY,
  N_AXES,
} Axis;

enum {
  UNDECIDED,
  PASSES,
  FAILS,
};

struct TlKeys {
  const TlRun *run;
  const GArray *filters;
  TlFrameId *lines;     /* by frame */
  TlFrameId *functions; /* by frame */
  TlKey *folds;         /* by object; 0 if it stands alone */
  /* By 2 * id + launcher; NULL for an axis without filters. */
  uint8_t *verdicts[N_AXES];
};

static Axis axis_of(TlGrouping grouping) {
  switch (grouping) {
  case TL_GROUP_CONCURRENCY:
    return AXIS_LEVEL;
  case TL_GROUP_THREAD:
  case TL_GROUP_PROCESS:
    return AXIS_THREAD;
  case TL_GROUP_OBJECT:
  case TL_GROUP_TYPE:
    return AXIS_OBJECT;
  case TL_GROUP_NONE:
  case TL_GROUP_CATEGORY:
    return AXIS_CATEGORY;
  default:
    return AXIS_STACK;
  }
}

static const TlDetail axis_details[N_AXES] = {TL_DETAIL_LEVEL, TL_DETAIL_THREAD, TL_DETAIL_SITE,
                                              TL_DETAIL_SITE, 0};

TlDetail tl_keys_grouping_detail(TlGrouping grouping) {
  return axis_details[axis_of(grouping)];
}

bool tl_keys_goes_by_stack(TlGrouping grouping) {
  return axis_of(grouping) == AXIS_STACK;
}

TlDetail tl_keys_filter_detail(const TlKeys *keys) {
  TlDetail detail = 0;
  for (Axis axis = 0; axis < N_AXES; axis++)
    detail |= keys->verdicts[axis] ? axis_details[axis] : 0;
  return detail;
}

bool tl_keys_filter_by(const TlKeys *keys, TlGrouping grouping) {
  for (guint i = 0; keys->filters && i < keys->filters->len; i++)
    if (g_array_index(keys->filters, TlFilter, i).grouping == grouping)
      return true;
  return false;
}

TlKeys *tl_keys_new(const TlRun *run, const GArray *filters) {
  TlKeys *keys = g_new(TlKeys, 1);
  *keys = (TlKeys){.run = run, .filters = filters};
  const size_t sizes[N_AXES] = {TL_LEVEL_LAST + 1, run->threads->len, run->objects->len,
                                run->stacks->len, TL_N_CATEGORIES + 1};
  for (guint i = 0; filters && i < filters->len; i++) {
    Axis axis = axis_of(g_array_index(filters, TlFilter, i).grouping);
    if (!keys->verdicts[axis])
      keys->verdicts[axis] = g_new0(uint8_t, 2 * sizes[axis]);
  }
  return keys;
}

void tl_keys_free(TlKeys *keys) {
  for (Axis axis = 0; axis < N_AXES; axis++)
    g_free(keys->verdicts[axis]);
  g_free(keys->lines);
  g_free(keys->functions);
  g_free(keys->folds);
  g_free(keys);
}

/* Frames without a line or a name go by their address. A run's strings are interned. */

static bool has_line(const TlFrame *frame) {
  return frame->file && frame->line;
}

static guint hash_line(gconstpointer data) {
  const TlFrame *frame = data;
  return has_line(frame) ? g_direct_hash(frame->file) * 31 + frame->line : (guint)frame->address;
}

static gboolean same_address(const TlFrame *a, const TlFrame *b) {
  return a->module == b->module && a->address == b->address;
}

static gboolean same_line(gconstpointer first, gconstpointer second) {
  const TlFrame *a = first, *b = second;
  return has_line(a) || has_line(b) ? a->file == b->file && a->line == b->line : same_address(a, b);
}

static guint hash_function(gconstpointer data) {
  const TlFrame *frame = data;
  return frame->function ? g_direct_hash(frame->function) : (guint)frame->address;
}

static gboolean same_function(gconstpointer first, gconstpointer second) {
  const TlFrame *a = first, *b = second;
  return a->function || b->function ? a->function == b->function && a->module == b->module
                                    : same_address(a, b);
}

static TlFrameId *map_frames(const TlRun *run, GHashFunc hash, GEqualFunc same) {
  TlFrameId *firsts = g_new0(TlFrameId, run->frames->len);
  g_autoptr(GHashTable) seen = g_hash_table_new(hash, same);
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++) {
    TlFrame *frame = tl_run_frame(run, id);
    firsts[id] = GPOINTER_TO_UINT(g_hash_table_lookup(seen, frame));
    if (!firsts[id]) {
      firsts[id] = id;
      g_hash_table_insert(seen, frame, GUINT_TO_POINTER(id));
    }
  }
  return firsts;
}

static TlFrameId line_of(TlKeys *keys, TlFrameId frame) {
  if (!keys->lines)
    keys->lines = map_frames(keys->run, hash_line, same_line);
  return frame < keys->run->frames->len ? keys->lines[frame] : 0;
}

static TlFrameId function_of(TlKeys *keys, TlFrameId frame) {
  if (!keys->functions)
    keys->functions = map_frames(keys->run, hash_function, same_function);
  return frame < keys->run->frames->len ? keys->functions[frame] : 0;
}

/* One number for a line and a type; 0 for an object that has no line. */
static size_t family_of(TlKeys *keys, TlObjectId id) {
  const TlObject *object = tl_run_object(keys->run, id);
  size_t line = line_of(keys, tl_run_stack(keys->run, object->created_stack)->user_frame);
  return line && object->type < TL_N_OBJECT_TYPES ? line * TL_N_OBJECT_TYPES + object->type : 0;
}

static TlKey fold_of(TlKeys *keys, TlObjectId object) {
  const TlRun *run = keys->run;
  if (!keys->folds) {
    keys->folds = g_new0(TlKey, run->objects->len);
    g_autofree TlKey *families = g_new0(TlKey, (size_t)run->frames->len * TL_N_OBJECT_TYPES);
    for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
      TlKey *family = &families[family_of(keys, id)];
      *family = (*family ? *family : TL_KEY_FOLD | id) + (UINT64_C(1) << 32);
    }
    families[0] = 0;
    for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
      TlKey family = families[family_of(keys, id)];
      keys->folds[id] = TL_KEY_NUMBER(family) >= TL_FOLD_FROM ? family : 0;
    }
  }
  return keys->folds[object];
}

uint32_t tl_keys_calls(const TlRun *run, TlGrouping tree, TlStackId stack,
                       TlFrameId calls[TL_MOST_CALLS]) {
  uint32_t depth, length = 0;
  const TlFrameId *frames = tl_run_stack_frames(run, stack, &depth);
  TlFrameId user_frame = tl_run_stack(run, stack)->user_frame;
  for (uint32_t i = 0; i < depth && length < TL_MOST_CALLS; i++) {
    TlFrameId frame = frames[tree == TL_GROUP_CALLERS ? i : depth - 1 - i];
    if (frame == user_frame || !tl_run_frame(run, frame)->runtime)
      calls[length++] = frame;
  }
  return length;
}

static uint32_t trail_of_calls(TlKeys *keys, TlGrouping tree, TlStackId stack, TlTrailStep *trail) {
  TlFrameId calls[TL_MOST_CALLS];
  uint32_t length = tl_keys_calls(keys->run, tree, stack, calls);
  for (uint32_t i = 0; i <= length; i++)
    trail[i] = (TlTrailStep){length ? (TlKey)(i + 1) << 32 | stack : 0,
                             i < length ? function_of(keys, calls[i]) : 0};
  return length + 1;
}

static TlKey plain_key(TlKeys *keys, TlGrouping grouping, const TlTally *tally) {
  const TlRun *run = keys->run;
  switch (grouping) {
  case TL_GROUP_CONCURRENCY:
    return tally->level;
  case TL_GROUP_THREAD:
    return tally->thread;
  case TL_GROUP_PROCESS:
    return tl_run_thread(run, tally->thread)->process;
  case TL_GROUP_OBJECT:
    return tally->object;
  case TL_GROUP_TYPE:
    return tally->object ? 1 + (TlKey)tl_run_object(run, tally->object)->type : 0;
  case TL_GROUP_SOURCE:
    return line_of(keys, tl_run_stack(run, tally->stack)->user_frame);
  case TL_GROUP_FUNCTION:
    return function_of(keys, tl_run_stack(run, tally->stack)->user_frame);
  case TL_GROUP_MODULE:
    return tl_run_user_frame(run, tally->stack)->module;
  default:
    return tally->category < TL_N_CATEGORIES ? 1 + (TlKey)tally->category : 0;
  }
}

uint32_t tl_keys_trail(TlKeys *keys, TlGrouping grouping, const TlTally *tally,
                       TlTrailStep trail[TL_MOST_CALLS + 1]) {
  Axis axis = axis_of(grouping);
  uint32_t length = 0;
  if (tally->launcher && axis != AXIS_LEVEL && axis != AXIS_CATEGORY) {
    trail[length++] = (TlTrailStep){TL_KEY_LAUNCHER, TL_KEY_LAUNCHER};
    if (axis != AXIS_THREAD)
      return length;
  }
  if (tl_grouping_is_tree(grouping))
    return trail_of_calls(keys, grouping, tally->stack, trail);
  TlKey fold = grouping == TL_GROUP_OBJECT ? fold_of(keys, tally->object) : 0;
  if (fold)
    trail[length++] = (TlTrailStep){fold, fold};
  TlKey key = plain_key(keys, grouping, tally);
  trail[length++] = (TlTrailStep){key, key};
  return length;
}

bool tl_keys_match(TlKeys *keys, const TlFilter *filter, const TlTally *tally) {
  TlTrailStep trail[TL_MOST_CALLS + 1];
  uint32_t length = tl_keys_trail(keys, filter->grouping, tally, trail);
  if (!tl_grouping_is_tree(filter->grouping) || !TL_KEY_ID(filter->key))
    return trail[0].key == filter->key || trail[length - 1].key == filter->key;

  TlTrailStep wanted[TL_MOST_CALLS + 1];
  uint32_t depth = TL_KEY_NUMBER(filter->key);
  if (depth > MIN(length, trail_of_calls(keys, filter->grouping, TL_KEY_ID(filter->key), wanted)))
    return false;
  for (uint32_t i = 0; i < depth; i++)
    if (trail[i].identity != wanted[i].identity)
      return false;
  return true;
}

static bool decide(TlKeys *keys, Axis axis, const TlTally *tally) {
  unsigned required = 0, met = 0;
  for (guint i = 0; i < keys->filters->len; i++) {
    const TlFilter *filter = &g_array_index(keys->filters, TlFilter, i);
    if (axis_of(filter->grouping) != axis || tl_filter_is_span(filter, keys->run))
      continue;
    bool match = tl_keys_match(keys, filter, tally);
    if (filter->exclude && match)
      return false;
    required |= (unsigned)!filter->exclude << filter->grouping;
    met |= (unsigned)match << filter->grouping;
  }
  return required == met;
}

static inline bool passes(TlKeys *keys, Axis axis, size_t id, const TlTally *tally) {
  if (!keys->verdicts[axis])
    return true;
  uint8_t *verdict = &keys->verdicts[axis][2 * id + tally->launcher];
  if (*verdict == UNDECIDED)
    *verdict = decide(keys, axis, tally) ? PASSES : FAILS;
  return *verdict == PASSES;
}

bool tl_keys_pass(TlKeys *keys, const TlTally *tally) {
  return passes(keys, AXIS_THREAD, tally->thread, tally) &&
         passes(keys, AXIS_OBJECT, tally->object, tally) &&
         passes(keys, AXIS_STACK, tally->stack, tally) &&
         passes(keys, AXIS_LEVEL, tally->level, tally) &&
         passes(keys, AXIS_CATEGORY, tally->category, tally);
}

bool tl_keys_pass_thread(TlKeys *keys, TlThreadId thread) {
  const TlProcess *process = tl_run_process(keys->run, tl_run_thread(keys->run, thread)->process);
  return passes(keys, AXIS_THREAD, thread,
                &(TlTally){.thread = thread, .launcher = process->launcher});
}
