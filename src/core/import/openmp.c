/* Follows OpenMP teams. A region's end is the barrier from which nobody departs: its waits last
 * until the last arrival, and a worker is idle in the pool from then until it enters another team.
 */
#include "core/import/importer.h"

/* Taking a lock that nobody holds is over within this. */
#define UNCONTENDED TL_MICROSECOND

typedef struct {
  uint32_t region;
  TlSignal fork;
  TlTime spin;
  GPtrArray *members;   /* TlMember; the first is the one that forked */
  TlSignal arrivals[2]; /* the latest at each of the two barriers that can be open */
  TlSignal task;        /* the latest that was made or ended */
} Team;

typedef struct {
  TlStackId stack;
  bool for_tasks;
} Stop;

struct TlMember {
  Team *team;
  TlLiveThread *thread;
  TlMember *outer;
  TlTime entered;
  TlTime since; /* all before this is in times */
  TlTime times[TL_N_TEAM_TIMES];
  GArray *stops; /* Stop: the waits that it is in, all but the last interrupted by a task */
  unsigned barriers, locks_held;
  bool waiting, wants_lock;
};

struct TlTeams {
  GHashTable *live;      /* a team's number to Team */
  GHashTable *regions;   /* a directive's frame to its region */
  GHashTable *shares;    /* region and thread to 1 + an index in the run's */
  GHashTable *stretches; /* two regions to the same */
};

static void member_free(void *data) {
  TlMember *member = data;
  g_array_unref(member->stops);
  g_free(member);
}

static void team_free(void *data) {
  g_ptr_array_unref(((Team *)data)->members);
  g_free(data);
}

void tl_import_teams_free(TlTeams *teams) {
  g_hash_table_unref(teams->live);
  g_hash_table_unref(teams->regions);
  g_hash_table_unref(teams->shares);
  g_hash_table_unref(teams->stretches);
  g_free(teams);
}

/* The row for a pair of numbers, which is zero if it is new. */
static void *find_row(GHashTable *index, GArray *rows, uint32_t first, uint32_t second) {
  void *key = GSIZE_TO_POINTER((uint64_t)first << 32 | (first * 0x9e3779b1U + second));
  guint place = GPOINTER_TO_UINT(g_hash_table_lookup(index, key));
  if (!place) {
    place = g_array_set_size(rows, rows->len + 1)->len;
    g_hash_table_insert(index, key, GUINT_TO_POINTER(place));
  }
  return rows->data + (size_t)(place - 1) * g_array_get_element_size(rows);
}

static void spend(TlMember *member, TlTeamTime on, TlTime until) {
  member->times[on] += MAX(until - member->since, 0);
  member->since = MAX(member->since, until);
}

static void work(TlMember *member, TlTime until) {
  spend(member, member->locks_held ? TL_TEAM_SYNCHRONIZED : TL_TEAM_PARALLEL, until);
}

static void write_wait(TlImporter *importer, TlLiveThread *thread, TlWait wait, TlSignal signal,
                       TlTime spin) {
  if (signal.time > wait.start && signal.thread != thread->id) {
    wait.signal = signal.time;
    wait.waker = signal.thread;
    wait.waker_stack = signal.stack;
  } else if (wait.outcome == TL_OUTCOME_SIGNALLED) {
    return;
  }
  wait.state = wait.end - wait.start <= spin ? TL_STATE_SPINNING : TL_STATE_BLOCKED;
  tl_import_write_wait(importer, thread, &wait);
}

static TlRegion *region_of(const TlImporter *importer, const TlMember *member) {
  return tl_run_region(importer->run, member->team->region);
}

/* A call that ends a region's function leaves no frame of the user's. */
static TlStackId or_region(TlImporter *importer, const TlMember *member, uint32_t number) {
  TlStackId stack = tl_import_thread_stack(importer, member->thread, number);
  return stack && !tl_run_user_frame(importer->run, stack)->runtime
             ? stack
             : region_of(importer, member)->stack;
}

static Stop *last_stop(const TlMember *member) {
  return &g_array_index(member->stops, Stop, member->stops->len - 1);
}

static void begin_waiting(TlImporter *importer, TlMember *member) {
  work(member, importer->now);
  member->waiting = true;
  if (!last_stop(member)->for_tasks)
    member->team->arrivals[member->barriers % 2] =
        (TlSignal){importer->now, member->thread->id, last_stop(member)->stack};
}

static void end_waiting(TlImporter *importer, TlMember *member, TlSignal signal) {
  const Stop *stop = last_stop(member);
  const TlRegion *region = region_of(importer, member);
  bool at_end = !stop->for_tasks && tl_run_stack(importer->run, stop->stack)->user_frame ==
                                        tl_run_stack(importer->run, region->stack)->user_frame;
  bool waited = signal.time > member->since && signal.thread != member->thread->id;
  if (waited)
    write_wait(importer, member->thread,
               (TlWait){member->since, importer->now, .stack = stop->stack,
                        .object = tl_import_site_object(importer, member->thread,
                                                        stop->for_tasks ? TL_OBJECT_TASK_WAIT
                                                                        : TL_OBJECT_OPENMP_BARRIER,
                                                        stop->stack)},
               signal, member->team->spin);
  if (waited)
    spend(member, at_end ? TL_TEAM_IMBALANCE : TL_TEAM_BARRIERS, signal.time);
  spend(member, TL_TEAM_OVERHEAD, importer->now);
  member->waiting = false;
}

/* For replay, in which any member may turn out to be the last. */
static void mark_meeting(TlImporter *importer, const TlMember *member) {
  tl_import_write_mark(importer, member->thread,
                       &(TlMark){.kind = TL_MARK_ARRIVE,
                                 .object = region_of(importer, member)->object,
                                 .value = member->team->members->len});
}

static void end_idling(TlImporter *importer, TlLiveThread *thread, TlSignal fork) {
  TlLiveProcess *process = thread->process;
  if (!process->pool)
    process->pool = tl_run_add_object(
        importer->run, &(TlObject){.type = TL_OBJECT_OPENMP_POOL, .process = process->id});
  write_wait(importer, thread,
             (TlWait){thread->idle_since, importer->now, .object = process->pool,
                      .outcome = fork.time ? TL_OUTCOME_SIGNALLED : TL_OUTCOME_UNFINISHED},
             fork, thread->idle_spin);
  thread->idle_since = 0;
}

static void add_member(TlImporter *importer, Team *team, TlLiveThread *thread) {
  TlMember *member = g_new(TlMember, 1);
  *member =
      (TlMember){team,          thread,          thread->member,
                 importer->now, team->fork.time, .stops = g_array_new(false, false, sizeof(Stop))};
  g_ptr_array_add(team->members, member);
  thread->member = member;
}

static uint32_t find_region(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlRun *run = importer->run;
  TlStackId stack = tl_import_thread_stack(importer, thread, event->stack);
  TlStackId directive =
      event->value ? tl_import_site(importer, thread->image, event->value) : stack;
  void *key = GUINT_TO_POINTER(tl_run_stack(run, directive)->user_frame);
  uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(importer->teams->regions, key));
  if (id)
    return id;
  TlRegion region = {tl_import_site_object(importer, thread, TL_OBJECT_REGION, directive),
                     directive};
  id = TL_LAST_ID(g_array_append_val(run->regions, region));
  g_hash_table_insert(importer->teams->regions, key, GUINT_TO_POINTER(id));
  return id;
}

static void add_serial_stretch(TlImporter *importer, TlLiveProcess *process, uint32_t before,
                               TlTime end) {
  TlSerialStretch *stretch = find_row(importer->teams->stretches, importer->run->serial_stretches,
                                      process->last_region, before);
  TlTime start = MAX(process->serial_since, tl_run_process(importer->run, process->id)->start);
  *stretch = (TlSerialStretch){process->last_region, before, stretch->calls + 1,
                               stretch->elapsed + MAX(end - start, 0)};
  process->serial_since = TL_TIME_MAX;
}

static void fork_team(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  if (!importer->teams)
    importer->teams = g_memdup2(
        &(TlTeams){g_hash_table_new_full(NULL, NULL, NULL, team_free), g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
        sizeof(TlTeams));
  if (g_hash_table_contains(importer->teams->live, GSIZE_TO_POINTER(event->object)))
    return;
  Team *team = g_new0(Team, 1);
  team->region = find_region(importer, thread, event);
  TlRegion *region = tl_run_region(importer->run, team->region);
  team->fork = (TlSignal){importer->now, thread->id, region->stack};
  team->spin = (TlTime)MIN(event->extra, TL_TIME_MAX);
  team->members = g_ptr_array_new_with_free_func(member_free);
  g_hash_table_insert(importer->teams->live, GSIZE_TO_POINTER(event->object), team);
  region->calls++;
  region->nested |= thread->member != NULL;
  if (thread->member)
    work(thread->member, importer->now);
  else if (thread->process->serial_since != TL_TIME_MAX)
    add_serial_stretch(importer, thread->process, team->region, importer->now);
  add_member(importer, team, thread);
}

static void enter(TlImporter *importer, Team *team, TlLiveThread *thread) {
  if (team->fork.thread != thread->id) {
    /* Only a worker that has just been created, or was not seen, has not been idle. */
    if (!thread->idle_since && tl_run_thread(importer->run, thread->id)->start < team->fork.time)
      thread->idle_since = MAX(thread->written, 1);
    if (thread->idle_since)
      end_idling(importer, thread, team->fork);
    if (!thread->member)
      add_member(importer, team, thread);
  }
  if (thread->member && thread->member->team == team)
    spend(thread->member, TL_TEAM_OVERHEAD, importer->now);
}

/* last is the arrival that completed the region, or has no time if the region is cut short. */
static void leave(TlImporter *importer, TlMember *member, TlSignal last) {
  TlLiveThread *thread = member->thread;
  TlRegion *region = region_of(importer, member);
  bool forked = thread->id == member->team->fork.thread;
  TlTime end = forked || !last.time ? importer->now : MAX(last.time, member->since) + 1;
  if (member->waiting) {
    write_wait(importer, thread,
               (TlWait){member->since, end, .object = region->object, .stack = region->stack,
                        .outcome = last.time ? TL_OUTCOME_SIGNALLED : TL_OUTCOME_UNFINISHED},
               (TlSignal){last.time, last.thread, region->stack}, member->team->spin);
    spend(member, TL_TEAM_IMBALANCE, last.time ? last.time : end);
    spend(member, TL_TEAM_OVERHEAD, importer->now);
  }
  work(member, importer->now);

  TlRegionShare *share = find_row(importer->teams->shares, importer->run->region_shares,
                                  member->team->region, thread->id);
  share->region = member->team->region;
  share->thread = thread->id;
  for (TlTeamTime on = 0; on < TL_N_TEAM_TIMES; on++) {
    share->times[on] += member->times[on];
    region->times[on] += member->times[on];
  }
  if (last.time)
    mark_meeting(importer, member);
  tl_stream_append(tl_run_open_stream(importer->run, TL_STREAM_VISITS, thread->id),
                   &(TlExtent){member->entered, importer->now, region->object});

  thread->member = member->outer;
  member->thread = NULL;
  if (member->outer)
    member->outer->since = importer->now;
  if (forked)
    region->elapsed += importer->now - member->team->fork.time;
  if (forked && !member->outer) {
    thread->process->serial_since = importer->now;
    thread->process->last_region = member->team->region;
  }
  thread->idle_since = forked || !last.time ? 0 : end;
  thread->idle_spin = member->team->spin;
}

static void join(TlImporter *importer, Team *team) {
  TlSignal last = team->arrivals[team->arrivals[1].time > team->arrivals[0].time];
  TlRegion *region = tl_run_region(importer->run, team->region);
  region->threads = MAX(region->threads, team->members->len);
  for (guint i = 0; i < team->members->len; i++) {
    TlMember *member = team->members->pdata[i];
    /* Events that were lost can leave it in teams within this one. */
    while (member->thread)
      leave(importer, member->thread->member, last);
  }
}

void tl_import_leave_teams(TlImporter *importer, TlLiveThread *thread) {
  while (thread->member)
    leave(importer, thread->member, (TlSignal){0});
  if (thread->idle_since)
    end_idling(importer, thread, (TlSignal){0});
}

bool tl_import_waits_in_team(const TlLiveThread *thread) {
  return thread->idle_since || (thread->member && thread->member->waiting);
}

static void follow_member(TlImporter *importer, TlMember *member, const TlRawEvent *event) {
  Team *team = member->team;
  if (event->type == TL_RAW_TASK_MADE || event->type == TL_RAW_TASK_END)
    team->task =
        (TlSignal){importer->now, member->thread->id, or_region(importer, member, event->stack)};
  if (event->type == TL_RAW_ARRIVE && !member->waiting) {
    Stop stop = {or_region(importer, member, event->stack), event->kind == TL_RAW_TASKS};
    g_array_append_val(member->stops, stop);
    begin_waiting(importer, member);
  } else if (event->type == TL_RAW_TASK_END && member->stops->len && !member->waiting) {
    begin_waiting(importer, member);
  } else if (event->type == TL_RAW_TASK_BEGIN && member->waiting) {
    end_waiting(importer, member, team->task);
  } else if (event->type == TL_RAW_DEPART && member->waiting) {
    bool met = !last_stop(member)->for_tasks && event->kind == TL_RAW_DONE;
    end_waiting(importer, member,
                met                          ? team->arrivals[member->barriers % 2]
                : event->kind == TL_RAW_DONE ? team->task
                                             : (TlSignal){0});
    member->barriers += met;
    if (met)
      mark_meeting(importer, member);
    g_array_set_size(member->stops, member->stops->len - 1);
  }
}

void tl_import_team_event(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  void *number = GSIZE_TO_POINTER(event->object);
  Team *team =
      importer->teams && number ? g_hash_table_lookup(importer->teams->live, number) : NULL;
  if (event->type == TL_RAW_FORK) {
    fork_team(importer, thread, event);
  } else if (event->type == TL_RAW_ENTER && team) {
    enter(importer, team, thread);
  } else if (event->type == TL_RAW_JOIN && team) {
    join(importer, team);
    g_hash_table_remove(importer->teams->live, number);
  } else if (thread->member) {
    follow_member(importer, thread->member, event);
  }
}

static bool is_openmp_lock(uint8_t kind) {
  return kind >= TL_RAW_CRITICAL && kind <= TL_RAW_ORDERED_BLOCK;
}

void tl_import_team_lock(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlMember *member = thread->member;
  if (member->waiting)
    return;
  if (event->type == TL_RAW_WAIT_END && member->wants_lock) {
    bool waited = importer->now - member->since > UNCONTENDED;
    spend(member, waited ? TL_TEAM_LOCKS : TL_TEAM_OVERHEAD, importer->now);
    member->locks_held += is_openmp_lock(thread->wait.raw.kind);
  }
  work(member, importer->now);
  member->wants_lock = event->type == TL_RAW_WAIT &&
                       (is_openmp_lock(event->kind) ||
                        (event->kind >= TL_RAW_MUTEX && event->kind <= TL_RAW_SPINLOCK));
  if (event->type == TL_RAW_RELEASE && is_openmp_lock(event->kind) && member->locks_held)
    member->locks_held--;
}

void tl_import_finish_teams(TlImporter *importer) {
  for (size_t i = 0; i < importer->processes->len; i++) {
    TlLiveProcess *process = importer->processes->pdata[i];
    if (process->last_region && process->serial_since != TL_TIME_MAX)
      add_serial_stretch(importer, process, 0, tl_run_process(importer->run, process->id)->end);
  }
}
