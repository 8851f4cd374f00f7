#include "core/record/skeleton.h"

#include <string.h>

#define ID(number) GUINT_TO_POINTER((uint32_t)(number))

typedef struct {
  const TlRawEvent *event;
  uint32_t stream;
  uint32_t pid, thread; /* that it is about */
  bool dropped;
} Bone;

/* Of the events on one subject, only the latest counts. */
typedef struct {
  uint64_t object;
  uint32_t pid, type;
} Subject;

typedef struct {
  uint64_t seen, ended;
  uint32_t parent;
} Process;

struct TlSkeleton {
  GArray *bones;
  GPtrArray *open_wait;  /* the stream's, with the locks that it holds */
  GHashTable *latest;    /* Subject to 1 + the index of a bone */
  GHashTable *processes; /* by pid */
  GHashTable *spent;     /* the numbers of threads that have ended and left nothing */
  uint32_t stream, pid, thread, target;
  guint spawn; /* 1 + the index of the stream's last */
};

TlSkeleton *tl_skeleton_new(void) {
  TlSkeleton skeleton = {
      g_array_new(false, false, sizeof(Bone)), g_ptr_array_new(),
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_new(NULL, NULL)};
  return g_memdup2(&skeleton, sizeof skeleton);
}

void tl_skeleton_free(TlSkeleton *skeleton) {
  g_array_unref(skeleton->bones);
  g_ptr_array_unref(skeleton->open_wait);
  g_hash_table_unref(skeleton->latest);
  g_hash_table_unref(skeleton->processes);
  g_hash_table_unref(skeleton->spent);
  g_free(skeleton);
}

static Bone *bone_at(const TlSkeleton *skeleton, guint index) {
  return &g_array_index(skeleton->bones, Bone, index);
}

static Bone *keep(TlSkeleton *skeleton, const TlRawEvent *event, uint64_t pid) {
  Bone bone = {event, skeleton->stream, (uint32_t)pid, skeleton->thread};
  g_array_append_val(skeleton->bones, bone);
  return bone_at(skeleton, skeleton->bones->len - 1);
}

static Bone *keep_latest(TlSkeleton *skeleton, const TlRawEvent *event, Subject subject) {
  Bone *bone = keep(skeleton, event, subject.pid);
  g_autoptr(GBytes) key = g_bytes_new(&subject, sizeof subject);
  guint rival = GPOINTER_TO_UINT(g_hash_table_lookup(skeleton->latest, key));
  bone->dropped = rival && bone_at(skeleton, rival - 1)->event->time > event->time;
  if (rival && !bone->dropped)
    bone_at(skeleton, rival - 1)->dropped = true;
  if (!bone->dropped)
    g_hash_table_insert(skeleton->latest, g_steal_pointer(&key), ID(skeleton->bones->len));
  return bone;
}

static Process *note_process(TlSkeleton *skeleton, uint64_t pid, uint64_t seen, uint64_t ended) {
  if (!g_hash_table_contains(skeleton->processes, ID(pid)))
    g_hash_table_insert(skeleton->processes, ID(pid), g_new0(Process, 1));
  Process *process = g_hash_table_lookup(skeleton->processes, ID(pid));
  process->seen = MAX(process->seen, seen);
  process->ended = MAX(process->ended, ended);
  return process;
}

static TlRawThread read_start(const TlRawEvent *event) {
  TlRawThread start = {0};
  if (16U * event->size >= sizeof *event + sizeof start)
    memcpy(&start, event + 1, sizeof start);
  return start;
}

static void add_life(TlSkeleton *skeleton, const TlRawEvent *event, uint64_t value) {
  uint64_t pid =
      event->type == TL_RAW_SPAWNED || event->type == TL_RAW_REAPED ? value : skeleton->pid;
  if (event->type == TL_RAW_THREAD_START) {
    TlRawThread start = read_start(event);
    pid = skeleton->pid = (uint32_t)start.pid;
    skeleton->thread = (uint32_t)value;
    note_process(skeleton, pid, event->time, 0)->parent = (uint32_t)start.parent_pid;
  } else if (event->type == TL_RAW_THREAD_END) {
    g_hash_table_add(skeleton->spent, ID(skeleton->thread));
  } else if (event->type == TL_RAW_SPAWNED) {
    note_process(skeleton, pid, event->time, 0);
    if (skeleton->spawn)
      bone_at(skeleton, skeleton->spawn - 1)->pid = (uint32_t)pid;
    skeleton->spawn = 0;
  } else {
    note_process(skeleton, pid, 0, event->time);
  }
  keep(skeleton, event, pid);
}

void tl_skeleton_add(TlSkeleton *skeleton, const TlRawEvent *event) {
  uint64_t object = event->size > 1 ? event->object : 0, value = event->size > 1 ? event->value : 0;
  uint32_t type = event->type;
  switch (type) {
  case TL_RAW_WAIT:
  case TL_RAW_HOLDING:
    g_ptr_array_add(skeleton->open_wait, (void *)event);
    break;
  case TL_RAW_WAIT_END:
  case TL_RAW_BLOCKED:
  case TL_RAW_LOST:
    g_ptr_array_set_size(skeleton->open_wait, 0);
    break;
  case TL_RAW_THREAD_START:
  case TL_RAW_THREAD_END:
  case TL_RAW_EXIT:
    g_ptr_array_set_size(skeleton->open_wait, 0);
    G_GNUC_FALLTHROUGH;
  case TL_RAW_SPAWNED:
  case TL_RAW_REAPED:
    add_life(skeleton, event, value);
    break;
  case TL_RAW_SPAWN:
    skeleton->spawn = skeleton->bones->len + 1;
    G_GNUC_FALLTHROUGH;
  case TL_RAW_STACK:
  case TL_RAW_MODULE:
  case TL_RAW_UNLOAD:
  case TL_RAW_CREATE:
  case TL_RAW_CREATED:
  case TL_RAW_IMAGE:
  case TL_RAW_EXEC:
  case TL_RAW_GIVE_UP:
  case TL_RAW_BEGIN:
  case TL_RAW_CUT:
  case TL_RAW_FINISH:
    keep(skeleton, event, skeleton->pid);
    break;
  case TL_RAW_TARGET:
    skeleton->target = (uint32_t)value;
    G_GNUC_FALLTHROUGH;
  case TL_RAW_SEEN_MODULE:
    keep(skeleton, event, value);
    break;
  case TL_RAW_NAME:
  case TL_RAW_AFFINITY:
  case TL_RAW_MAPPING:
  case TL_RAW_PATH:
  case TL_RAW_LABEL:
  case TL_RAW_CLOCK:
    keep_latest(skeleton, event,
                (Subject){object ? object : skeleton->thread, skeleton->pid, type});
    break;
  case TL_RAW_INIT:
  case TL_RAW_DESTROY:
    keep_latest(skeleton, event, (Subject){object, skeleton->pid, TL_RAW_INIT})->dropped |=
        type == TL_RAW_DESTROY;
    break;
  case TL_RAW_SEEN_THREAD:
  case TL_RAW_SEEN_GONE:
    keep_latest(skeleton, event, (Subject){value, (uint32_t)value, TL_RAW_SEEN_THREAD})->dropped |=
        type == TL_RAW_SEEN_GONE;
    G_GNUC_FALLTHROUGH;
  case TL_RAW_SEEN_BLOCKED:
  case TL_RAW_SEEN_AWAKE:
    keep_latest(skeleton, event, (Subject){value, (uint32_t)value, TL_RAW_SEEN_BLOCKED})->dropped |=
        type != TL_RAW_SEEN_BLOCKED;
    break;
  case TL_RAW_PAUSE:
  case TL_RAW_RESUME:
    keep_latest(skeleton, event, (Subject){.type = TL_RAW_PAUSE});
    break;
  default:
    break;
  }
}

void tl_skeleton_end_stream(TlSkeleton *skeleton) {
  for (guint i = 0; i < skeleton->open_wait->len; i++)
    keep(skeleton, skeleton->open_wait->pdata[i], skeleton->pid);
  g_ptr_array_set_size(skeleton->open_wait, 0);
  skeleton->stream++;
  skeleton->pid = skeleton->thread = skeleton->spawn = 0;
}

static bool has_ended(const Process *process) {
  return process && process->ended > process->seen;
}

/* A forked process has its modules and stacks from its forebears, so those stay. */
static void drop_processes(TlSkeleton *skeleton) {
  note_process(skeleton, skeleton->target, UINT64_MAX, 0);
  GHashTableIter all;
  g_hash_table_iter_init(&all, skeleton->processes);
  for (Process *process; g_hash_table_iter_next(&all, NULL, (void **)&process);)
    while (!has_ended(process) &&
           has_ended(process = g_hash_table_lookup(skeleton->processes, ID(process->parent))))
      process->ended = 0;
  for (guint i = 0; i < skeleton->bones->len; i++) {
    Bone *bone = bone_at(skeleton, i);
    bone->dropped |=
        bone->pid && has_ended(g_hash_table_lookup(skeleton->processes, ID(bone->pid)));
  }
}

static bool is_creation(const TlRawEvent *event) {
  return (event->type == TL_RAW_CREATE || event->type == TL_RAW_CREATED) && event->size > 1;
}

static bool outlives_its_thread(const TlSkeleton *skeleton, const TlRawEvent *event) {
  if (is_creation(event))
    return !g_hash_table_contains(skeleton->spent, ID(event->value));
  if (event->type == TL_RAW_THREAD_START)
    return read_start(event).forked_by;
  return event->type != TL_RAW_THREAD_END && event->type != TL_RAW_NAME &&
         event->type != TL_RAW_AFFINITY && event->type != TL_RAW_STACK &&
         !(event->type == TL_RAW_LABEL && event->kind == TL_RAW_THREAD);
}

static void drop_threads(TlSkeleton *skeleton) {
  g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < skeleton->bones->len; i++)
    if (!bone_at(skeleton, i)->dropped &&
        outlives_its_thread(skeleton, bone_at(skeleton, i)->event))
      g_hash_table_add(needed, ID(bone_at(skeleton, i)->thread));
  for (guint i = 0; i < skeleton->bones->len; i++) {
    Bone *bone = bone_at(skeleton, i);
    void *threads[] = {ID(bone->thread),
                       ID(is_creation(bone->event) ? bone->event->value : bone->thread)};
    for (size_t k = 0; k < G_N_ELEMENTS(threads) && bone->event->type != TL_RAW_STACK; k++)
      bone->dropped |= g_hash_table_contains(skeleton->spent, threads[k]) &&
                       !g_hash_table_contains(needed, threads[k]);
  }
}

GPtrArray *tl_skeleton_choose(TlSkeleton *skeleton) {
  drop_processes(skeleton);
  drop_threads(skeleton);
  GPtrArray *streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  while (streams->len < skeleton->stream)
    g_ptr_array_add(streams, g_ptr_array_new());
  for (guint i = 0; i < skeleton->bones->len; i++)
    if (!bone_at(skeleton, i)->dropped)
      g_ptr_array_add(streams->pdata[bone_at(skeleton, i)->stream],
                      (void *)bone_at(skeleton, i)->event);
  return streams;
}
