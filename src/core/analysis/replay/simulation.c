/* Two clocks run: the time, and the work that each busy thread has been able to do since the start,
 * which falls behind while there are more of them than processors. */
#include "core/analysis/replay/simulation.h"

#include "core/analysis/quantiles.h"
#include "core/model/time-heap.h"

#define MOST_SHARDS 4096
#define LONGEST_TURN_AT_A_QUEUE (200 * TL_MICROSECOND)
#define REMOVED UINT32_MAX
/* As under Linux, a thread that wakes to find no processor free waits for one, but for no longer
 * than a time slice. One with next to nothing to do gets in at once. */
#define TIME_SLICE (1500 * TL_MICROSECOND)
#define LEAST_WORK_TO_WAIT (100 * TL_MICROSECOND)

typedef struct {
  const TlAct *act, *end;
  const float *pace; /* for act; NULL for none */
  GList link;        /* in the queue that it waits in */
  GQueue *queue;
  bool retries; /* it was woken to try its act again */
  bool blocked, in_span;
  bool settled; /* it has had a processor for real work since it woke */
  TlTime busy, span_start, woken_from;
  TlTime spared;         /* work that a removed lock has saved it, yet to be taken off */
  TlTime work, patience; /* while it is ready: what it has to do, and until when it waits */
  uint32_t turn;         /* counts its acquisitions of split locks */
} Player;

typedef struct {
  GQueue waiters;
  Player *owner;
  int64_t count; /* of holds, units, or threads that have arrived */
  TlTime since, held;
} Place;

typedef struct {
  const TlScript *script;
  Player *players;
  Place *places;    /* by object */
  uint32_t *shards; /* by object: 0, REMOVED, or how many it is split into */
  Place **split;
  uint32_t *events; /* 0, DONE, or the thread that awaits it */
  TlTimeHeap *working, *pausing;
  GArray *spans;
  GQueue ready;
  double now, worked;
  uint32_t cpus;
  TlTime all_work;
  float **pace;         /* by thread */
  uint32_t *jobs_taken; /* by pool */
} Play;

#define DONE UINT32_MAX

static void begin_work(Play *play, Player *player) {
  if (player->act == player->end)
    return;
  TlTime work = (TlTime)(player->act->work * (player->pace ? player->pace[0] : 1));
  TlTime spared = MIN(work, player->spared);
  work -= spared;
  player->spared -= spared;
  player->busy += work;
  play->all_work += work;
  if (player->settled || work < LEAST_WORK_TO_WAIT || play->working->len < play->cpus) {
    player->settled |= work >= LEAST_WORK_TO_WAIT;
    tl_time_heap_add(play->working, (TlTime)play->worked + work, player);
    return;
  }
  player->work = work;
  player->patience = (TlTime)play->now + TIME_SLICE;
  g_queue_push_tail_link(&play->ready, &player->link);
}

/* Returns when the next of the ready threads will have waited long enough. */
static double admit_ready(Play *play) {
  for (Player *player; (player = play->ready.head ? play->ready.head->data : NULL);) {
    if (play->working->len >= play->cpus && (double)player->patience > play->now)
      return (double)player->patience;
    g_queue_pop_head_link(&play->ready);
    player->settled = true;
    tl_time_heap_add(play->working, (TlTime)play->worked + player->work, player);
  }
  return G_MAXDOUBLE;
}

static void next_act(Player *player) {
  player->act++;
  if (player->pace)
    player->pace += 2;
}

static void end_span(Play *play, Player *player, TlTime end) {
  g_array_append_vals(play->spans, &(TlTime){end - player->span_start}, 1);
}

static void wake(Play *play, Player *player, bool retries) {
  /* It went straight on to a request that had queued up, and that now comes later: so it waits for
   * work, which divides spans. */
  if (player->in_span && player->act->kind == TL_ACT_AWAIT &&
      play->now - (double)player->woken_from > LONGEST_TURN_AT_A_QUEUE &&
      tl_run_object(play->script->run, player->act->object)->type == TL_OBJECT_MUTEX) {
    end_span(play, player, player->woken_from);
    player->span_start = (TlTime)play->now;
  }
  if (player->queue)
    g_queue_unlink(player->queue, &player->link);
  player->queue = NULL;
  player->blocked = false;
  player->retries = retries;
  player->woken_from = (TlTime)play->now;
  tl_time_heap_add(play->pausing, (TlTime)(play->now + player->act->delay), player);
}

static bool block(Player *player, Place *place) {
  player->blocked = true;
  if (place) {
    player->queue = &place->waiters;
    g_queue_push_tail_link(player->queue, &player->link);
  }
  return false;
}

static Place *lock_of(Play *play, const Player *player) {
  TlObjectId object = player->act->object;
  if (G_LIKELY(!play->shards[object]))
    return &play->places[object];
  uint32_t hash = (player->turn + (uint32_t)(player - play->players) * 0x85ebca6bU) * 0x9e3779b1U;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  return &play->split[object][(hash >> 12) % play->shards[object]];
}

/* As in glibc, a thread that comes while another is waking up gets in first. */
static bool acquire(Play *play, Player *player) {
  Place *place = lock_of(play, player);
  bool reads = player->act->number;
  if (place->count > 0 && place->owner != player && (place->owner || !reads))
    return block(player, place);
  if (place->count++ == 0) {
    place->owner = reads ? NULL : player;
    place->since = (TlTime)play->now;
  }
  return true;
}

static void release(Play *play, Player *player) {
  Place *place = lock_of(play, player);
  uint32_t shards = play->shards[player->act->object];
  player->turn += shards != 0;
  if (place->count == 0 || --place->count > 0)
    return;
  TlTime held = (TlTime)play->now - place->since;
  play->places[player->act->object].held += G_UNLIKELY(shards) ? held / shards : held;
  for (bool more = true; more && place->waiters.head;) {
    Player *waiter = place->waiters.head->data;
    more = waiter->act->number;
    wake(play, waiter, true);
  }
}

static bool meet(Play *play, Player *player, Place *place) {
  if (++place->count < player->act->number)
    return block(player, place);
  place->count = 0;
  while (place->waiters.head)
    wake(play, place->waiters.head->data, false);
  return true;
}

static bool pause_until(Play *play, Player *player, double time) {
  player->retries = false;
  player->woken_from = (TlTime)time;
  tl_time_heap_add(play->pausing, (TlTime)time, player);
  return false;
}

static void take_job(Play *play, Player *player) {
  uint32_t pool = play->script->pool_of[player - play->players];
  const GArray *jobs = play->script->pools->pdata[pool];
  const TlJob *job = &g_array_index(jobs, TlJob, play->jobs_taken[pool]++);
  const GArray *acts = play->script->acts[job->thread];
  player->act = &g_array_index(acts, TlAct, job->act);
  player->end = &g_array_index(acts, TlAct, acts->len);
  player->pace = play->pace[job->thread] ? play->pace[job->thread] + 2 * (size_t)job->act : NULL;
}

/* Returns whether the player goes straight on. */
static bool perform(Play *play, Player *player) {
  if (G_UNLIKELY(player->act->begins_job))
    take_job(play, player);
  const TlAct *act = player->act;
  Place *place = &play->places[act->object];
  if (G_UNLIKELY(play->shards[act->object] == REMOVED) && act->kind != TL_ACT_SIGNAL) {
    player->spared += act->kind == TL_ACT_RELEASE ? (TlTime)act->delay : 0;
    return true;
  }
  switch ((TlActKind)act->kind) {
  case TL_ACT_PAUSE: {
    double pause = act->delay * (player->pace ? player->pace[1] : 1);
    player->busy += (TlTime)pause;
    return pause_until(play, player, play->now + pause);
  }
  case TL_ACT_IDLE:
    return pause_until(play, player, MAX(play->now, (double)act->time));
  case TL_ACT_SIGNAL:
    if (play->events[act->number])
      wake(play, &play->players[play->events[act->number]], false);
    play->events[act->number] = DONE;
    return true;
  case TL_ACT_AWAIT:
    player->woken_from = (TlTime)play->now;
    if (play->events[act->number] == DONE)
      return true;
    play->events[act->number] = (uint32_t)(player - play->players);
    return block(player, NULL);
  case TL_ACT_ACQUIRE:
    return acquire(play, player);
  case TL_ACT_RELEASE:
    release(play, player);
    return true;
  case TL_ACT_OWN:
    place->since = (TlTime)play->now;
    return true;
  case TL_ACT_DISOWN:
    place->held += (TlTime)play->now - place->since;
    return true;
  case TL_ACT_POST:
    if (place->waiters.head)
      wake(play, place->waiters.head->data, false);
    else
      place->count++;
    return true;
  case TL_ACT_TAKE:
    return place->count > 0 ? (place->count--, true) : block(player, place);
  case TL_ACT_MEET:
    return meet(play, player, place);
  case TL_ACT_BEGIN_SPAN:
    player->in_span = true;
    player->span_start = act->work > 1 ? (TlTime)play->now : player->woken_from;
    return true;
  case TL_ACT_END_SPAN:
    player->in_span = false;
    end_span(play, player, (TlTime)play->now);
    return true;
  default:
    return true;
  }
}

static void go_on(Play *play, Player *player, bool performs) {
  while (!performs || perform(play, player)) {
    player->retries = false;
    next_act(player);
    /* Most acts follow the one before at once, and need not go through the heap. */
    if (player->act == player->end || player->act->work >= 1) {
      begin_work(play, player);
      return;
    }
    performs = true;
  }
}

/* All are stuck. Frees the one whose act came first in the recording, which needed no other's. */
static bool force(Play *play) {
  Player *first = NULL;
  for (Player *player = play->players; player < play->players + play->script->run->threads->len;
       player++)
    if (player->blocked && (!first || player->act->time < first->act->time))
      first = player;
  if (first && first->act->kind == TL_ACT_AWAIT)
    play->events[first->act->number] = 0;
  if (first && first->act->kind == TL_ACT_MEET)
    play->places[first->act->object].count--;
  if (first)
    wake(play, first, false);
  return first;
}

static bool step(Play *play) {
  TlTimeHeap *working = play->working, *pausing = play->pausing;
  double slice_end = admit_ready(play);
  if (!working->len && !pausing->len)
    return false;
  double slowness = 1, speed = 1;
  if (working->len > play->cpus) {
    slowness = (double)working->len / play->cpus;
    speed = play->cpus / (double)working->len;
  }
  double done =
      working->len
          ? play->now + MAX((double)tl_time_heap_first(working)->time - play->worked, 0) * slowness
          : G_MAXDOUBLE;
  bool wakes = pausing->len && (double)tl_time_heap_first(pausing)->time <= done;
  double then = wakes ? MAX((double)tl_time_heap_first(pausing)->time, play->now) : done;
  play->worked += (MIN(then, slice_end) - play->now) * speed;
  play->now = MIN(then, slice_end);
  if (slice_end < then)
    return true;
  TlTimeHeap *heap = wakes ? pausing : working;
  Player *player = tl_time_heap_first(heap)->item;
  tl_time_heap_remove_first(heap);
  player->settled &= !wakes;
  go_on(play, player, !wakes || player->retries);
  return true;
}

static void apply(Play *play, const GArray *changes) {
  for (guint i = 0; changes && i < changes->len; i++) {
    const TlChange *change = &g_array_index(changes, TlChange, i);
    if (change->kind == TL_CHANGE_CPUS) {
      play->cpus = (uint32_t)change->amount;
    } else if (change->kind == TL_CHANGE_REMOVE) {
      play->shards[change->id] = REMOVED;
    } else if (change->kind == TL_CHANGE_SPLIT && !play->shards[change->id]) {
      play->shards[change->id] = (uint32_t)CLAMP(change->amount, 1, MOST_SHARDS);
      play->split[change->id] = g_new0(Place, play->shards[change->id]);
    }
  }
}

static void find_limit(const Play *play, TlSimulated *outcome) {
  const TlRun *run = play->script->run;
  double most = play->now * 0.7;
  outcome->limit = TL_LIMIT_CHAIN;
  for (TlThreadId id = 1; id < run->threads->len; id++) {
    if ((double)play->players[id].busy > most) {
      most = (double)play->players[id].busy;
      outcome->limit = TL_LIMIT_THREAD;
      outcome->limit_id = id;
    }
  }
  if ((double)play->all_work > 0.9 * play->now * play->cpus)
    outcome->limit = TL_LIMIT_PROCESSORS;
  most = play->now * 0.7;
  for (TlObjectId id = 1; id < run->objects->len; id++) {
    if ((double)play->places[id].held > most && tl_run_object(run, id)->waits > 0 &&
        (outcome->limit != TL_LIMIT_PROCESSORS ||
         (double)play->places[id].held > 0.95 * play->now)) {
      most = (double)play->places[id].held;
      outcome->limit = TL_LIMIT_LOCK;
      outcome->limit_id = id;
    }
  }
}

TlSimulated tl_simulation_run(const TlScript *script, const GArray *changes,
                              GCancellable *cancellable) {
  const TlRun *run = script->run;
  guint n_objects = run->objects->len;
  g_autofree Player *players = g_new0(Player, run->threads->len);
  g_autofree Place *places = g_new0(Place, n_objects);
  g_autofree uint32_t *shards = g_new0(uint32_t, n_objects);
  g_autofree Place **split = g_new0(Place *, n_objects);
  g_autofree uint32_t *events = g_new0(uint32_t, script->n_events);
  g_autoptr(TlTimeHeap) working = tl_time_heap_new(), pausing = tl_time_heap_new();
  g_autoptr(GArray) spans = g_array_new(false, false, sizeof(TlTime));
  Play play = {script, players, places,  shards, split,
               events, working, pausing, spans,  .cpus = MAX(run->cpus, 1)};
  apply(&play, changes);
  g_autofree uint32_t *jobs_taken = g_new0(uint32_t, script->pools->len);
  play.jobs_taken = jobs_taken;
  float **pace = play.pace = tl_change_pace(script, changes);
  for (TlObjectId id = 1; id < n_objects; id++)
    places[id].count = script->units[id];
  for (TlThreadId id = 1; id < run->threads->len; id++) {
    const TlAct *acts = (const TlAct *)script->acts[id]->data;
    players[id] = (Player){acts, acts + script->acts[id]->len, pace[id], {.data = &players[id]}};
    begin_work(&play, &players[id]);
  }

  TlSimulated outcome = {.span_median = -1, .span_p99 = -1, .cpus = play.cpus};
  const Player *last = &players[run->last_thread];
  for (uint16_t steps = 1; script->span || last->act != last->end; steps++) {
    if (steps == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    bool running = last->act != last->end, stepped = step(&play);
    outcome.elapsed = running ? (TlTime)play.now : outcome.elapsed;
    if (stepped)
      continue;
    if (!force(&play))
      break;
    outcome.forced++;
  }
  find_limit(&play, &outcome);
  if (spans->len)
    tl_quantiles_of(spans, &outcome.span_median, &outcome.span_p99);
  for (TlObjectId id = 1; id < n_objects; id++)
    g_free(split[id]);
  tl_change_pace_free(script, pace);
  return outcome;
}
