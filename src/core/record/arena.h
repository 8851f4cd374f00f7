/* The recorder's side of the shared file that targets write to (collector/raw-format.h), and the
 * spool that it is drained into. One thread at a time uses an arena.
 *
 * A target records once it has the collector in LD_PRELOAD and the arena's path in
 * TL_ARENA_VARIABLE. It never waits for the recorder: with none, it fills the arena and then counts
 * what it drops.
 */
#pragma once

#include "collector/raw-format.h"
#include "core/model/terms.h"
#include "core/record/spool-trim.h"

#include <gio/gio.h>

typedef struct TlArena TlArena;

typedef struct {
  TlLevel level; /* the highest of any module */
  bool paused;
  uint32_t cpus;        /* in the affinity mask that the target starts with */
  uint32_t cpu_quota;   /* what its cgroup allows, rounded up; 0 for no limit */
  TlTime tick_period;   /* 0 unless the target's threads are to sample themselves */
  uint64_t arena_bytes; /* 0 for the default; only what is used takes room */
  uint64_t spool_limit; /* recording stops when the spool has this many bytes; 0 for no limit */
  TlSpoolWindow window; /* the spool is trimmed to this whenever it has grown by as much */
} TlArenaOptions;

typedef struct {
  TlTime elapsed;
  uint32_t processes; /* that have started to record */
  uint32_t threads;   /* that are recording now */
  uint32_t active;    /* of those, the ones that are not waiting */
  uint64_t waits;
  uint64_t bytes;
  uint64_t lost;
} TlArenaProgress;

/* Creates both files, private to the user. Put the arena on a tmpfs and the spool on a disk. */
TlArena *tl_arena_create(const char *path, const char *spool, const TlArenaOptions *options,
                         GError **error);
/* Takes over an arena and spool whose recorder is gone. The spool need not exist. */
TlArena *tl_arena_reopen(const char *path, const char *spool, GError **error);
/* Leaves both files where they are. */
void tl_arena_free(TlArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlArena, tl_arena_free)

/* Call just before the target is started, which is time 0, and just after, with its pid. */
void tl_arena_start(TlArena *arena);
void tl_arena_set_target(TlArena *arena, int32_t pid);
/* Notes that a process was reaped just now. */
void tl_arena_note_exit(TlArena *arena, int32_t pid);
void tl_arena_set_paused(TlArena *arena, bool paused);

/* Moves full chunks to the spool, and returns the milliseconds after which to call again. A full
 * disk or the limit stops the recording, and import says so. */
unsigned tl_arena_drain(TlArena *arena);
/* For the sampler: the collector's clock; whether waits are being recorded just now; a table from
 * each recorded thread's id to its TlRawLedger, and the set of processes in which one has yet to
 * start; and a place for TlRawEvent, in order of time. */
uint64_t tl_arena_ticks(const TlArena *arena);
bool tl_arena_is_recording(const TlArena *arena);
void tl_arena_list_ledgers(TlArena *arena, GHashTable *ledgers, GHashTable *starting);
void tl_arena_add_samples(TlArena *arena, const GPtrArray *events);

TlArenaProgress tl_arena_progress(TlArena *arena);
/* Ends the run now: stops whatever still records, and moves the rest to the spool. For a reopened
 * arena, the run ends with its last event. */
void tl_arena_finish(TlArena *arena);
/* Writes to copy a spool of everything so far, and changes nothing in a run that goes on. */
bool tl_arena_snapshot(const char *path, const char *spool, const char *copy, GError **error);
