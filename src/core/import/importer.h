/* The state that the parts of import share while they follow a run's events in order.
 *
 *   processes.c, threads.c   who lives, and who made whom
 *   processors.c             how many processors they may use
 *   address-space.c          modules and stacks
 *   objects.c                which object an address is, just now
 *   waits.c, holds.c         which signal ended which wait
 *   kinds.c                  what a wait is really on, judging by its stack
 *   calls.c                  input, output and MPI
 *   openmp.c                 teams, their barriers and tasks, and where their time goes
 *   annotations.c            the program's own names, tasks and frames
 *   samples.c                what the recorder saw from outside
 *   lane.c                   writes a thread's records
 */
#pragma once

#include "core/import/costs.h"
#include "core/import/import.h"
#include "core/import/spool-reader.h"
#include "core/symbols/symbols.h"

typedef struct TlLiveThread TlLiveThread;
typedef struct TlLiveProcess TlLiveProcess;
typedef struct TlLiveObject TlLiveObject;
typedef struct TlMember TlMember;
typedef struct TlTeams TlTeams;

/* A program in a process, from a fork or exec to the next exec or the end. */
typedef struct {
  TlLiveProcess *process;
  GArray *modules;  /* private to address-space.c */
  GArray *mappings; /* private to objects.c */
  uint32_t generation;
  GHashTable *sites;   /* code address to the stack of that one place */
  GHashTable *objects; /* address to TlLiveObject */
  GHashTable *handles; /* pthread_t to TlLiveThread */
} TlImage;

typedef struct {
  TlTime time; /* 0 if there is none */
  TlThreadId thread;
  TlStackId stack;
} TlSignal;

/* What is known only of objects that are waited on or signalled. */
typedef struct {
  GQueue waiters;  /* TlLiveThread, earliest first */
  GArray *pending; /* TlSignal: each for one of the waiters, but not known which */
  TlSignal last, before_last;
  TlSignal last_exclusive; /* of a lock: the last release by a writer */
  TlTime last_taken;       /* when the hold that last ended began */
  bool last_was_used;
  uint32_t wakes; /* that were timed */
} TlSync;

struct TlLiveObject {
  uint64_t address;
  TlImage *image;
  TlSync *sync;
  TlObjectId id; /* 0 until a record needs it */
  TlStackId created_stack;
  uint32_t references;
  uint8_t kind; /* TlRawKind */
  uint8_t type; /* TlObjectType */
  bool initialised;
};

typedef struct {
  TlTime start; /* 0 if the thread is not waiting */
  TlRawEvent raw;
  TlStackId stack;
  TlLiveObject *object, *mutex;
  TlObjectId placed; /* instead of object: see tl_import_call_object() */
  TlLiveThread *joined;
  TlSignal signal; /* one that was for every waiter */
  TlTime earlier;
  TlTime stirred; /* its first other event: a handler's, unless the wait was abandoned */
  GList link;     /* in the object's waiters */
} TlOpenWait;

struct TlLiveThread {
  TlThreadId id; /* 0 until it is known to exist */
  TlLiveProcess *process;
  TlImage *image;
  GList link; /* in its process's threads */
  bool started, ended;
  TlThread row; /* until it has an id */

  TlOpenWait wait;
  TlRawEvent suspended;  /* a wait that a handler's own wait cut short */
  TlLiveObject *implied; /* the mutex of the condition wait that comes next */
  struct {
    const TlLiveObject *object; /* only to compare */
    TlTime first_start, end;
  } retry;

  TlTime written;    /* the end of its last wait */
  TlTime last_event; /* its last sign of life */
  TlTime ready_owed; /* ready time that its lane had no room for when it became known */
  TlRange silence;   /* its longest time without one, since written */
  struct {
    TlTime time, cpu_time, waited; /* the last since then */
    uint64_t preemptions;
  } reading;           /* of its processor clock */
  TlTime unseen_since; /* negative while it is observed */
  bool unseen_for_pause;
  TlHold hold; /* not yet written, as it may grow; its count is 0 if there is none */
  TlStackId exit_stack;
  TlObjectId object; /* for those who join it */
  unsigned entry_tries;
  TlTime cost;      /* of recording it */
  int64_t releases; /* that have an event */

  struct {
    TlTime time; /* 0 if there is none */
    TlStackId stack;
    const char *program;
    TlLiveProcess *child;
  } spawn;
  TlMember *member;  /* of its innermost OpenMP team */
  TlTime idle_since; /* in an OpenMP pool; 0 if it is not */
  TlTime idle_spin;  /* how long it spins there */
  GArray *spans;     /* TlExtent: its open tasks and frames */
  TlWait sampled;    /* its start is 0 if there is none */
  GBytes *affinity;
  bool counts_as_application;
};

struct TlLiveProcess {
  TlProcessId id;
  uint64_t pid_namespace;
  TlLiveProcess *parent;
  TlImage *image;
  GQueue threads; /* TlLiveThread, those that live */
  TlLiveThread *main, *ender;
  TlLiveThread *spawner;   /* the last to begin making a child */
  TlLiveThread *executing; /* the last to begin an exec */
  TlLiveProcess *last_ended_child;
  TlObjectId object, pool;
  TlImage *seen;       /* the modules that the recorder found in it */
  TlTime serial_since; /* the end of its last outermost region */
  uint32_t last_region;
  bool uses_mpi;
  const char *unrecorded; /* the program that it runs without the collector, or "" */
  bool application, failed_to_start, ended;
};

/* How many of a thread's stacks are searched for the user's function behind a runtime's entry. */
#define TL_ENTRY_TRIES 16
#define TL_MOST_CPUS 1024
#define TL_RECENT_OBJECTS 65536

typedef struct {
  TlRun *run;
  const TlImportOptions *options;
  TlSpoolReader *reader;
  const TlSpoolFacts *facts;
  TlSymbols *symbols;
  TlCosts costs;
  TlTime now;

  GPtrArray *processes;       /* TlLiveProcess, in order of id */
  GHashTable *pids;           /* namespace and pid to the latest TlLiveProcess */
  GPtrArray *threads;         /* TlLiveThread */
  GHashTable *thread_numbers; /* to TlLiveThread */
  GHashTable *image_numbers;  /* to TlImage, which it owns */

  GHashTable *modules;        /* path and build-id to TlModuleId */
  GHashTable *raw_stacks;     /* number to its definition, until it is used */
  GArray *stack_numbers;      /* TlStackId by number */
  GHashTable *stack_contents; /* frames to TlStackId */
  GHashTable *called_frames;  /* a wrapped function to its TlFrameId */

  GHashTable *shared_files; /* device and inode to a table of offset to TlLiveObject */
  TlLiveObject *recent_objects[TL_RECENT_OBJECTS];
  GArray *object_places;    /* private to objects.c */
  GHashTable *site_objects; /* type and user frame to TlObjectId */
  GHashTable *file_objects; /* a file's number to TlObjectId */
  GHashTable *labels;       /* a file's number, or a label's address, to its text */
  GHashTable *tids;         /* pid and tid to the latest TlLiveThread */
  GArray *stack_types;      /* private to kinds.c */
  TlTeams *teams;
  bool saw_sampled_waits;

  /* How many threads may use each processor, and how many have any: [1] counts the application. */
  uint32_t cpu_users[2][TL_MOST_CPUS], cpus[2];

  bool paused, was_paused, target_reaped;
  bool cut; /* recording stopped here */
  TlTime resumed;
  uint64_t processes_given_up;
} TlImporter;

/* processes.c */
void tl_import_launch(TlImporter *importer);
/* The image of a thread that starts, made with its process if it is new. */
TlImage *tl_import_image(TlImporter *importer, uint32_t number, const TlRawThread *start);
TlImage *tl_import_new_image(TlLiveProcess *process, const TlImage *parent);
void tl_import_image_free(void *image);
void tl_import_process_event(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event);
TlLiveProcess *tl_import_find_process(TlImporter *importer, uint64_t pid_namespace, int32_t pid);
void tl_import_end_process(TlImporter *importer, TlLiveProcess *process);
void tl_import_reaped_by_recorder(TlImporter *importer, int32_t pid);
void tl_import_finish_processes(TlImporter *importer);

/* threads.c */
/* A thread whose row is to be filled in before tl_import_add_thread(). */
TlLiveThread *tl_import_new_thread(TlImporter *importer, TlLiveProcess *process);
void tl_import_add_thread(TlImporter *importer, TlLiveThread *thread);
void tl_import_thread_free(void *thread);
TlLiveThread *tl_import_start_thread(TlImporter *importer, TlLiveThread *before,
                                     const TlSpoolEvent *event);
void tl_import_thread_event(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event);
void tl_import_end_thread(TlImporter *importer, TlLiveThread *thread);
static inline void *tl_import_tid_key(int32_t pid, int32_t tid) {
  return GSIZE_TO_POINTER((uint64_t)(uint32_t)pid << 32 | (uint32_t)tid);
}
/* Looks in one of a thread's stacks for the user's function behind a runtime's entry. */
void tl_import_consider_entry(TlImporter *importer, TlLiveThread *thread, TlStackId stack);

/* processors.c */
/* Takes mask, which is NULL for a thread that ends. */
void tl_import_set_affinity(TlImporter *importer, TlLiveThread *thread, GBytes *mask);
void tl_import_finish_processors(TlImporter *importer);

/* address-space.c */
void tl_import_copy_modules(TlImage *image, const TlImage *parent);
void tl_import_module(TlImporter *importer, TlImage *image, const TlSpoolEvent *event);
void tl_import_unload(TlImporter *importer, TlImage *image, const TlRawEvent *event);
void tl_import_define_stack(TlImporter *importer, const TlSpoolEvent *event);
TlStackId tl_import_new_stack(TlImporter *importer, TlImage *image, uint32_t number);
static inline TlStackId tl_import_stack(TlImporter *importer, TlImage *image, uint32_t number) {
  TlStackId known = *TL_ROW(importer->stack_numbers, TlStackId, number);
  return G_LIKELY(known || !number) ? known : tl_import_new_stack(importer, image, number);
}
/* The stack of an event of this thread. */
static inline TlStackId tl_import_thread_stack(TlImporter *importer, TlLiveThread *thread,
                                               uint32_t number) {
  TlStackId stack = tl_import_stack(importer, thread->image, number);
  if (G_UNLIKELY(thread->entry_tries))
    tl_import_consider_entry(importer, thread, stack);
  thread->cost += importer->costs.frame * (TlTime)tl_run_stack(importer->run, stack)->depth;
  return stack;
}
TlStackId tl_import_intern_stack(TlImporter *importer, GArray *frames);
/* The frame, of no module, that heads the stacks of a wrapped function. */
TlFrameId tl_import_called_frame(TlImporter *importer, const char *called);
TlStackId tl_import_site(TlImporter *importer, TlImage *image, uint64_t address);
/* Turns address into one in the file of the module that it returns, or else returns 0. */
TlModuleId tl_import_locate(const TlImage *image, uint32_t generation, uint64_t *address);
static inline TlLevel tl_import_level(const TlImporter *importer, TlStackId stack) {
  TlModuleId module = tl_run_user_frame(importer->run, stack)->module;
  return module ? tl_run_module(importer->run, module)->level : TL_LEVEL_API;
}

/* objects.c */
static inline unsigned tl_import_hash_address(const void *address) {
  return (unsigned)(GPOINTER_TO_SIZE(address) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}
/* The place of the last object that was found at an address, or at another with its hash. */
static inline TlLiveObject **tl_import_recent_object(TlImporter *importer, uint64_t address) {
  return &importer->recent_objects[tl_import_hash_address(GSIZE_TO_POINTER(address)) %
                                   TL_RECENT_OBJECTS];
}
void tl_import_open_objects(TlImage *image, const TlImage *parent);
/* Ends the lives of the objects in memory that is gone. */
void tl_import_forget_objects(TlImporter *importer, TlImage *image, uint64_t start, uint64_t end);
void tl_import_mapping(TlImporter *importer, TlImage *image, const TlSpoolEvent *event);
/* The object that an event names, or NULL. It lasts until the next event unless it is referenced.
 */
TlLiveObject *tl_import_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                               TlStackId stack);
void tl_import_init_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                           TlStackId stack);
void tl_import_destroy_object(TlImporter *importer, TlImage *image, const TlRawEvent *event,
                              TlStackId stack);
static inline TlLiveObject *tl_live_object_ref(TlLiveObject *object) {
  if (object)
    object->references++;
  return object;
}
void tl_live_object_unref(void *object);
static inline TlSync *tl_live_object_sync(TlLiveObject *object) {
  return G_LIKELY(object->sync) ? object->sync : (object->sync = g_new0(TlSync, 1));
}
TlObjectId tl_import_add_object(TlImporter *importer, TlLiveObject *object);
static inline TlObjectId tl_import_object_id(TlImporter *importer, TlLiveObject *object) {
  return !object ? 0 : G_LIKELY(object->id) ? object->id : tl_import_add_object(importer, object);
}
/* One object for all waits of this type at the line of stack. */
TlObjectId tl_import_site_object(TlImporter *importer, const TlLiveThread *thread,
                                 TlObjectType type, TlStackId stack);
void tl_import_finish_objects(TlImporter *importer);

/* waits.c */
void tl_import_begin_wait(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
void tl_import_end_wait(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
/* Closes a wait whose end will never be seen. */
void tl_import_abandon_wait(TlImporter *importer, TlLiveThread *thread, TlOutcome outcome);
void tl_import_signal(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
void tl_import_take(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);

/* kinds.c */
/* The type that the runtime's frames on a stack tell of, or else otherwise. */
TlObjectType tl_import_type_of_stack(TlImporter *importer, TlStackId stack, TlObjectType otherwise);
/* Gives an object the name that its user knows it by, where its variable is a runtime's. */
void tl_import_rename_object(TlImporter *importer, TlObject *object);

/* calls.c */
void tl_import_blocked(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event);
void tl_import_message(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
/* The object of a wait that begins, if it is one that goes by its place and not by an address. */
TlObjectId tl_import_call_object(TlImporter *importer, TlLiveThread *thread,
                                 const TlRawEvent *event, TlStackId stack);

/* openmp.c */
void tl_import_team_event(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
/* Call before a wait's beginning or end, or a release, by a member of a team is followed. */
void tl_import_team_lock(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
void tl_import_leave_teams(TlImporter *importer, TlLiveThread *thread);
bool tl_import_waits_in_team(const TlLiveThread *thread);
void tl_import_finish_teams(TlImporter *importer);
void tl_import_teams_free(TlTeams *teams);

/* annotations.c */
void tl_import_annotation(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event);

/* samples.c */
void tl_import_sample(TlImporter *importer, const TlSpoolEvent *event);
void tl_import_end_sampled_wait(TlImporter *importer, TlLiveThread *thread);

/* holds.c */
void tl_import_release(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
void tl_import_woke(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
void tl_import_holding(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);

/* lane.c */
void tl_import_write_wait(TlImporter *importer, TlLiveThread *thread, const TlWait *wait);
/* Writes as a gap what the thread seemed to run for, but by the event's processor time did not. */
void tl_import_read_cpu_time(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event);
/* Writes the hold that may still have grown, if there is one. */
void tl_import_flush_hold(TlImporter *importer, TlLiveThread *thread);
void tl_import_write_mark(TlImporter *importer, TlLiveThread *thread, const TlMark *mark);
/* From time on, nothing is known of the thread; and until time, nothing was. */
void tl_import_lose_sight(TlLiveThread *thread, TlTime time);
void tl_import_regain_sight(TlImporter *importer, TlLiveThread *thread, TlTime time);
void tl_import_close_lane(TlImporter *importer, TlLiveThread *thread);
