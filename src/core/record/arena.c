/* The target can write anything anywhere in the arena, so nothing read from it is trusted: sizes
 * come from the file, and every length is cut to its block. */
#include "config.h"

#include "core/record/arena.h"

#include "core/record/pace.h"
#include "core/record/spool-writer.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define DEFAULT_BYTES (256 << 20)
#define LEAST_BYTES (256 << 10)
#define MOST_BYTES (UINT64_C(64) << 30)
#define PAGE 65536 /* the largest of any system */
#define SPARE_BLOCKS 64
#define SHORTEST_PAUSE_MS 4
#define LONGEST_PAUSE_MS 50
#define SWEEP_INTERVAL (250 * TL_MILLISECOND)

typedef struct {
  TlRawEvent event;
  TlRawBegin begin;
} Beginning;

struct TlArena {
  int fd;
  TlRawHeader *header;
  size_t size, blocks_offset;
  uint32_t n_blocks, backed;
  Beginning beginning;
  TlTime busy_before; /* the recorder's processor time at the start */
  uint8_t uses_counter;
  bool reopened, stopped;
  TlSpoolWriter *spool;
  char *spool_path;
  uint64_t spool_limit;
  TlSpoolWindow window;
  uint64_t swept_at, trimmed_at, trimmed_size;
  uint32_t sample_chunks;
  unsigned pause_ms;
};

/* The beginning is kept in the last bytes before the blocks, for a recorder that takes over. */
static Beginning *kept_beginning(const TlArena *arena) {
  return (Beginning *)((char *)arena->header + arena->blocks_offset) - 1;
}

static void *block(const TlArena *arena, uint32_t index) {
  return (char *)arena->header + arena->blocks_offset + (size_t)index * TL_RAW_BLOCK_SIZE;
}

/* Reading a block that has no memory behind it could raise SIGBUS on a full file system. */
static uint32_t count_used(const TlArena *arena) {
  struct stat status = {0};
  fstat(arena->fd, &status);
  uint64_t present = (uint64_t)status.st_blocks * 512 / TL_RAW_BLOCK_SIZE;
  uint32_t reached = arena->header->reached;
  return (uint32_t)MIN(MIN(reached, arena->n_blocks), MAX(present, arena->backed));
}

static uint64_t own_pid_namespace(void) {
  struct stat status = {0};
  stat("/proc/self/ns/pid", &status);
  return status.st_ino;
}

/* The kernel only chooses the processor's counter if it runs evenly and in step on all of them. */
static bool counter_is_reliable(void) {
  g_autofree char *source = NULL;
  return g_file_get_contents("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                             &source, NULL, NULL) &&
         g_str_equal(source, "tsc\n");
}

/* Both clocks at one instant: the best of a few tries, as any one may be interrupted. */
static TlRawEvent read_clocks(const TlArena *arena, TlRawType type) {
  TlRawEvent event = {.type = (uint8_t)type};
  uint64_t least = UINT64_MAX;
  for (int i = 0; i < 4; i++) {
    uint64_t before = tl_raw_ticks(arena->uses_counter), ns = tl_raw_monotonic_ns();
    uint64_t spread = tl_raw_ticks(arena->uses_counter) - before;
    if (spread < least) {
      least = spread;
      event.time = before + spread / 2;
      event.value = ns;
    }
  }
  return event;
}

static void note(TlArena *arena, TlRawType type, uint64_t value) {
  TlRawEvent event = {
      .type = (uint8_t)type, .time = tl_raw_ticks(arena->uses_counter), .value = value};
  tl_spool_writer_note(arena->spool, &event, sizeof event);
}

static void note_clocks(TlArena *arena) {
  TlRawEvent event = read_clocks(arena, TL_RAW_CLOCK);
  if (!arena->reopened)
    tl_spool_writer_note(arena->spool, &event, sizeof event);
}

static void set_mode(TlArena *arena, uint32_t mode) {
  arena->header->gate = (arena->header->gate | TL_RAW_MODE_MASK) + 1 + mode;
}

static bool back_blocks(TlArena *arena, uint32_t count) {
  count = MIN(count, arena->n_blocks);
  size_t from =
      arena->backed ? arena->blocks_offset + (size_t)arena->backed * TL_RAW_BLOCK_SIZE : 0;
  size_t to = arena->blocks_offset + (size_t)count * TL_RAW_BLOCK_SIZE;
  if (count <= arena->backed)
    return true;
  errno = posix_fallocate(arena->fd, (off_t)from, (off_t)(to - from));
  if (errno == 0)
    arena->header->backed = arena->backed = count;
  return errno == 0;
}

static bool map(TlArena *arena, size_t size) {
  arena->blocks_offset =
      (sizeof(TlRawHeader) + size / TL_RAW_BLOCK_SIZE + sizeof(Beginning)) / PAGE * PAGE + PAGE;
  arena->n_blocks = (uint32_t)((size - arena->blocks_offset) / TL_RAW_BLOCK_SIZE);
  void *header = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, arena->fd, 0);
  if (header == MAP_FAILED)
    return false;
  arena->header = header;
  arena->size = size;
  return true;
}

static TlArena *arena_new(const char *path, int flags) {
  TlArena *arena = g_new0(TlArena, 1);
  arena->pause_ms = SHORTEST_PAUSE_MS;
  arena->fd = g_open(path, O_RDWR | O_CLOEXEC | flags, 0600);
  return arena;
}

static void *fail(GError **error, const char *path) {
  int number = errno;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(number),
              _("Cannot use the scratch file “%s”: %s"), name, g_strerror(number));
  return NULL;
}

TlArena *tl_arena_create(const char *path, const char *spool, const TlArenaOptions *options,
                         GError **error) {
  struct rlimit limit = {RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  uint64_t size = options->arena_bytes ? options->arena_bytes : DEFAULT_BYTES;
  size = CLAMP(MIN(size, limit.rlim_cur), LEAST_BYTES, MOST_BYTES) / PAGE * PAGE;
  errno = EFBIG;
  if (size > limit.rlim_cur)
    return fail(error, path);

  g_autoptr(TlArena) arena = arena_new(path, O_CREAT | O_EXCL);
  arena->uses_counter = counter_is_reliable();
  TlRawEvent first = read_clocks(arena, TL_RAW_BEGIN);
  if (arena->fd < 0 || ftruncate(arena->fd, (off_t)size) != 0 || !map(arena, size) ||
      !back_blocks(arena, 8))
    return fail(error, path);
  if (!(arena->spool = tl_spool_writer_open(spool, options->spool_limit)))
    return fail(error, spool);

  arena->spool_path = g_strdup(spool);
  arena->spool_limit = options->spool_limit;
  arena->window = options->window;

  /* A first measure of the counter's rate. Import has a better one, if the recorder lives on. */
  TlRawPace pace = tl_pace_measure();
  TlRawEvent second;
  do
    second = read_clocks(arena, TL_RAW_BEGIN);
  while (second.value - first.value < 300 * TL_MICROSECOND);
  second.object = (second.time - first.time) * TL_MILLISECOND / (second.value - first.value);
  arena->beginning = (Beginning){second,
                                 {.pid_namespace = own_pid_namespace(),
                                  .cpus = options->cpus,
                                  .cpus_online = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN),
                                  .cpu_quota = options->cpu_quota,
                                  .threads_only = options->level == TL_LEVEL_MODULES,
                                  .paused = options->paused,
                                  .pace = pace}};
  *kept_beginning(arena) = arena->beginning;

  TlRawHeader *header = arena->header;
  header->blocks_offset = arena->blocks_offset;
  header->n_blocks = arena->n_blocks;
  header->ticks_per_ms = second.object;
  header->tick_period = (uint64_t)options->tick_period;
  header->uses_counter = arena->uses_counter;
  header->times_all_holds = options->level == TL_LEVEL_ALL;
  set_mode(arena, options->paused || options->level == TL_LEVEL_MODULES ? TL_RAW_PAUSED
                                                                        : TL_RAW_RECORDING);
  header->magic = TL_RAW_ARENA_MAGIC;
  return g_steal_pointer(&arena);
}

TlArena *tl_arena_reopen(const char *path, const char *spool, GError **error) {
  g_autoptr(TlArena) arena = arena_new(path, 0);
  struct stat status;
  if (arena->fd < 0 || fstat(arena->fd, &status) != 0)
    return fail(error, path);
  if (status.st_size < LEAST_BYTES || (uint64_t)status.st_size > MOST_BYTES ||
      !map(arena, (size_t)status.st_size) || arena->header->magic != TL_RAW_ARENA_MAGIC) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("“%s” is not a recording by this version of Tautline"), name);
    return NULL;
  }
  if (!(arena->spool = tl_spool_writer_open(spool, 0)))
    return fail(error, spool);

  arena->reopened = true;
  arena->backed = arena->n_blocks;
  arena->beginning = *kept_beginning(arena);
  arena->uses_counter = arena->header->uses_counter;
  if (tl_spool_writer_size(arena->spool) == 0)
    tl_spool_writer_note(arena->spool, &arena->beginning.event, sizeof arena->beginning);
  return g_steal_pointer(&arena);
}

void tl_arena_free(TlArena *arena) {
  if (arena->header)
    munmap(arena->header, arena->size);
  if (arena->fd >= 0)
    close(arena->fd);
  g_clear_pointer(&arena->spool, tl_spool_writer_free);
  g_free(arena->spool_path);
  g_free(arena);
}

void tl_arena_start(TlArena *arena) {
  arena->busy_before = tl_pace_processor_time();
  TlRawEvent now = read_clocks(arena, TL_RAW_BEGIN);
  arena->beginning.event.time = now.time;
  arena->beginning.event.value = arena->swept_at = arena->trimmed_at = now.value;
  *kept_beginning(arena) = arena->beginning;
  tl_spool_writer_note(arena->spool, &arena->beginning.event, sizeof arena->beginning);
}

void tl_arena_set_target(TlArena *arena, int32_t pid) {
  note(arena, TL_RAW_TARGET, (uint64_t)pid);
}

void tl_arena_note_exit(TlArena *arena, int32_t pid) {
  note(arena, TL_RAW_REAPED, (uint64_t)pid);
}

void tl_arena_set_paused(TlArena *arena, bool paused) {
  TlRawBegin *begin = &arena->beginning.begin;
  if (arena->stopped || begin->threads_only || begin->paused == paused)
    return;
  begin->paused = paused;
  note(arena, paused ? TL_RAW_PAUSE : TL_RAW_RESUME, 0);
  set_mode(arena, paused ? TL_RAW_PAUSED : TL_RAW_RECORDING);
}

static void stop(TlArena *arena) {
  arena->stopped = true;
  set_mode(arena, TL_RAW_STOPPED);
}

/* A block is freed only once it is in the spool, so a recorder that is killed loses none. */
static uint32_t spool_blocks(TlArena *arena, uint8_t state, uint32_t n_used) {
  enum {
    BATCH = 256
  };
  uint32_t total = 0;
  for (uint32_t index = 0; index < n_used;) {
    const TlRawChunk *chunks[BATCH];
    uint32_t indices[BATCH] = {0};
    size_t count = 0;
    for (; index < n_used && count < BATCH; index++) {
      if (arena->header->states[index] == state) {
        indices[count] = index;
        chunks[count++] = block(arena, index);
      }
    }
    size_t written = tl_spool_writer_add(arena->spool, chunks, count);
    for (size_t i = 0; i < written && state == TL_RAW_BLOCK_FULL_CHUNK; i++)
      atomic_store_explicit(&arena->header->states[indices[i]], TL_RAW_BLOCK_FREE,
                            memory_order_release);
    total += (uint32_t)written;
    if (written < count)
      break;
  }
  return total;
}

/* Frees the streams of threads that died with their process, for others to continue. */
static void sweep(TlArena *arena, uint32_t n_used) {
  int32_t last_pid = 0;
  bool gone = false;
  for (uint32_t index = 0; index < n_used; index++) {
    const TlRawLedger *ledger = block(arena, index);
    if (arena->header->states[index] != TL_RAW_BLOCK_LEDGER || ledger->pid <= 0 ||
        !ledger->pid_namespace || ledger->pid_namespace != arena->beginning.begin.pid_namespace)
      continue;
    int32_t pid = ledger->pid;
    if (pid != last_pid) {
      last_pid = pid;
      gone = getpgid(pid) < 0 && errno == ESRCH;
      if (gone)
        tl_arena_note_exit(arena, pid);
    }
    /* Its process cannot have passed it on since, but may have done so before. */
    if (gone && arena->header->states[index] == TL_RAW_BLOCK_LEDGER && ledger->pid == pid)
      arena->header->states[index] = TL_RAW_BLOCK_IDLE_LEDGER;
  }
}

/* If there is no room to, the spool grows on until that stops the recording. */
static void trim(TlArena *arena, uint64_t now) {
  const TlSpoolWindow *window = &arena->window;
  if (!(window->time && now - arena->trimmed_at > (uint64_t)window->time) &&
      !(window->bytes && tl_spool_writer_size(arena->spool) - arena->trimmed_size > window->bytes))
    return;
  note_clocks(arena);
  TlSpoolWriter *trimmed = tl_spool_trim(arena->spool_path, *window, NULL)
                               ? tl_spool_writer_open(arena->spool_path, arena->spool_limit)
                               : NULL;
  if (trimmed) {
    tl_spool_writer_free(arena->spool);
    arena->spool = trimmed;
  }
  arena->trimmed_at = now;
  arena->trimmed_size = tl_spool_writer_size(arena->spool);
}

unsigned tl_arena_drain(TlArena *arena) {
  if (arena->stopped)
    return 4 * LONGEST_PAUSE_MS;
  uint32_t n_used = count_used(arena);
  uint32_t drained = spool_blocks(arena, TL_RAW_BLOCK_FULL_CHUNK, n_used);
  int cause;
  if (tl_spool_writer_is_full(arena->spool, &cause)) {
    stop(arena);
    note(arena, TL_RAW_CUT, (uint64_t)cause);
    return 4 * LONGEST_PAUSE_MS;
  }
  back_blocks(arena, n_used + SPARE_BLOCKS);

  uint64_t now = tl_raw_monotonic_ns();
  if (now - arena->swept_at > SWEEP_INTERVAL) {
    arena->swept_at = now;
    sweep(arena, n_used);
    if (drained)
      note_clocks(arena);
  }
  trim(arena, now);

  /* Aim at a megabyte each time: more would stay in the target's memory, less wake us needlessly.
   */
  unsigned wanted = arena->pause_ms * 128 / MAX(drained, 1);
  arena->pause_ms = CLAMP(MIN(wanted, 2 * arena->pause_ms), SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
  return arena->pause_ms;
}

uint64_t tl_arena_ticks(const TlArena *arena) {
  return tl_raw_ticks(arena->uses_counter);
}

bool tl_arena_is_recording(const TlArena *arena) {
  return !arena->stopped && (arena->header->gate & TL_RAW_MODE_MASK) == TL_RAW_RECORDING;
}

void tl_arena_list_ledgers(TlArena *arena, GHashTable *ledgers, GHashTable *starting) {
  g_hash_table_remove_all(ledgers);
  g_hash_table_remove_all(starting);
  for (uint32_t index = 0, n_used = count_used(arena); index < n_used; index++) {
    TlRawLedger *ledger = block(arena, index);
    if (arena->header->states[index] != TL_RAW_BLOCK_LEDGER ||
        ledger->pid_namespace != arena->beginning.begin.pid_namespace)
      continue;
    if (ledger->start.thread)
      g_hash_table_add(starting, GINT_TO_POINTER(ledger->pid));
    g_hash_table_insert(ledgers, GINT_TO_POINTER(ledger->tid), ledger);
  }
}

void tl_arena_add_samples(TlArena *arena, const GPtrArray *events) {
  enum {
    BATCH = 16
  };
  struct {
    TlRawChunk chunk;
    char events[TL_RAW_BLOCK_SIZE - sizeof(TlRawChunk)];
  } blocks[BATCH];
  for (guint i = 0; i < events->len;) {
    const TlRawChunk *chunks[BATCH];
    uint32_t count = 0;
    for (; count < BATCH && i < events->len; count++) {
      size_t used = 0;
      for (const TlRawEvent *event;
           i < events->len &&
           used + 16U * (event = events->pdata[i])->size <= sizeof blocks->events;
           i++) {
        memcpy(blocks[count].events + used, event, 16U * event->size);
        used += 16U * event->size;
      }
      blocks[count].chunk =
          (TlRawChunk){TL_RAW_CHUNK_MAGIC, TL_RAW_SAMPLER_STREAM, arena->sample_chunks + count,
                       (uint32_t)(sizeof(TlRawChunk) + used)};
      chunks[count] = &blocks[count].chunk;
    }
    arena->sample_chunks += (uint32_t)tl_spool_writer_add(arena->spool, chunks, count);
  }
}

TlArenaProgress tl_arena_progress(TlArena *arena) {
  TlArenaProgress progress = {
      .elapsed = (TlTime)(tl_raw_monotonic_ns() - arena->beginning.event.value),
      .processes = arena->header->images,
      .bytes = tl_spool_writer_size(arena->spool),
      .lost = arena->header->lost,
  };
  for (uint32_t index = 0, n_used = count_used(arena); index < n_used; index++) {
    uint8_t state = arena->header->states[index];
    const TlRawLedger *ledger = block(arena, index);
    if (state == TL_RAW_BLOCK_OPEN_CHUNK)
      progress.bytes += ((const TlRawChunk *)block(arena, index))->used % TL_RAW_BLOCK_SIZE;
    if (state == TL_RAW_BLOCK_LEDGER || state == TL_RAW_BLOCK_IDLE_LEDGER)
      progress.waits += ledger->waits;
    progress.threads += state == TL_RAW_BLOCK_LEDGER;
    progress.active += state == TL_RAW_BLOCK_LEDGER && !ledger->waiting && !ledger->call.since;
  }
  return progress;
}

/* Adds to a stream what only its ledger knows: that it lost its last events, what it holds, and the
 * call that it is in. */
static void spool_ledger(TlArena *arena, const TlRawLedger *ledger, bool live) {
  enum {
    SIZE = offsetof(TlRawEvent, extra)
  };
  struct {
    TlRawChunk chunk;
    char events[3 + TL_RAW_MOST_HELD][SIZE];
  } last = {{TL_RAW_CHUNK_MAGIC, ledger->stream, UINT32_MAX}};
  size_t count = 0;

  TlRawEvent event = {.type = TL_RAW_LOST, .size = SIZE / 16, .value = ledger->lost};
  if (event.value)
    memcpy(last.events[count++], &event, SIZE);
  uint32_t n_held = live && !ledger->waiting ? ledger->n_held : 0;
  for (uint32_t i = 0; i < MIN(n_held, TL_RAW_MOST_HELD); i++) {
    const TlRawHeld *held = &ledger->held[i];
    event = (TlRawEvent){TL_RAW_HOLDING,       SIZE / 16,          held->kind, held->flags,
                         .object = held->lock, .value = held->site};
    memcpy(last.events[count++], &event, SIZE);
  }
  event = tl_raw_unfinished_call(ledger);
  if (event.time) {
    event.size = 2 * SIZE / 16;
    memcpy((char *)last.events + count * SIZE, &event, sizeof event);
    count += 2;
  }
  last.chunk.used = (uint32_t)(sizeof last.chunk + count * SIZE);
  if (count)
    tl_spool_writer_add(arena->spool, (const TlRawChunk *[]){&last.chunk}, 1);
}

/* Chunks that are being written or have yet to be drained. One that was reused meanwhile is left
 * out, as the spool has it. */
static GPtrArray *copy_chunks(const TlArena *arena) {
  GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t index = 0, n_used = count_used(arena); index < n_used; index++) {
    const TlRawChunk *chunk = block(arena, index);
    uint8_t state = arena->header->states[index];
    if (state != TL_RAW_BLOCK_OPEN_CHUNK && state != TL_RAW_BLOCK_FULL_CHUNK)
      continue;
    TlRawChunk before = {chunk->magic, chunk->stream, chunk->sequence, chunk->used};
    TlRawChunk *copy = g_memdup2(chunk, TL_RAW_BLOCK_SIZE);
    *copy = before;
    copy->magic *= chunk->stream == before.stream && chunk->sequence == before.sequence;
    g_ptr_array_add(copies, copy);
  }
  return copies;
}

bool tl_arena_snapshot(const char *path, const char *spool, const char *copy, GError **error) {
  g_autoptr(TlArena) arena = tl_arena_reopen(path, copy, error);
  if (!arena)
    return false;
  TlRawEvent end = {
      .type = TL_RAW_CUT, .time = tl_arena_ticks(arena), .value = TL_RAW_CUT_ON_PURPOSE};
  g_autoptr(GPtrArray) chunks = copy_chunks(arena);
  g_autoptr(GFile) from = g_file_new_for_path(spool), to = g_file_new_for_path(copy);
  g_clear_pointer(&arena->spool, tl_spool_writer_free);
  if (!g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
    return false;
  if (!(arena->spool = tl_spool_writer_open(copy, 0)))
    return fail(error, copy);
  for (guint i = 0; i < chunks->len; i++)
    tl_spool_writer_add(arena->spool, (const TlRawChunk *[]){chunks->pdata[i]}, 1);
  for (uint32_t index = 0, n_used = count_used(arena); index < n_used; index++)
    if (arena->header->states[index] == TL_RAW_BLOCK_LEDGER)
      spool_ledger(arena, block(arena, index), true);
  tl_spool_writer_note(arena->spool, &end, sizeof end);
  return true;
}

void tl_arena_finish(TlArena *arena) {
  TlRawEvent finish = {
      .type = TL_RAW_FINISH,
      .time = arena->reopened ? 0 : tl_raw_ticks(arena->uses_counter),
      .object = arena->header->unrecorded_threads,
      .value = arena->header->lost,
      .extra = arena->reopened ? 0 : (uint64_t)(tl_pace_processor_time() - arena->busy_before)};
  stop(arena);
  note_clocks(arena);
  tl_spool_writer_use_reserve(arena->spool);

  /* Open chunks first: one that fills up meanwhile is then taken twice, rather than not at all. */
  uint32_t n_used = count_used(arena);
  spool_blocks(arena, TL_RAW_BLOCK_OPEN_CHUNK, n_used);
  spool_blocks(arena, TL_RAW_BLOCK_FULL_CHUNK, n_used);
  for (uint32_t index = 0; index < n_used; index++) {
    uint8_t state = arena->header->states[index];
    if (state == TL_RAW_BLOCK_LEDGER || state == TL_RAW_BLOCK_IDLE_LEDGER)
      spool_ledger(arena, block(arena, index), state == TL_RAW_BLOCK_LEDGER);
  }
  tl_spool_writer_note(arena->spool, &finish, sizeof finish);
}
