/* What the collector writes and the recorder reads. Both come from one build, so the format may
 * change freely with TL_RAW_VERSION.
 *
 * The arena is one file that every process of the target maps:
 *
 *   TlRawHeader | one state byte for each block | blocks of TL_RAW_BLOCK_SIZE
 *
 * A thread owns a stream: a block with a TlRawLedger, and a series of blocks with a TlRawChunk. It
 * claims a block by swapping its state byte, and marks a chunk full for the recorder, which copies
 * it to the spool and frees it. A thread that ends leaves its stream idle, for any later thread of
 * any process to continue: so starting one costs no system call and no page fault.
 *
 * The spool is a series of chunks, each cut to its used length. Stream 0 has the recorder's notes.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define TL_ARENA_VARIABLE "TAUTLINE_ARENA"

#define TL_RAW_VERSION 1
#define TL_RAW_ARENA_MAGIC (UINT64_C(0x616e6572416c5400) + TL_RAW_VERSION)
#define TL_RAW_CHUNK_MAGIC (UINT32_C(0x436c5400) + TL_RAW_VERSION)
#define TL_RAW_BLOCK_SIZE 8192

/* The low bits of the gate. The rest counts its changes, so a thread can tell that it missed one.
 */
enum {
  TL_RAW_RECORDING = 1,
  TL_RAW_PAUSED, /* only threads, processes and modules are recorded */
  TL_RAW_STOPPED,
  TL_RAW_MODE_MASK = 3,
};

/* The last signal on a channel, such as a pipe. Leaving it here costs the writer no event; a thread
 * that has blocked looks whether it fell within its call. */
typedef struct {
  uint64_t channel;
  uint64_t time;
  uint32_t thread, stack;
} TlRawMail;

#define TL_RAW_MAILBOX_BITS 10

typedef struct {
  uint64_t magic;
  uint64_t blocks_offset;
  uint64_t ticks_per_ms;
  uint64_t tick_period; /* in ns, if threads are to sample themselves: see ticker.c */
  uint32_t n_blocks;
  uint8_t uses_counter; /* ticks come from the processor, and else are CLOCK_MONOTONIC */
  uint8_t times_all_holds;
  _Atomic uint32_t gate;

  /* On a cache line of their own, as every call reads the gate. */
  _Alignas(64) _Atomic uint32_t backed; /* blocks before this one are sure to have memory */
  _Atomic uint32_t reached;             /* no block from this one on has been used */
  _Atomic uint32_t streams, threads, images, stacks; /* the last number given to each */
  _Atomic uint64_t lost;
  _Atomic uint64_t unrecorded_threads;

  _Alignas(64) volatile TlRawMail mailboxes[1 << TL_RAW_MAILBOX_BITS];
  _Alignas(64) _Atomic uint8_t states[];
} TlRawHeader;

enum {
  TL_RAW_BLOCK_FREE,
  TL_RAW_BLOCK_CLAIMED, /* not yet filled in */
  TL_RAW_BLOCK_OPEN_CHUNK,
  TL_RAW_BLOCK_FULL_CHUNK,
  TL_RAW_BLOCK_LEDGER,
  TL_RAW_BLOCK_IDLE_LEDGER,
};

typedef struct {
  uint32_t magic;
  uint32_t stream;
  uint32_t sequence;
  _Atomic uint32_t used; /* bytes, with this header; grows only once an event is whole */
} TlRawChunk;

static inline bool tl_raw_chunk_is_whole(const TlRawChunk *chunk) {
  return chunk->magic == TL_RAW_CHUNK_MAGIC && chunk->used >= sizeof *chunk &&
         chunk->used <= TL_RAW_BLOCK_SIZE && chunk->used % 16 == 0;
}

#define TL_RAW_MOST_HELD 64
#define TL_RAW_SITES 256

typedef struct {
  uint64_t lock;
  uint64_t site;  /* the return address of the call that took it */
  uint64_t since; /* 0 unless the hold is timed */
  uint32_t weight;
  uint8_t kind;
  uint8_t flags;
} TlRawHeld;

/* What a thread keeps up to date instead of logging. It is shared so that it outlives a kill. */
typedef struct {
  uint32_t n_held;
  uint32_t stream;
  uint32_t sequence;
  uint32_t chunk; /* 1 + the block of its open chunk, or 0 */
  int32_t pid, tid;
  uint32_t waiting;
  struct {
    uint64_t since; /* 0 outside one */
    uint64_t site;
    uint8_t kind;
  } call; /* that is written only if it turns out to have blocked, or never returns */
  uint64_t pid_namespace;
  uint64_t waits;
  uint64_t lost; /* events dropped since the last that was written */
  struct {
    uint64_t routine, argument, stack_size;
    _Atomic uint32_t thread; /* until it has started */
  } start;                   /* from a thread's creator */
  struct {
    int16_t until_sample;
    uint16_t samples;
  } sites[TL_RAW_SITES]; /* by a hash of the call site */
  TlRawHeld held[TL_RAW_MOST_HELD];
} TlRawLedger;

_Static_assert(sizeof(TlRawLedger) <= 4096, "a ledger touches one page");

/* The uses of an event's object, value, extra and payload. A thread's events have its stack where
 * that says something, and those that name an object have its kind. */
typedef enum {
  /* Definitions. They have no time, and come before any event that needs them. */
  TL_RAW_STACK,  /* value generation, extra depth; return addresses, then the function called */
  TL_RAW_MODULE, /* object load bias, value generation; TlRawModule */

  TL_RAW_THREAD_START, /* object pthread_t, value its number, extra image; TlRawThread */
  TL_RAW_THREAD_END,   /* as TL_RAW_CPU_TIME */
  TL_RAW_CREATE,       /* value the new thread's number */
  TL_RAW_CREATED,      /* if it has not yet started: object its pthread_t, value its number */
  TL_RAW_CLOSE,        /* object pthread_t: a detach, a join that did not wait, or its own exit */
  TL_RAW_NAME,         /* object pthread_t; the name */
  TL_RAW_AFFINITY,     /* object pthread_t, or else value tid; the mask */
  TL_RAW_CPU_TIME, /* value processor time, object how often it has been preempted, extra how many
                      calls it has made since the last that might have blocked */

  TL_RAW_IMAGE,   /* value rank or -1; the executable, then the path that it was started by */
  TL_RAW_SPAWN,   /* a child process is about to be made; its program, if known */
  TL_RAW_SPAWNED, /* value its pid; kind TL_RAW_REFUSED if it could not run its program */
  TL_RAW_EXEC,    /* the path; a new image or, on failure, the same thread starts next */
  TL_RAW_EXIT,    /* as TL_RAW_CPU_TIME */
  TL_RAW_REAPED,  /* value pid; also one of the recorder's notes */
  TL_RAW_UNLOAD,  /* object an address in the module, value the new generation */
  TL_RAW_MAPPING, /* a shared one: object start, value end, extra offset; device and inode */
  TL_RAW_GIVE_UP, /* this process records no more */
  TL_RAW_LOST,    /* value how many of this thread's events were dropped just before */

  TL_RAW_INIT,
  TL_RAW_DESTROY,
  TL_RAW_WAIT,     /* value a barrier's count, or an MPI call's peer or group; extra the call site,
                      if there is no stack */
  TL_RAW_WAIT_END, /* kind TlRawOutcome; value the child's pid, or how many ns a condition is
                      overdue */
  TL_RAW_RELEASE,  /* value when it was taken, or 0; extra how many holds a sample stands for */
  TL_RAW_WOKE,     /* the release of a lock with a waiter has returned: value when it was called */
  TL_RAW_SIGNAL,
  TL_RAW_TAKE,    /* a semaphore, without waiting */
  TL_RAW_HOLDING, /* value the call site that took the lock */

  TL_RAW_BLOCKED, /* a whole wait, as it ends: value its start, extra TlRawOutcome; TlRawMail */
  TL_RAW_PATH,    /* object a file; its path */
  TL_RAW_MESSAGE, /* an MPI call that does not wait: value its peer */

  TL_RAW_FORK,      /* object a team, value the outlined function or 0, extra how long waits spin */
  TL_RAW_ENTER,     /* object the team */
  TL_RAW_ARRIVE,    /* at a barrier or the region's end or, with kind TL_RAW_TASKS, a task wait */
  TL_RAW_DEPART,    /* from the same */
  TL_RAW_JOIN,      /* object the team */
  TL_RAW_TASK_MADE, /* also a task's end, as either may let another thread go on */
  TL_RAW_TASK_BEGIN,
  TL_RAW_TASK_END,

  TL_RAW_LABEL,      /* object any; the name that the program gives it */
  TL_RAW_SPAN_BEGIN, /* object its label, kind TL_RAW_TASK or TL_RAW_FRAME */
  TL_RAW_SPAN_END,

  /* What the recorder sees through /proc: value a pid and, above it, a thread's id. */
  TL_RAW_SEEN_MODULE,  /* as TL_RAW_MODULE, but for value */
  TL_RAW_SEEN_THREAD,  /* the thread exists; its name */
  TL_RAW_SEEN_GONE,    /* extra its processor time */
  TL_RAW_SEEN_BLOCKED, /* object what it waits on, extra the system call; TlRawRegisters, stack */
  TL_RAW_SEEN_RUNNING, /* extra the ns that the sample stands for; the same payload */
  TL_RAW_SEEN_AWAKE,
  TL_RAW_SEEN_IDLE, /* until now: object ns ready, extra ns off a processor for no known reason */

  /* The recorder's notes. */
  TL_RAW_BEGIN,  /* object ticks a millisecond, value ns; TlRawBegin */
  TL_RAW_CLOCK,  /* value ns */
  TL_RAW_TARGET, /* value pid */
  TL_RAW_WINDOW, /* value the tick before which only what explains later events has been kept */
  TL_RAW_PAUSE,
  TL_RAW_RESUME,
  TL_RAW_CUT,    /* recording stopped early: value errno, or 0 at the size limit */
  TL_RAW_FINISH, /* time 0 if not known; object threads not recorded, value events lost, extra the
                    recorder's processor time */
  TL_RAW_N_TYPES,
} TlRawType;

typedef enum {
  TL_RAW_SLEEP,
  TL_RAW_MUTEX,
  TL_RAW_RWLOCK,
  TL_RAW_SPINLOCK,
  TL_RAW_CONDITION,
  TL_RAW_SEMAPHORE,
  TL_RAW_BARRIER,
  TL_RAW_ONCE,
  TL_RAW_THREAD,  /* object is a pthread_t */
  TL_RAW_PROCESS, /* no object */
  TL_RAW_FUTEX,
  TL_RAW_ANNOTATED,
  TL_RAW_CRITICAL, /* these four are OpenMP's */
  TL_RAW_OPENMP_LOCK,
  TL_RAW_ORDERED_BLOCK,
  TL_RAW_TASKS,
  TL_RAW_COLLECTIVE, /* these three are MPI's, and have no object */
  TL_RAW_EXCHANGE,
  TL_RAW_START_OR_END,
  TL_RAW_FILE, /* of this and the next two, object is a number for the file */
  TL_RAW_PIPE,
  TL_RAW_EVENT_FD,
  TL_RAW_SOCKET, /* this and the rest have no object */
  TL_RAW_POLL,
  TL_RAW_QUEUE,
  TL_RAW_SIGNALS,
  TL_RAW_DEVICE,
  TL_RAW_TASK,
  TL_RAW_FRAME,
  TL_RAW_N_KINDS,
} TlRawKind;

enum {
  TL_RAW_SHARED = 1 << 0,    /* the object is in memory that other processes may map */
  TL_RAW_READER = 1 << 1,    /* of a read-write lock */
  TL_RAW_BROADCAST = 1 << 2, /* a signal for every waiter */
  TL_RAW_LATE = 1 << 3,      /* a wait that began during a pause, written as it ends */
  TL_RAW_ORDERED = 1 << 4,   /* a release whose place among the lock's others replay needs */
  TL_RAW_IMPLIED = 1 << 5,   /* a release by the condition wait that follows */
};

typedef enum {
  TL_RAW_DONE,
  TL_RAW_TIMED_OUT,
  TL_RAW_INTERRUPTED,
  TL_RAW_REFUSED, /* the call failed without waiting */
} TlRawOutcome;

/* An event is a multiple of 16 bytes. Fields that it stops short of are zero. */
typedef struct {
  uint8_t type;
  uint8_t size; /* in units of 16 bytes */
  uint8_t kind;
  uint8_t flags;
  uint32_t stack;
  uint64_t time; /* in ticks */
  uint64_t object;
  uint64_t value;
  uint64_t extra;
} TlRawEvent;

/* A payload follows the fields. Its strings end in a zero byte. */
#define TL_RAW_MOST_BYTES (UINT8_MAX * 16)
#define TL_RAW_MOST_FRAMES 256

typedef struct {
  uint64_t start, end;
  uint8_t build_id_size;
  uint8_t build_id[39];
  char path[];
} TlRawModule;

typedef struct {
  uint64_t routine; /* 0 if not known */
  uint64_t pid_namespace;
  int32_t pid, tid, parent_pid;
  uint32_t forked_by; /* the thread whose fork made this process, or 0 */
} TlRawThread;

#define TL_RAW_ANY_PEER (-1)
#define TL_RAW_CUT_ON_PURPOSE UINT32_MAX
#define TL_RAW_SAMPLER_STREAM UINT32_MAX

typedef struct {
  uint64_t pc, sp, fp;
} TlRawRegisters;

/* A thread's sample of itself. The recorder takes it, and then zeroes periods. */
typedef struct {
  _Atomic uint32_t periods; /* that it stands for */
  uint32_t size;
  uint64_t time; /* of CLOCK_MONOTONIC */
  TlRawRegisters registers;
  uint64_t stack[496];
} TlRawTick;

/* It is in the second half of a ledger's block. */
static inline TlRawTick *tl_raw_tick_of(TlRawLedger *ledger) {
  _Static_assert(sizeof(TlRawTick) <= TL_RAW_BLOCK_SIZE / 2, "a tick fits");
  return (TlRawTick *)((char *)ledger + TL_RAW_BLOCK_SIZE / 2);
}

/* How fast the machine is. */
typedef struct {
  uint16_t lock_ns;        /* to take and release a free mutex */
  uint16_t system_call_ns; /* to ask for a thread's processor time */
} TlRawPace;

typedef struct {
  uint64_t pid_namespace;
  uint32_t cpus, cpus_online, cpu_quota;
  uint32_t threads_only, paused;
  TlRawPace pace;
} TlRawBegin;

/* The wait that a call stands for which its thread never returned from. */
static inline TlRawEvent tl_raw_unfinished_call(const TlRawLedger *ledger) {
  return (TlRawEvent){.type = TL_RAW_WAIT,
                      .size = 3,
                      .kind = ledger->call.kind,
                      .time = ledger->call.since,
                      .extra = ledger->call.site};
}

static inline uint64_t tl_raw_monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t tl_raw_ticks(uint8_t uses_counter) {
#if defined(__x86_64__)
  if (__builtin_expect(uses_counter, 1))
    return __builtin_ia32_rdtsc();
#endif
  return tl_raw_monotonic_ns();
}
