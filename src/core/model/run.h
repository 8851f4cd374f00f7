/* One recorded run: small tables in memory, and streams of events on a shelf.
 *
 * Import and the store fill a run; afterwards it is only read, from any thread. Row 0 of each table
 * is blank, so looking up "none" is safe. Strings belong to the run, are NULL where unknown, and
 * are the target's own bytes: make them valid and escape them where they are shown.
 */
#pragma once

#include "core/model/stream.h"

typedef struct {
  const char *path;
  const char *build_id; /* hexadecimal */
  TlSymbolStatus symbols;
  TlLevel level;
  bool of_interest;
  bool optimised; /* it has lines, and they may be slightly off */
} TlModule;

/* One function on a stack. An address within inlined code has several, with the same address. */
typedef struct {
  TlModuleId module;
  uint64_t address;      /* as in the module's file, and within the calling instruction */
  const char *function;  /* qualified, without parameters */
  const char *full_name; /* with parameters */
  const char *file;
  uint32_t line;
  bool inlined; /* into the next frame */
  bool runtime; /* in a system header, the standard library or a threading runtime */
} TlFrame;

typedef struct {
  uint32_t first; /* in TlRun.stack_frames */
  uint32_t depth;
  TlFrameId user_frame; /* see tl_run_choose_user_frames() */
} TlStack;

typedef struct {
  int32_t pid;
  int32_t rank; /* -1 outside MPI */
  TlProcessId parent;
  const char *program; /* the last that it executed */
  TlTime start;
  TlTime end;
  bool launcher; /* only serves to start the application of interest; views fold it away */
} TlProcess;

typedef struct {
  TlProcessId process;
  int32_t tid;
  const char *name;
  TlTime created; /* ready from here to start */
  TlTime start;
  TlTime end;
  TlThreadId creator;
  TlStackId created_stack;
  /* Starts at its start routine. Where that is a runtime's, as for std::thread, it is a stack of
   * the thread's instead: use tl_run_entry_frame(). */
  TlStackId entry_stack;
  TlStackId closed_stack; /* its join or detach, or else its pthread_exit */
  TlTime cpu_time;        /* -1 if unknown */
  TlTime recording;       /* an estimate of the time that being recorded took from it */
} TlThread;

typedef enum {
  TL_ORIGIN_FIRST_USE, /* no init call was seen, so reused addresses may have merged */
  TL_ORIGIN_INIT,
  TL_ORIGIN_DEFINITION, /* a static variable without an init call */
} TlOrigin;

typedef struct {
  TlObjectType type;
  TlProcessId process;
  uint64_t address;
  const char *variable; /* or the name that the program gave it; use tl_run_object_name() */
  TlModuleId module;    /* for a static variable: where it is, and its address in that file */
  uint64_t module_address;
  TlThreadId thread; /* for a thread or process: the thread whose end is waited for */
  TlOrigin origin;
  TlStackId created_stack; /* its init call, first use or definition, as origin says */
  TlStackId closed_stack;  /* its destroy call */
  uint64_t waits;          /* these three are filled by the analysis */
  TlTime wait_time;
  TlTime impact;
  TlTime wake_time; /* of a lock: what a release takes while there is a waiter; 0 if unknown */
} TlObject;

static inline bool tl_object_is_annotated_span(const TlObject *object) {
  return (object->type == TL_OBJECT_TASK || object->type == TL_OBJECT_FRAME) && object->variable;
}

/* What the threads of an OpenMP team spend their time on. */
typedef enum {
  TL_TEAM_PARALLEL,
  TL_TEAM_SYNCHRONIZED, /* holding an OpenMP lock */
  TL_TEAM_LOCKS,
  TL_TEAM_BARRIERS,
  TL_TEAM_IMBALANCE,
  TL_TEAM_OVERHEAD,
  TL_N_TEAM_TIMES,
} TlTeamTime;

/* One parallel directive. The time of a region within it is that region's alone. */
typedef struct {
  TlObjectId object;
  TlStackId stack;
  uint32_t threads; /* of its largest team */
  bool nested;
  uint64_t calls;
  TlTime elapsed;
  TlTime times[TL_N_TEAM_TIMES];
} TlRegion;

/* One thread's part in all calls of a region. */
typedef struct {
  uint32_t region;
  TlThreadId thread;
  TlTime times[TL_N_TEAM_TIMES];
} TlRegionShare;

/* All the time from the end of one region to the start of another. 0 is the start or the end. */
typedef struct {
  uint32_t after, before;
  uint64_t calls;
  TlTime elapsed;
} TlSerialStretch;

/* See analysis/findings. */
typedef struct {
  uint32_t position;
  const char *kind;
  TlObjectId object;
  TlStackId stack;
  TlTime gain; /* -1 if it cannot be told */
  const char *text;
} TlFinding;

static inline bool tl_finding_is_hang(const TlFinding *finding) {
  return !g_strcmp0(finding->kind, "deadlock") || !g_strcmp0(finding->kind, "abandoned lock");
}

/* A source file that frames name, as it was when the run was recorded. */
typedef struct {
  const char *path;
  const char *checksum; /* SHA-256, hexadecimal */
  GBytes *text;         /* only where the user asked to embed it */
} TlSource;

typedef struct {
  TlSeverity severity;
  const char *text;
} TlDiagnostic;

/* The target may use this many processors from time on. */
typedef struct {
  TlTime time;
  uint32_t cpus;
} TlCpuChange;

typedef struct {
  const char *command; /* quoted as for a shell */
  int64_t recorded_at; /* seconds since 1970 */
  TlTime wall;
  uint32_t cpus;         /* the number that held longest */
  int32_t exit_status;   /* 128 + N for signal N; -1 if unknown */
  bool complete;         /* the target ended by itself and nothing was lost */
  bool stopped;          /* by the user or a signal, so its length says nothing */
  TlTime recording;      /* an estimate of how much longer being recorded made it */
  TlTime recorder_time;  /* its processor time during the run, for that estimate; never stored */
  bool has_own_boundary; /* the user has divided its spans anew; never stored */
  TlTime blocking;       /* on the critical path; filled by the analysis */
  uint32_t ranks; /* in the job that this run was one rank of; 0 if it was not, or is not known */
  uint64_t lost_events;
  TlThreadId last_thread; /* where the critical path ends */

  GArray *modules;          /* TlModule */
  GArray *frames;           /* TlFrame */
  GArray *stacks;           /* TlStack */
  GArray *stack_frames;     /* TlFrameId */
  GArray *processes;        /* TlProcess */
  GArray *threads;          /* TlThread */
  GArray *objects;          /* TlObject */
  GArray *regions;          /* TlRegion */
  GArray *sources;          /* TlSource; this and the rest have no blank row */
  GArray *region_shares;    /* TlRegionShare */
  GArray *serial_stretches; /* TlSerialStretch */
  GArray *findings;         /* TlFinding */
  GArray *diagnostics;      /* TlDiagnostic */
  GArray *cpu_changes;      /* TlCpuChange, in order */

  TlShelf *shelf;
  GPtrArray *streams[TL_N_STREAM_KINDS]; /* by thread; the run's own are at 0 */
  GStringChunk *strings;
} TlRun;

TlRun *tl_run_new(TlShelf *shelf);
TlRun *tl_run_ref(TlRun *run);
void tl_run_unref(TlRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRun, tl_run_unref)

/* Filling. Adding a row moves the others of its table. */

/* The run's one copy of text; NULL stays NULL. */
const char *tl_run_intern(TlRun *run, const char *text);
TlModuleId tl_run_add_module(TlRun *run, const TlModule *module);
TlFrameId tl_run_add_frame(TlRun *run, const TlFrame *frame);
TlStackId tl_run_add_stack(TlRun *run, const TlFrameId *innermost_first, uint32_t depth);
TlProcessId tl_run_add_process(TlRun *run, const TlProcess *process);
TlThreadId tl_run_add_thread(TlRun *run, const TlThread *thread);
TlObjectId tl_run_add_object(TlRun *run, const TlObject *object);
void tl_run_diagnose(TlRun *run, TlSeverity severity, const char *format, ...) G_GNUC_PRINTF(3, 4);
TlStream *tl_run_add_stream(TlRun *run, TlStreamKind kind, TlThreadId thread);
/* The stream to write to, made on first use. */
static inline TlStream *tl_run_open_stream(TlRun *run, TlStreamKind kind, TlThreadId thread) {
  const GPtrArray *streams = run->streams[kind];
  return G_LIKELY(thread < streams->len && streams->pdata[thread])
             ? streams->pdata[thread]
             : tl_run_add_stream(run, kind, thread);
}
/* Empties a stream's place, and returns the stream, or NULL. */
TlStream *tl_run_take_stream(TlRun *run, TlStreamKind kind, TlThreadId thread);
/* Seals every stream, and limits the ids in their records to the rows that the tables now have. */
void tl_run_seal(TlRun *run);
/* Chooses every stack's user frame again, after a change to the modules of interest. */
void tl_run_choose_user_frames(TlRun *run);

/* Reading. Ids run from 1 to TL_LAST_ID(run->table). */

#define TL_LAST_ID(table) ((table)->len - 1)
#define TL_ROW(table, Type, id) (&g_array_index(table, Type, (id) < (table)->len ? (id) : 0))

static inline TlModule *tl_run_module(const TlRun *run, TlModuleId id) {
  return TL_ROW(run->modules, TlModule, id);
}
static inline TlFrame *tl_run_frame(const TlRun *run, TlFrameId id) {
  return TL_ROW(run->frames, TlFrame, id);
}
static inline TlStack *tl_run_stack(const TlRun *run, TlStackId id) {
  return TL_ROW(run->stacks, TlStack, id);
}
static inline TlProcess *tl_run_process(const TlRun *run, TlProcessId id) {
  return TL_ROW(run->processes, TlProcess, id);
}
static inline TlThread *tl_run_thread(const TlRun *run, TlThreadId id) {
  return TL_ROW(run->threads, TlThread, id);
}
static inline TlObject *tl_run_object(const TlRun *run, TlObjectId id) {
  return TL_ROW(run->objects, TlObject, id);
}
static inline TlRegion *tl_run_region(const TlRun *run, uint32_t id) {
  return TL_ROW(run->regions, TlRegion, id);
}
static inline const TlFrame *tl_run_user_frame(const TlRun *run, TlStackId id) {
  return tl_run_frame(run, tl_run_stack(run, id)->user_frame);
}

static inline bool tl_run_in_launcher(const TlRun *run, TlThreadId thread) {
  return tl_run_process(run, tl_run_thread(run, thread)->process)->launcher;
}

/* Innermost first. */
const TlFrameId *tl_run_stack_frames(const TlRun *run, TlStackId id, uint32_t *depth);
/* The user's function that the thread was started to run, or 0. */
TlFrameId tl_run_entry_frame(const TlRun *run, TlThreadId id);
/* NULL, an empty stream, if it has no records. The path and the steps are at thread 0. */
const TlStream *tl_run_stream(const TlRun *run, TlStreamKind kind, TlThreadId thread);
/* The records of one kind, in all threads. O(threads). */
uint64_t tl_run_count(const TlRun *run, TlStreamKind kind);
