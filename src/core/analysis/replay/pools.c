/* A queue shows as a mutex that a thread lets go of after waiting on a condition variable. Threads
 * that do so with the same stack are a pool, and each of their turns there begins a job, whether or
 * not they had to wait. */
#include "core/analysis/replay/pools.h"

#define NO_EVENT UINT32_MAX

typedef struct {
  TlTime waited;
  uint32_t threads, pool;
} Queue;

static void *key_of(const TlAct *release) {
  return GSIZE_TO_POINTER((uint64_t)release->stack << 32 | release->object);
}

static bool awaits_condition(const TlScript *script, const TlAct *act) {
  return act->kind == TL_ACT_AWAIT &&
         tl_run_object(script->run, act->object)->type == TL_OBJECT_CONDITION;
}

static void weigh_queues(const TlScript *script, const GArray *acts, GHashTable *queues) {
  const TlAct *before = NULL;
  TlTime waited = 0;
  for (guint i = 0; i < acts->len; i++) {
    const TlAct *act = &g_array_index(acts, TlAct, i);
    if (before && awaits_condition(script, act))
      waited += act->time - before->time;
    if (act->kind != TL_ACT_DISOWN || (waited && key_of(act) == key_of(before)))
      continue;
    if (waited && act->object == before->object) {
      if (!g_hash_table_contains(queues, key_of(act)))
        g_hash_table_insert(queues, key_of(act), g_new0(Queue, 1));
      ((Queue *)g_hash_table_lookup(queues, key_of(act)))->waited += waited;
    }
    before = act;
    waited = 0;
  }
}

/* Of the queues that a thread takes from, the one that is waited at most. */
static void *choose_queue(const GArray *acts, GHashTable *queues) {
  void *best = NULL, *previous = NULL;
  TlTime most = 0;
  for (guint i = 0; i < acts->len; i++) {
    const TlAct *act = &g_array_index(acts, TlAct, i);
    if (act->kind != TL_ACT_DISOWN || key_of(act) == previous)
      continue;
    const Queue *queue = g_hash_table_lookup(queues, previous = key_of(act));
    if (queue && queue->waited > most) {
      most = queue->waited;
      best = previous;
    }
  }
  return best;
}

/* A thread that wakes to find the queue empty changes nothing. Its holds leave the mutex's order:
 * whoever came after one now comes after the hold before it. */
static void drop_false_wakes(TlAct *act, const TlAct *end, TlObjectId mutex, uint32_t *instead) {
  for (uint32_t before = NO_EVENT; act < end; act++) {
    if (act->kind == TL_ACT_SIGNAL && act->object == mutex)
      instead[act->number] = before;
    else if (act->kind == TL_ACT_AWAIT)
      before = act->object == mutex ? act->number : NO_EVENT;
    else if (act->object != mutex)
      continue;
    act->kind = TL_ACT_NOTHING;
  }
}

/* A job begins with the wait that brought it, or else with its hold. The hold in which a thread
 * first finds the queue empty stays with the job before, since it may report that job done. */
static void list_jobs(TlScript *script, TlThreadId thread, void *key, GArray *jobs,
                      uint32_t *instead) {
  TlAct *acts = (TlAct *)script->acts[thread]->data;
  guint first_wait = 0, last_wait = 0, taken = 0, last_release = 0;
  int held = 0;
  for (guint i = 1; i < script->acts[thread]->len; i++) {
    const TlAct *act = &acts[i];
    if (awaits_condition(script, act)) {
      first_wait = first_wait ? first_wait : i;
      last_wait = i;
    } else if (act->kind == TL_ACT_OWN && !held) {
      first_wait = last_wait > last_release ? first_wait : 0;
      taken = i;
    }
    held += tl_act_holds(act);
    if (act->kind != TL_ACT_DISOWN || held)
      continue;
    if (key_of(act) == key && taken > last_release) {
      bool follows = acts[taken - 1].kind == TL_ACT_AWAIT && acts[taken - 1].object == act->object;
      guint first = first_wait ? last_wait : taken - follows;
      drop_false_wakes(&acts[first_wait ? first_wait : first], &acts[first], act->object, instead);
      acts[first].begins_job = true;
      g_array_append_vals(jobs, &(TlJob){acts[taken].time, thread, first}, 1);
      first_wait = 0;
    }
    last_release = i;
  }

  /* A thread leaves only once the jobs have run out, and threads leave in their recorded order. */
  guint last = script->acts[thread]->len - 1;
  while (last > last_release + 1 && acts[last - 1].time == acts[last].time)
    last--;
  acts[last].begins_job = true;
  g_array_append_vals(jobs, &(TlJob){script->run->wall + acts[last].time, thread, last}, 1);
}

static void redirect(GArray *acts, const uint32_t *instead) {
  for (TlAct *act = (TlAct *)acts->data, *end = act + acts->len; act < end; act++) {
    while (act->kind == TL_ACT_AWAIT && instead[act->number] != act->number) {
      act->number = instead[act->number];
      act->kind = act->number == NO_EVENT ? TL_ACT_NOTHING : TL_ACT_AWAIT;
    }
  }
}

void tl_pools_find(TlScript *script) {
  const TlRun *run = script->run;
  g_autoptr(GHashTable) queues = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autofree void **chosen = g_new0(void *, run->threads->len);
  for (TlThreadId id = 1; id < run->threads->len; id++)
    weigh_queues(script, script->acts[id], queues);
  for (TlThreadId id = 1; id < run->threads->len && g_hash_table_size(queues); id++)
    if (id != run->last_thread && (chosen[id] = choose_queue(script->acts[id], queues)))
      ((Queue *)g_hash_table_lookup(queues, chosen[id]))->threads++;

  g_autofree uint32_t *instead = g_new(uint32_t, script->n_events);
  for (uint32_t event = 0; event < script->n_events; event++)
    instead[event] = event;
  for (TlThreadId id = 1; id < run->threads->len; id++) {
    Queue *queue = chosen[id] ? g_hash_table_lookup(queues, chosen[id]) : NULL;
    if (!queue || queue->threads < 2)
      continue;
    if (!queue->pool) {
      g_ptr_array_add(script->pools, g_array_new(false, false, sizeof(TlJob)));
      queue->pool = script->pools->len;
    }
    script->pool_of[id] = queue->pool - 1;
    list_jobs(script, id, chosen[id], script->pools->pdata[queue->pool - 1], instead);
  }
  for (TlThreadId id = 1; id < run->threads->len && script->pools->len; id++)
    redirect(script->acts[id], instead);
  for (guint i = 0; i < script->pools->len; i++)
    g_array_sort(script->pools->pdata[i], tl_time_compare);
}
