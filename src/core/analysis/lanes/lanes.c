/* Sorts threads into processes and pools, and objects into families. */
#include "config.h"

#include "core/analysis/lanes/lanes.h"
#include "core/model/names.h"

#include <glib/gi18n.h>

#define SMALLEST_POOL 3
#define SMALLEST_FAMILY 4

static TlLane *lane_at(TlLanes *lanes, TlLaneId id) {
  return &g_array_index(lanes->table, TlLane, id);
}

/* What the members of one group have in common, as a new string; NULL for a lane that joins none.
 */
typedef char *(*GroupKey)(const TlRun *run, const TlLane *lane);

static char *launcher_key(const TlRun *run, const TlLane *lane) {
  bool launcher = tl_run_in_launcher(run, lane->thread);
  return launcher ? g_strdup("") : NULL;
}

static char *process_key(const TlRun *run, const TlLane *lane) {
  bool wanted = lane->thread && !lane->parent && TL_LAST_ID(run->processes) > 1;
  return wanted ? g_strdup_printf("%u", tl_run_thread(run, lane->thread)->process) : NULL;
}

static const char *pool_function(const TlRun *run, TlThreadId id) {
  const char *function = tl_run_frame(run, tl_run_entry_frame(run, id))->function;
  return function ? function : tl_run_thread(run, id)->name;
}

static char *pool_key(const TlRun *run, const TlLane *lane) {
  const TlThread *thread = tl_run_thread(run, lane->thread);
  if (!thread->creator)
    return NULL;
  const char *function = pool_function(run, lane->thread);
  TlFrameId created = tl_run_stack(run, thread->created_stack)->user_frame;
  return g_strdup_printf("%u %u %s", thread->process, function ? 0 : created,
                         function ? function : "");
}

static char *family_key(const TlRun *run, const TlLane *lane) {
  const TlObject *object = tl_run_object(run, lane->object);
  TlFrameId created = tl_run_stack(run, object->created_stack)->user_frame;
  bool wanted = object->waits && (created || !object->variable);
  return wanted ? g_strdup_printf("%u %u", object->type, created) : NULL;
}

/* Puts a new lane of kind between each set of like lanes and their parent. */
static void group(TlLanes *lanes, TlLaneKind kind, GroupKey key_of, uint32_t smallest) {
  g_autoptr(GHashTable) sets =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  g_autoptr(GPtrArray) in_order = g_ptr_array_new();
  for (TlLaneId id = 1; id < lanes->table->len; id++) {
    char *key = lane_at(lanes, id)->members ? NULL : key_of(lanes->run, lane_at(lanes, id));
    if (!key)
      continue;
    GArray *set = g_hash_table_lookup(sets, key);
    if (set) {
      g_free(key);
    } else {
      set = g_array_new(false, false, sizeof(TlLaneId));
      g_hash_table_insert(sets, key, set);
      g_ptr_array_add(in_order, set);
    }
    g_array_append_val(set, id);
  }

  for (guint i = 0; i < in_order->len; i++) {
    const GArray *set = in_order->pdata[i];
    if (set->len < smallest)
      continue;
    TlLane parent = *lane_at(lanes, g_array_index(set, TlLaneId, 0));
    parent.kind = kind;
    parent.members = set->len;
    for (guint member = 0; member < set->len; member++)
      lane_at(lanes, g_array_index(set, TlLaneId, member))->parent = lanes->table->len;
    g_array_append_val(lanes->table, parent);
  }
}

TlLanes *tl_lanes_new(TlRun *run) {
  TlLanes *lanes = g_atomic_rc_box_new0(TlLanes);
  lanes->run = tl_run_ref(run);
  lanes->table = g_array_new(false, true, sizeof(TlLane));
  g_array_set_size(lanes->table, run->threads->len + TL_LAST_ID(run->objects));
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    *lane_at(lanes, id) = (TlLane){.kind = TL_LANE_THREAD, .thread = id};
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    *lane_at(lanes, tl_lanes_of_object(lanes, id)) = (TlLane){.kind = TL_LANE_OBJECT, .object = id};

  group(lanes, TL_LANE_LAUNCHER, launcher_key, 1);
  group(lanes, TL_LANE_PROCESS, process_key, 2);
  group(lanes, TL_LANE_POOL, pool_key, SMALLEST_POOL);
  group(lanes, TL_LANE_FAMILY, family_key, SMALLEST_FAMILY);
  return lanes;
}

TlLanes *tl_lanes_ref(TlLanes *lanes) {
  return g_atomic_rc_box_acquire(lanes);
}

static void lanes_clear(void *data) {
  TlLanes *lanes = data;
  tl_run_unref(lanes->run);
  g_array_unref(lanes->table);
}

void tl_lanes_unref(TlLanes *lanes) {
  g_atomic_rc_box_release_full(lanes, lanes_clear);
}

static char *process_name(const TlRun *run, TlThreadId member) {
  const TlProcess *process = tl_run_process(run, tl_run_thread(run, member)->process);
  g_autofree char *program = g_filename_display_basename(process->program ? process->program : "?");
  /* Translators: a program's name and its process id. */
  return g_strdup_printf(_("%s, process %d"), program, process->pid);
}

static char *family_name(const TlRun *run, TlObjectId member) {
  const TlObject *object = tl_run_object(run, member);
  const char *type = tl_term_label(TL_TERMS_OBJECT_TYPE, object->type);
  TlFrameId created = tl_run_stack(run, object->created_stack)->user_frame;
  g_autofree char *location = tl_run_location_name(run, created);
  /* Translators: a type of object, and the source line that made it. */
  return created ? g_strdup_printf(_("%s at %s"), type, location) : g_strdup(type);
}

char *tl_lanes_name(const TlLanes *lanes, TlLaneId id) {
  const TlLane *lane = tl_lanes_get(lanes, id);
  switch (lane->kind) {
  case TL_LANE_THREAD:
    return tl_run_thread_name(lanes->run, lane->thread);
  case TL_LANE_POOL: {
    const char *function = pool_function(lanes->run, lane->thread);
    return g_utf8_make_valid(function ? function : _("Pool"), -1);
  }
  case TL_LANE_PROCESS:
    return process_name(lanes->run, lane->thread);
  case TL_LANE_LAUNCHER:
    return g_strdup(_("Launcher"));
  case TL_LANE_OBJECT:
    return tl_run_object_name(lanes->run, lane->object);
  case TL_LANE_FAMILY:
    return family_name(lanes->run, lane->object);
  default:
    return g_strdup(_("Whole run"));
  }
}
