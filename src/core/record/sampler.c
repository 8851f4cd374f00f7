/* Between two looks, the kernel's counts say how long a thread ran and was ready. The rest of that
 * time goes to the calls that it was blocked in at either end, and otherwise is unknown. */
#include "core/record/sampler.h"

#include "core/record/pace.h"
#include "core/record/process-tree.h"
#include "core/record/process-view.h"

#include <unistd.h>

#define USUAL_GAP (10 * TL_MILLISECOND)
#define SHORTEST_GAP (4 * TL_MILLISECOND)
#define GAPS_IN_COSTS 150
/* The count of a thread that is running lags by up to one of the scheduler's ticks. */
#define LAG (10 * TL_MILLISECOND)
#define LOOKS_BETWEEN_CENSUSES 4
/* A probe makes each of its thread's switches dearer, so one that waits oftener than this has none.
 */
#define SHORTEST_PROBED_TURN (250 * TL_MICROSECOND)
#define MOST_PROBES 64
/* An exec can leave a thread for ever about to start. */
#define MOST_LOOKS_AT_A_NEWCOMER 200

typedef struct Process Process;

typedef struct {
  int32_t tid;
  Process *process;
  TlThreadView last;
  TlTime last_time;      /* 0 if last is stale */
  TlTime ready, unknown; /* not yet written */
  uint64_t waits, probed_waits;
  TlCpuProbe *probe;
  unsigned census, looks;
  bool recorded, announced;
} Thread;

struct Process {
  int32_t pid;
  GHashTable *threads;
  TlProcessView *view;
  TlTime since; /* when it was found to run a program without the collector */
  bool recorded;
};

struct TlSampler {
  TlArena *arena;
  const GArray *strangers;
  GHashTable *processes;
  GHashTable *ledgers;  /* by tid, during a look */
  GHashTable *starting; /* the pids that then have a recorded thread yet to start */
  GPtrArray *events;
  GHashTable *probed; /* the threads that have a probe */
  TlTime before, now, due, cost, gathered;
  uint64_t ticks_before, ticks_now;
  TlCpuSampling sampling;
  unsigned looks;
  bool attentive; /* there is a thread that only this can see */
};

static void remove_probe(void *thread) {
  g_clear_pointer(&((Thread *)thread)->probe, tl_cpu_probe_free);
}

static void process_free(void *data) {
  Process *process = data;
  g_hash_table_unref(process->threads);
  tl_process_view_free(process->view);
  g_free(process);
}

static void add_process(TlSampler *sampler, int32_t pid) {
  for (guint i = 0; i < sampler->strangers->len; i++)
    if (g_array_index(sampler->strangers, TlTreeProcess, i).pid == pid)
      return;
  if (g_hash_table_contains(sampler->processes, GINT_TO_POINTER(pid)))
    return;
  Process process = {pid, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     tl_process_view_new(pid)};
  g_hash_table_insert(sampler->processes, GINT_TO_POINTER(pid),
                      g_memdup2(&process, sizeof process));
}

TlSampler *tl_sampler_new(TlArena *arena, int32_t target, const GArray *strangers,
                          TlCpuSampling sampling) {
  TlSampler *sampler = g_new0(TlSampler, 1);
  sampler->sampling = sampling;
  sampler->arena = arena;
  sampler->strangers = strangers;
  sampler->processes = g_hash_table_new_full(NULL, NULL, NULL, process_free);
  sampler->ledgers = g_hash_table_new(NULL, NULL);
  sampler->starting = g_hash_table_new(NULL, NULL);
  sampler->events = g_ptr_array_new_with_free_func(g_free);
  sampler->probed = g_hash_table_new_full(NULL, NULL, remove_probe, NULL);
  sampler->now = (TlTime)tl_raw_monotonic_ns();
  sampler->ticks_now = tl_arena_ticks(arena);
  sampler->due = sampler->now + SHORTEST_GAP / 2;
  add_process(sampler, target);
  return sampler;
}

void tl_sampler_free(TlSampler *sampler) {
  g_hash_table_unref(sampler->probed);
  g_hash_table_unref(sampler->processes);
  g_hash_table_unref(sampler->ledgers);
  g_hash_table_unref(sampler->starting);
  g_ptr_array_unref(sampler->events);
  g_free(sampler);
}

/* Adds an event at a time since the look before, with room for a payload. */
static TlRawEvent *add_event(TlSampler *sampler, TlRawType type, const Process *process,
                             const Thread *thread, TlTime time, size_t payload) {
  size_t size = (sizeof(TlRawEvent) + payload + 15) / 16;
  double part = (double)(MAX(time, process->since) - sampler->before) /
                (double)(sampler->now - sampler->before);
  TlRawEvent *event = g_malloc0(16 * size);
  *event = (TlRawEvent){
      .type = (uint8_t)type,
      .size = (uint8_t)size,
      .time = sampler->ticks_before + 1 +
              (uint64_t)(CLAMP(part, 0, 1) * (double)(sampler->ticks_now - sampler->ticks_before)),
      .value = (uint64_t)(thread ? thread->tid : 0) << 32 | (uint32_t)process->pid};
  g_ptr_array_add(sampler->events, event);
  return event;
}

static void add_modules(TlSampler *sampler, Process *process, uint64_t pc) {
  g_autoptr(GArray) modules = tl_process_view_new_modules(process->view, pc);
  for (guint i = 0; i < modules->len; i++) {
    const TlMappedModule *module = &g_array_index(modules, TlMappedModule, i);
    size_t length = strlen(module->path) + 1;
    if (length > TL_RAW_MOST_BYTES / 2)
      continue;
    TlRawEvent *event = add_event(sampler, TL_RAW_SEEN_MODULE, process, NULL, sampler->before,
                                  sizeof(TlRawModule) + length);
    event->time--;
    event->object = module->bias;
    event->extra = module->is_program;
    TlRawModule *raw = (TlRawModule *)(event + 1);
    *raw = (TlRawModule){module->start, module->end};
    for (const char *id = module->build_id; id && *id && raw->build_id_size < sizeof raw->build_id;
         id += 2)
      raw->build_id[raw->build_id_size++] =
          (uint8_t)(g_ascii_xdigit_value(id[0]) << 4 | g_ascii_xdigit_value(id[1]));
    memcpy(raw->path, module->path, length);
  }
}

static TlRawEvent *add_stack(TlSampler *sampler, TlRawType type, Process *process,
                             const Thread *thread, const TlCpuSample *sample) {
  add_modules(sampler, process, sample->registers.pc);
  TlRawEvent *event = add_event(sampler, type, process, thread, sample->time,
                                sizeof sample->registers + sample->size);
  memcpy(mempcpy(event + 1, &sample->registers, sizeof sample->registers), sample->stack,
         sample->size);
  return event;
}

static void read_probe(TlSampler *sampler, const Thread *thread) {
  /* What it ran before an exec has gone, and what it runs now is not met until the next look. */
  TlTime since = thread->process->since;
  for (TlCpuSample *sample; (sample = tl_cpu_probe_next(thread->probe)); g_free(sample))
    if (sample->time >= since && since <= sampler->now)
      add_stack(sampler, TL_RAW_SEEN_RUNNING, thread->process, thread, sample)->extra =
          (uint64_t)sample->weight;
}

static void begin_probe(TlSampler *sampler, Thread *thread, TlCpuProbe *probe) {
  if ((thread->probe = probe))
    g_hash_table_add(sampler->probed, thread);
}

static void end_probe(TlSampler *sampler, Thread *thread) {
  if (!thread->probe)
    return;
  read_probe(sampler, thread);
  g_hash_table_remove(sampler->probed, thread);
}

static void tend_probe(TlSampler *sampler, Thread *thread, TlRawLedger *ledger, uint64_t waits,
                       bool running) {
  TlTime turn = (sampler->now - sampler->before) / (TlTime)MAX(waits - thread->probed_waits, 1);
  TlTime period = sampler->sampling.period;
  bool stirred = running || waits != thread->probed_waits;
  thread->probed_waits = waits;
  if (sampler->sampling.by_ticks) {
    /* An exec gives it another ledger. An idle thread's is read only at a look. */
    end_probe(sampler, thread);
    begin_probe(sampler, thread, ledger ? tl_cpu_probe_new_for_ticks(ledger, period) : NULL);
    if (!stirred)
      end_probe(sampler, thread);
  } else if (turn < SHORTEST_PROBED_TURN / 2) {
    end_probe(sampler, thread);
  } else if (!thread->probe && stirred && turn >= SHORTEST_PROBED_TURN && period &&
             g_hash_table_size(sampler->probed) < MOST_PROBES) {
    begin_probe(sampler, thread, tl_cpu_probe_new(thread->tid, period));
  }
}

static void begin_block(TlSampler *sampler, Process *process, const Thread *thread,
                        const TlThreadView *view, TlTime time) {
  TlCpuSample sample = {.time = time, .registers = {view->pc, view->sp}};
  sample.size = tl_process_view_read(process->view, view->sp, sample.stack, sizeof sample.stack);
  TlRawEvent *event = add_stack(sampler, TL_RAW_SEEN_BLOCKED, process, thread, &sample);
  event->object = view->argument;
  event->extra = (uint64_t)view->call;
}

static void note_idling(TlSampler *sampler, const Process *process, Thread *thread, TlTime gap) {
  TlTime ready = MIN(thread->ready, gap), unknown = CLAMP(thread->unknown - LAG, 0, gap - ready);
  if (ready + unknown < gap / 20)
    return;
  TlRawEvent *event = add_event(sampler, TL_RAW_SEEN_IDLE, process, thread, sampler->now, 0);
  event->object = (uint64_t)ready;
  event->extra = (uint64_t)unknown;
  thread->ready -= ready;
  thread->unknown -= unknown;
}

static void compare(TlSampler *sampler, Process *process, Thread *thread, const TlThreadView *view,
                    bool waited) {
  const TlThreadView *last = &thread->last;
  TlTime gap = sampler->now - sampler->before;
  bool comparable = thread->last_time == sampler->before && !waited;
  TlTime busy = comparable ? view->ran - last->ran + view->ready - last->ready : gap / 2;
  TlTime off = CLAMP(gap - busy, 0, gap);
  if (last->blocked && view->blocked && comparable && last->sp == view->sp &&
      last->argument == view->argument && busy < gap / 5)
    return;

  TlTime share = last->blocked && view->blocked ? off / 2 : off;
  if (last->blocked)
    add_event(sampler, TL_RAW_SEEN_AWAKE, process, thread, sampler->before + share, 0)->time--;
  if (view->blocked)
    begin_block(sampler, process, thread, view, sampler->now - share);
  if (!comparable || last->blocked || view->blocked) {
    thread->ready = thread->unknown = 0;
    return;
  }
  thread->ready += view->ready - last->ready;
  thread->unknown = view->turns == last->turns ? MIN(thread->unknown + gap - busy, LAG)
                                               : thread->unknown + gap - busy;
  note_idling(sampler, process, thread, gap);
}

static void announce(TlSampler *sampler, Process *process, Thread *thread, TlTime time) {
  g_autofree char *name = tl_process_view_thread_name(process->view, thread->tid);
  memcpy(add_event(sampler, TL_RAW_SEEN_THREAD, process, thread, time, strlen(name) + 1) + 1, name,
         strlen(name));
  thread->announced = true;
}

/* A thread with no ledger among recorded ones may be waiting to start, or be ending. If it was
 * there at an earlier look and none is starting now, it has either told of itself by now or never
 * will. */
static void meet_newcomer(TlSampler *sampler, Process *process, Thread *thread, bool starting) {
  unsigned earlier_looks = thread->looks++;
  if (starting && earlier_looks < MOST_LOOKS_AT_A_NEWCOMER)
    return;
  sampler->attentive = true;
  if (earlier_looks)
    announce(sampler, process, thread, sampler->now);
}

static void look_at_thread(TlSampler *sampler, Process *process, Thread *thread) {
  TlRawLedger *ledger = g_hash_table_lookup(sampler->ledgers, GINT_TO_POINTER(thread->tid));
  thread->recorded |= ledger != NULL;
  if (!ledger && thread->recorded && thread->tid != process->pid)
    return; /* it is ending */
  if (!ledger && !thread->announced) {
    bool starting = g_hash_table_contains(sampler->starting, GINT_TO_POINTER(process->pid));
    if (thread->tid != process->pid && (process->recorded || starting)) {
      meet_newcomer(sampler, process, thread, starting);
      return;
    }
    announce(sampler, process, thread, sampler->before);
  }
  sampler->attentive |= !ledger;

  uint64_t waits = ledger ? ledger->waits : 0;
  TlThreadView view;
  if ((ledger && (ledger->waiting || ledger->call.since)) ||
      !tl_process_view_thread(process->view, thread->tid, &view) ||
      (ledger && (ledger->waiting || ledger->call.since || ledger->waits != waits))) {
    if (thread->last.blocked)
      add_event(sampler, TL_RAW_SEEN_AWAKE, process, thread, (sampler->before + sampler->now) / 2,
                0);
    thread->last.blocked = false;
    tend_probe(sampler, thread, ledger, waits, false);
    return;
  }
  tend_probe(sampler, thread, ledger, ledger ? waits : view.turns, !view.blocked);
  compare(sampler, process, thread, &view, waits != thread->waits);
  thread->last = view;
  thread->last_time = sampler->now;
  thread->waits = waits;
  sampler->attentive |= view.blocked;
}

/* Its fork or exec may have come after the look before, and what is said of it must follow that. So
 * its first thread, which alone outlives an exec, is met afresh at the next look. */
static void begin_program(TlSampler *sampler, Process *process) {
  process->since = (TlTime)tl_raw_monotonic_ns();
  sampler->attentive = true;
  Thread *first = g_hash_table_lookup(process->threads, GINT_TO_POINTER(process->pid));
  if (first)
    first->announced = first->last.blocked = false;
}

/* False once it has gone. */
static bool look_at_process(TlSampler *sampler, Process *process) {
  g_autoptr(GArray) tids = tl_process_view_threads(process->view);
  process->recorded = false;
  for (guint i = 0; i < tids->len && !process->recorded; i++)
    process->recorded =
        g_hash_table_contains(sampler->ledgers, GINT_TO_POINTER(g_array_index(tids, int32_t, i)));
  if (!process->recorded && tl_process_view_has_new_program(process->view)) {
    begin_program(sampler, process);
    return true;
  }
  for (guint i = 0; i < tids->len; i++) {
    int32_t tid = g_array_index(tids, int32_t, i);
    Thread *thread = g_hash_table_lookup(process->threads, GINT_TO_POINTER(tid));
    if (!thread)
      g_hash_table_insert(process->threads, GINT_TO_POINTER(tid),
                          thread = g_memdup2(&(Thread){tid, process}, sizeof *thread));
    thread->census = sampler->looks;
    look_at_thread(sampler, process, thread);
  }

  GHashTableIter threads;
  g_hash_table_iter_init(&threads, process->threads);
  for (Thread *thread; g_hash_table_iter_next(&threads, NULL, (void **)&thread);) {
    if (thread->census == sampler->looks)
      continue;
    end_probe(sampler, thread);
    if (thread->announced)
      add_event(sampler, TL_RAW_SEEN_GONE, process, thread, (sampler->before + sampler->now) / 2, 0)
          ->extra = (uint64_t)thread->last.ran;
    g_hash_table_iter_remove(&threads);
  }
  return tids->len > 0;
}

static void add_children(TlSampler *sampler, int32_t pid) {
  g_autoptr(GArray) children = tl_process_view_children(pid);
  for (guint i = 0; i < children->len; i++)
    add_process(sampler, g_array_index(children, int32_t, i));
}

static int compare_times(const void *first, const void *second) {
  const TlRawEvent *a = *(const TlRawEvent *const *)first, *b = *(const TlRawEvent *const *)second;
  return (a->time > b->time) - (a->time < b->time);
}

static void look(TlSampler *sampler) {
  if (++sampler->looks % LOOKS_BETWEEN_CENSUSES == 0)
    add_children(sampler, getpid());
  g_autoptr(GList) processes = g_hash_table_get_values(sampler->processes);
  for (GList *link = processes; link; link = link->next) {
    Process *process = link->data;
    if (!look_at_process(sampler, process))
      g_hash_table_remove(sampler->processes, GINT_TO_POINTER(process->pid));
    else if (sampler->looks % LOOKS_BETWEEN_CENSUSES == 1 ||
             sampler->looks < LOOKS_BETWEEN_CENSUSES)
      add_children(sampler, process->pid);
  }
}

static void write_events(TlSampler *sampler) {
  GHashTableIter threads;
  g_hash_table_iter_init(&threads, sampler->probed);
  for (void *thread; g_hash_table_iter_next(&threads, &thread, NULL);)
    read_probe(sampler, thread);
  g_ptr_array_sort(sampler->events, compare_times);
  tl_arena_add_samples(sampler->arena, sampler->events);
  g_ptr_array_set_size(sampler->events, 0);
}

static void gather(TlSampler *sampler, TlTime now) {
  GHashTableIter threads;
  g_hash_table_iter_init(&threads, sampler->probed);
  for (Thread *thread; g_hash_table_iter_next(&threads, (void **)&thread, NULL);)
    tl_cpu_probe_gather(thread->probe);
  sampler->gathered = now;
}

static void end_gap(TlSampler *sampler, TlTime now) {
  sampler->before = sampler->now;
  sampler->ticks_before = sampler->ticks_now;
  sampler->now = now;
  sampler->ticks_now = tl_arena_ticks(sampler->arena);
}

unsigned tl_sampler_poll(TlSampler *sampler) {
  TlTime now = (TlTime)tl_raw_monotonic_ns();
  if (now >= sampler->gathered + sampler->sampling.period)
    gather(sampler, now);
  if (now >= sampler->due - TL_MILLISECOND) {
    TlTime start = tl_pace_processor_time();
    bool recording = tl_arena_is_recording(sampler->arena);
    if (recording) /* before the look's time is taken: see meet_newcomer */
      tl_arena_list_ledgers(sampler->arena, sampler->ledgers, sampler->starting);
    end_gap(sampler, now = (TlTime)tl_raw_monotonic_ns());
    sampler->attentive = false;
    if (recording)
      look(sampler);
    /* Reading a process's modules is dear, and seldom. Writing samples is left out of the cost,
     * since a longer gap would not make them fewer. */
    sampler->cost +=
        (MIN(tl_pace_processor_time() - start, 2 * sampler->cost + 20 * TL_MICROSECOND) -
         sampler->cost) /
        4;
    write_events(sampler);
    if (!recording)
      g_hash_table_remove_all(sampler->probed);
    TlTime least = !recording ? 5 * USUAL_GAP : sampler->attentive ? SHORTEST_GAP : USUAL_GAP;
    sampler->due = now + MAX(least, GAPS_IN_COSTS * sampler->cost);
  }
  TlTime wait = sampler->due - now;
  /* In equal steps, since each waking takes a processor from the target. */
  if (g_hash_table_size(sampler->probed))
    wait /= 1 + wait / (TL_PROBE_PERIODS * sampler->sampling.period);
  return (unsigned)MAX(wait / TL_MILLISECOND, 1);
}

void tl_sampler_finish(TlSampler *sampler) {
  end_gap(sampler, (TlTime)tl_raw_monotonic_ns());
  write_events(sampler);
}
