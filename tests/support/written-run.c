#include "written-run.h"

#include "core/analysis/analysis.h"
#include "core/model/time-heap.h"

static TlRun *run_on(TlShelf *shelf, TlTime wall, uint32_t cpus) {
  TlRun *run = tl_run_new(shelf);
  run->command = "written";
  run->wall = wall;
  run->cpus = cpus;
  run->exit_status = 0;
  run->complete = true;
  run->last_thread = 1;
  tl_run_add_process(run, &(TlProcess){.pid = 100, .rank = -1, .program = "/written", .end = wall});
  tl_run_add_module(run, &(TlModule){.path = "/written",
                                     .symbols = TL_SYMBOLS_LINES,
                                     .level = TL_LEVEL_API,
                                     .of_interest = true});
  tl_run_add_frame(run,
                   &(TlFrame){.module = 1, .function = "main", .file = "/written.c", .line = 1000});
  return run;
}

TlRun *written_run_new(TlTime wall, uint32_t cpus) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  return run_on(shelf, wall, cpus);
}

TlThreadId written_thread(TlRun *run, const char *name, TlThreadId creator, TlTime start,
                          TlTime end) {
  return tl_run_add_thread(run, &(TlThread){.process = 1,
                                            .tid = 99 + (int32_t)run->threads->len,
                                            .name = tl_run_intern(run, name),
                                            .created = start,
                                            .start = start,
                                            .end = end,
                                            .creator = creator,
                                            .cpu_time = -1});
}

TlObjectId written_object(TlRun *run, const char *name, TlObjectType type) {
  return tl_run_add_object(
      run, &(TlObject){.type = type, .process = 1, .variable = tl_run_intern(run, name)});
}

TlStackId written_stack(TlRun *run, const char *function, uint32_t line) {
  TlFrame frame = {.module = 1,
                   .address = 16 * line,
                   .function = tl_run_intern(run, function),
                   .file = "/written.c",
                   .line = line};
  return tl_run_add_stack(run, (TlFrameId[]){tl_run_add_frame(run, &frame), 1}, 2);
}

void written_wait(TlRun *run, TlThreadId thread, TlWait wait) {
  if (!wait.waker) {
    wait.signal = wait.end;
    wait.outcome = wait.outcome ? wait.outcome : TL_OUTCOME_TIMED_OUT;
  }
  if (wait.state == TL_STATE_RUNNING)
    wait.state = TL_STATE_BLOCKED;
  tl_stream_append(tl_run_open_stream(run, TL_STREAM_WAITS, thread), &wait);
}

/* The random run is a simulation, so that its waits have the causes that real ones have. Object k
 * is waited on from stack 2k - 1 and signalled from stack 2k. The last object is the condition. */
enum {
  N_OBJECTS = 8,
  CONDITION = N_OBJECTS,
};

typedef struct {
  TlThreadId id;
  TlWait wait; /* its end is 0 until the thread is woken */
  bool waiting;
  TlHold held[2]; /* taken in order of id, so never in a deadlock */
  size_t n_held;
  TlObjectId wants;
} Actor;

typedef struct {
  GQueue waiters;
  Actor *holder;
  TlThreadId released_by;
  TlTime released;
} Place;

typedef struct {
  TlRun *run;
  GRand *random;
  TlTimeHeap *agenda;
  Place places[N_OBJECTS + 1];
  uint64_t waits_left;
} World;

static TlTime some_time(World *world, int32_t typical) {
  int32_t most = g_rand_int_range(world->random, 0, 50) ? 2 * typical : 40 * typical;
  return g_rand_int_range(world->random, 1, most);
}

static void begin_wait(World *world, Actor *actor, TlTime now, TlObjectId object) {
  actor->wait = (TlWait){.start = now, .object = object, .stack = object ? 2 * object - 1 : 1};
  actor->waiting = true;
  if (object)
    g_queue_push_tail(&world->places[object].waiters, actor);
  if (world->waits_left)
    world->waits_left--;
}

/* The woken thread may find that another has barged in, and then goes on with the same wait. */
static void wake_one(World *world, const Actor *waker, TlTime now, TlObjectId object) {
  Actor *woken = g_queue_pop_head(&world->places[object].waiters);
  if (woken) {
    woken->wait.waker = waker->id;
    woken->wait.signal = now;
    tl_time_heap_add(world->agenda, now + some_time(world, 3000), woken);
  }
}

static void end_wait(World *world, Actor *actor, TlTime now) {
  actor->wait.end = now;
  actor->wait.waker_stack = actor->wait.waker ? 2 * actor->wait.object : 0;
  written_wait(world->run, actor->id, actor->wait);
  actor->waiting = false;
}

static bool acquire(World *world, Actor *actor, TlTime now) {
  Place *place = &world->places[actor->wants];
  if (place->holder) {
    if (actor->waiting)
      g_queue_push_tail(&place->waiters, actor);
    else
      begin_wait(world, actor, now, actor->wants);
    return false;
  }
  if (actor->waiting) {
    actor->wait.waker = place->released_by;
    actor->wait.signal = MIN(place->released, now - 1);
    end_wait(world, actor, now);
  }
  place->holder = actor;
  actor->held[actor->n_held++] =
      (TlHold){.start = now,
               .previous_end = place->released_by ? place->released : now,
               .object = actor->wants,
               .stack = 2 * actor->wants,
               .previous = place->released_by,
               .count = 1,
               .flags = TL_HOLD_CONTENDED};
  actor->wants = 0;
  return true;
}

static void release(World *world, Actor *actor, TlTime now) {
  TlHold *hold = &actor->held[--actor->n_held];
  Place *place = &world->places[hold->object];
  hold->end = now;
  tl_stream_append(tl_run_open_stream(world->run, TL_STREAM_HOLDS, actor->id), hold);
  *place = (Place){.waiters = place->waiters, .released_by = actor->id, .released = now};
  wake_one(world, actor, now, hold->object);
}

/* Does one thing, and returns how long until the next, or 0 to wait to be woken or to end. */
static TlTime act(World *world, Actor *actor, TlTime now) {
  if (actor->waiting && !actor->wants) {
    end_wait(world, actor, now);
    return some_time(world, 5000);
  }
  int32_t choice = g_rand_int_range(world->random, 0, 100);
  TlObjectId highest = actor->n_held ? actor->held[actor->n_held - 1].object : 0;
  bool may_lock = world->waits_left && actor->n_held < 2 && highest + 1 < CONDITION;
  if (!actor->wants && may_lock && choice < (actor->n_held ? 15 : 75)) {
    TlObjectId any = (TlObjectId)g_rand_int_range(world->random, (int32_t)highest + 1, CONDITION);
    actor->wants = choice % 2 ? highest + 1 : any;
  }

  if (actor->wants)
    return acquire(world, actor, now) ? some_time(world, 6000) : 0;
  if (choice >= 95 && world->waits_left) {
    begin_wait(world, actor, now, 0);
    return some_time(world, 20000);
  }
  if (actor->n_held) {
    release(world, actor, now);
  } else if (choice < 85 && world->waits_left && actor->id != 1) {
    begin_wait(world, actor, now, CONDITION);
    return 0;
  } else if (world->waits_left || world->places[CONDITION].waiters.length) {
    wake_one(world, actor, now, CONDITION);
  } else {
    tl_run_thread(world->run, actor->id)->end = now;
    return 0;
  }
  return some_time(world, 4000);
}

TlRun *written_run_random(TlShelf *shelf, uint32_t seed, uint32_t threads, uint64_t waits) {
  TlRun *run = run_on(shelf, 0, 4);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(TlTimeHeap) agenda = tl_time_heap_new();
  World world = {.run = run, .random = random, .agenda = agenda, .waits_left = waits};

  for (uint32_t k = 1; k <= N_OBJECTS; k++) {
    g_autofree char *name = g_strdup_printf(k == CONDITION ? "condition_%u" : "lock_%u", k);
    g_autofree char *function = g_strdup_printf("use_%u", k);
    written_object(run, name, k == CONDITION ? TL_OBJECT_CONDITION : TL_OBJECT_MUTEX);
    written_stack(run, function, 10 * k);
    written_stack(run, function, 10 * k + 5);
  }
  g_autofree Actor *actors = g_new0(Actor, threads);
  for (uint32_t i = 0; i < threads; i++) {
    actors[i].id = written_thread(run, i ? "worker" : "main", i > 0, i, i);
    tl_run_thread(run, actors[i].id)->start += i ? some_time(&world, 1000) : 0;
    tl_time_heap_add(agenda, threads + 50000 + some_time(&world, 1000), &actors[i]);
  }

  while (agenda->len > 0) {
    TlTimeHeapEntry due = *tl_time_heap_first(agenda);
    Actor *actor = due.item;
    tl_time_heap_remove_first(agenda);
    TlTime pause = act(&world, actor, due.time);
    if (pause)
      tl_time_heap_add(agenda, due.time + pause, actor);
    run->wall = due.time;
    run->last_thread = actor->id;
  }
  tl_run_process(run, 1)->end = run->wall;
  tl_analysis_complete(run);
  return run;
}
