/* The records that a run has millions of. They live in streams (stream.h), never in one array. */
#pragma once

#include "core/model/terms.h"

/* One thread's waits never overlap, and start < end. With a waker, start <= signal < end, and the
 * thread is ready from signal to end; without one, signal == end.
 *
 * A sleep has no object. Neither has a gap, whose state is unknown, or ready if the thread was kept
 * off the processors: it is no wait to the user, and is here so that it is never taken for running.
 */
typedef struct {
  TlTime start;
  TlTime end;
  TlTime signal;
  TlTime earlier; /* for an immediate retry: how long before start the first try began */
  TlObjectId object;
  TlStackId stack;
  TlThreadId waker;
  TlStackId waker_stack;
  uint8_t state;   /* TlState until the signal: blocked, spinning or unknown */
  uint8_t outcome; /* TlOutcome */
  uint8_t sampled; /* seen from outside, so its ends are estimates */
} TlWait;

static inline bool tl_wait_is_gap(const TlWait *wait) {
  return wait->state == TL_STATE_UNKNOWN || wait->state == TL_STATE_READY;
}

typedef enum {
  TL_HOLD_CONTENDED = 1 << 0,  /* another thread was waiting at the release */
  TL_HOLD_OPEN_START = 1 << 1, /* taken before anyone waited: it began at or before start */
  TL_HOLD_SHARED = 1 << 2,     /* a reader's */
  TL_HOLD_ORDERED = 1 << 3,    /* of a condition variable's mutex, whose order matters */
} TlHoldFlags;

/* A thread held a lock. One thread's holds are in order of end, and may nest.
 *
 * At level api, only holds that are contended, long, sampled, or of a condition variable's mutex
 * are known, and a thread's back-to-back holds from one line are one record. At level all, each
 * hold is a record.
 */
typedef struct {
  TlTime start;
  TlTime end;
  TlTime gaps;         /* the time between merged holds, when the lock was free */
  TlTime previous_end; /* when previous released the lock, if anyone was waiting; else start */
  TlObjectId object;
  TlStackId stack; /* of the release */
  TlThreadId previous;
  uint32_t count;  /* of merged holds */
  uint32_t weight; /* for a sample: how many of its call site's holds it stands for */
  uint8_t flags;   /* TlHoldFlags */
} TlHold;

typedef enum {
  TL_MARK_NOTIFY,
  TL_MARK_BROADCAST,
  TL_MARK_POST,
  TL_MARK_TAKE,     /* a semaphore was decremented */
  TL_MARK_ARRIVE,   /* at a barrier */
  TL_MARK_JOIN,     /* value is a thread, or a process's last, that had already ended */
  TL_MARK_HOLDING,  /* the wait that starts now holds this lock, taken at stack */
  TL_MARK_CPU_TIME, /* value is the thread's processor time so far */
  TL_MARK_MEET,     /* a collective call begins; value stands for its ranks: 1 all, 0 not known */
  TL_MARK_MESSAGE,  /* value is the rank at the other end, or -1 for any */
  TL_MARK_SAMPLE,   /* the thread was running at stack; value is the time that this stands for */
} TlMarkKind;

/* An operation that did not wait, but that ties threads together or measures one. */
typedef struct {
  TlTime time;
  int64_t value;
  TlObjectId object;
  TlStackId stack;
  uint8_t kind; /* TlMarkKind */
} TlMark;

/* A stretch of one thread's life that goes by an object's name. One thread's are in order of end,
 * and may nest. */
typedef struct {
  TlTime start;
  TlTime end;
  TlObjectId object;
} TlExtent;

/* A stretch of the critical path. Segments tile the path, in order.
 *
 *   category  object          stack                     other, other_stack
 *   impact    takes it        where thread signalled    who was kept waiting, and where
 *   overhead  was waited on   where thread was waiting  who signalled or created it, and where
 *   blocking  was waited on   where thread was blocked  none
 *   cruise    none            none                      none
 *
 * When a lock takes the impact of a thread that does not hold it, stack is still where the lock was
 * released.
 */
typedef struct {
  TlTime start;
  TlTime end;
  TlThreadId thread;
  TlObjectId object;
  TlStackId stack;
  TlThreadId other;
  TlStackId other_stack;
  TlStackId blocked_stack; /* where thread itself was blocked, if it was */
  uint8_t category;        /* TlCategory */
  uint8_t state;           /* TlState */
} TlSegment;

/* A stretch with one number of threads running or ready. Steps tile the run, in order. */
typedef struct {
  TlTime start;
  TlTime end;
  uint32_t threads;
  uint32_t cpus;
} TlStep;

/* The time that shares one key: what a profile is made of. See analysis/profile/tallies.c. */
typedef struct {
  /* The key. */
  TlThreadId thread;
  TlObjectId object;
  TlStackId stack;
  TlStackId other_stack;
  uint32_t bucket;  /* of a wait's length; 0 for time that is no wait */
  uint8_t category; /* TL_N_CATEGORIES off the path */
  uint8_t state;
  uint8_t level;
  uint8_t concurrency; /* TlConcurrencyClass */
  uint8_t launcher;

  TlThreadId longest_thread; /* of the longest wait, or segment of the path */
  TlTime longest_start;
  TlTime longest;
  TlTime time;  /* in state */
  TlTime ready; /* besides, from the waits' signals to their ends */
  uint64_t count;
  int64_t slot; /* orders the stream, in place of a time */
} TlTally;

#define TL_SLICE_CHANNELS 6

/* What a lane of the timeline held in a part of the run. See analysis/lanes/slices.h. */
typedef struct {
  TlTime start;
  TlTime end;
  TlTime time[TL_SLICE_CHANNELS]; /* from channel 1 on */
  uint64_t area;
  uint32_t highest;
} TlSlice;

/* A row of what a run's spans add up to. See analysis/span-totals.c. */
typedef struct {
  int64_t place; /* orders the stream, in place of a time */
  int64_t values[7];
  TlObjectId object;
  TlThreadId thread;
  TlStackId stack, waker_stack;
  uint8_t state;
  uint8_t row;
} TlSpanTotal;

/* The numbers are stored in results: only append. */
typedef enum {
  TL_STREAM_WAITS,       /* TlWait, for each thread */
  TL_STREAM_HOLDS,       /* TlHold, for each thread */
  TL_STREAM_MARKS,       /* TlMark, for each thread */
  TL_STREAM_PATH,        /* TlSegment */
  TL_STREAM_STEPS,       /* TlStep */
  TL_STREAM_TALLIES,     /* TlTally */
  TL_STREAM_VISITS,      /* TlExtent, for each thread: its parts in parallel regions */
  TL_STREAM_SPANS,       /* TlExtent, for each thread: its requests, tasks or frames */
  TL_STREAM_WAIT_SLICES, /* TlSlice, for each thread */
  TL_STREAM_PATH_SLICES, /* TlSlice, for each thread and for the whole */
  TL_STREAM_STEP_SLICES, /* TlSlice */
  TL_STREAM_SPAN_TOTALS, /* TlSpanTotal */
  TL_N_STREAM_KINDS,
} TlStreamKind;

/* What a field holds, which says how it is packed and what values it may take. */
typedef enum {
  TL_FIELD_NUMBER,
  TL_FIELD_TIME,
  TL_FIELD_THREAD,
  TL_FIELD_OBJECT,
  TL_FIELD_STACK,
  TL_FIELD_CATEGORY,
  TL_FIELD_STATE,
  TL_FIELD_OUTCOME,
  TL_N_FIELD_TYPES,
} TlFieldType;

typedef struct {
  uint8_t offset;
  uint8_t size; /* 1, 4 or 8 */
  uint8_t type; /* TlFieldType */
} TlField;

#define TL_LARGEST_RECORD 128

/* A record's fields, in their stored order. Fields may be appended: older chunks read as zero. */
typedef struct {
  size_t size;
  size_t start_offset; /* of the time at which a record starts */
  size_t end_offset;   /* of the time at which it ends, by which records are in order */
  size_t n_fields;
  const TlField *fields;
  size_t object_offset; /* of the object that an event is about; 0 for none */
  bool may_nest;
} TlLayout;

const TlLayout *tl_stream_kind_layout(TlStreamKind kind);

static inline TlTime tl_layout_start(const TlLayout *layout, const void *record) {
  return *(const TlTime *)((const char *)record + layout->start_offset);
}

static inline TlTime tl_layout_end(const TlLayout *layout, const void *record) {
  return *(const TlTime *)((const char *)record + layout->end_offset);
}

static inline TlObjectId tl_layout_object(const TlLayout *layout, const void *record) {
  return layout->object_offset ? *(const TlObjectId *)((const char *)record + layout->object_offset)
                               : 0;
}
