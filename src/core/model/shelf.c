#include "core/model/shelf.h"

#include "core/model/chunk-codec.h"

#include <stdatomic.h>

#define CACHE_BYTES (32 << 20)
#define UNPACKED_BUDGET (192 << 20)
#define MISSES_NOTED 1024
#define MOST_SENT 16

typedef struct {
  int64_t key;
  const TlLayout *layout;
  GBytes *records;
  GList link;
} Cached;

/* Records on their way to the keeper. */
typedef struct {
  int64_t key;
  const TlLayout *layout;
  void *records;
  uint32_t count;
} Parcel;

struct TlShelf {
  GMutex lock;
  TlShelfKeeper functions;
  void *keeper;
  _Atomic int64_t last_key;
  GMutex post_lock;    /* over the next five */
  GThreadPool *packer; /* of arrays of Parcel; made on first use */
  GArray *gathered;    /* Parcel; NULL for none */
  uint32_t gathered_records;
  unsigned sent; /* arrays that are being packed, or wait for it */
  GCond delivered;
  GHashTable *cache; /* key to Cached */
  GQueue recent;     /* of Cached, latest first */
  size_t cached_bytes;
  int64_t missed[MISSES_NOTED]; /* keys that were turned away lately */
  uint64_t limits[TL_N_FIELD_TYPES];
  atomic_ptrdiff_t charged;
  atomic_bool damaged;
};

static void cached_free(void *data) {
  Cached *cached = data;
  g_bytes_unref(cached->records);
  g_free(cached);
}

TlShelf *tl_shelf_new(const TlShelfKeeper *functions, void *keeper) {
  TlShelf *shelf = g_atomic_rc_box_new0(TlShelf);
  g_mutex_init(&shelf->lock);
  g_mutex_init(&shelf->post_lock);
  g_cond_init(&shelf->delivered);
  shelf->functions = *functions;
  shelf->keeper = keeper;
  shelf->cache = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, cached_free);
  for (size_t type = 0; type < TL_N_FIELD_TYPES; type++)
    shelf->limits[type] = UINT64_MAX;
  shelf->limits[TL_FIELD_TIME] = TL_TIME_MAX;
  shelf->limits[TL_FIELD_CATEGORY] = TL_N_CATEGORIES - 1;
  shelf->limits[TL_FIELD_STATE] = TL_N_STATES - 1;
  shelf->limits[TL_FIELD_OUTCOME] = TL_N_OUTCOMES - 1;
  return shelf;
}

static bool memory_put(void *keeper, int64_t key, GBytes *packed) {
  GPtrArray *chunks = keeper;
  if (key > chunks->len)
    g_ptr_array_set_size(chunks, (int)key);
  chunks->pdata[key - 1] = g_bytes_ref(packed);
  return true;
}

static GBytes *memory_get(void *keeper, int64_t key) {
  GPtrArray *chunks = keeper;
  return key > 0 && key <= chunks->len && chunks->pdata[key - 1]
             ? g_bytes_ref(chunks->pdata[key - 1])
             : NULL;
}

TlShelf *tl_shelf_new_in_memory(void) {
  static const TlShelfKeeper functions = {memory_put, memory_get,
                                          (GDestroyNotify)g_ptr_array_unref};
  return tl_shelf_new(&functions, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref));
}

TlShelf *tl_shelf_ref(TlShelf *shelf) {
  return g_atomic_rc_box_acquire(shelf);
}

static void shelf_clear(void *data) {
  TlShelf *shelf = data;
  tl_shelf_settle(shelf);
  if (shelf->packer)
    g_thread_pool_free(shelf->packer, false, true);
  if (shelf->functions.free)
    shelf->functions.free(shelf->keeper);
  g_hash_table_unref(shelf->cache);
  g_cond_clear(&shelf->delivered);
  g_mutex_clear(&shelf->post_lock);
  g_mutex_clear(&shelf->lock);
}

void tl_shelf_unref(TlShelf *shelf) {
  g_atomic_rc_box_release_full(shelf, shelf_clear);
}

static bool keep(TlShelf *shelf, int64_t key, GBytes *packed) {
  g_mutex_lock(&shelf->lock);
  bool kept = shelf->functions.put(shelf->keeper, key, packed);
  g_mutex_unlock(&shelf->lock);
  if (!kept)
    shelf->damaged = true;
  return kept;
}

int64_t tl_shelf_put(TlShelf *shelf, GBytes *packed) {
  int64_t key = ++shelf->last_key;
  return keep(shelf, key, packed) ? key : 0;
}

static void deliver(void *data, void *user_data) {
  g_autoptr(GArray) parcels = data;
  TlShelf *shelf = user_data;
  for (const Parcel *parcel = (Parcel *)parcels->data, *end = parcel + parcels->len; parcel < end;
       parcel++) {
    g_autoptr(GBytes) packed = tl_chunk_codec_pack(parcel->layout, parcel->records, parcel->count);
    g_free(parcel->records);
    keep(shelf, parcel->key, packed);
  }
  g_mutex_lock(&shelf->post_lock);
  shelf->sent--;
  g_cond_broadcast(&shelf->delivered);
  g_mutex_unlock(&shelf->post_lock);
}

/* Call with post_lock, which this lets go of. */
static void send_gathered(TlShelf *shelf, bool may_queue) {
  GArray *parcels = g_steal_pointer(&shelf->gathered);
  shelf->gathered_records = 0;
  shelf->sent++;
  may_queue &= shelf->sent <= MOST_SENT;
  if (may_queue && !shelf->packer)
    shelf->packer = g_thread_pool_new(deliver, shelf, 1, true, NULL);
  may_queue = may_queue && g_thread_pool_get_num_threads(shelf->packer) > 0;
  g_mutex_unlock(&shelf->post_lock);
  if (may_queue)
    g_thread_pool_push(shelf->packer, parcels, NULL);
  else
    deliver(parcels, shelf);
}

int64_t tl_shelf_pack(TlShelf *shelf, const TlLayout *layout, void *records, uint32_t count) {
  g_mutex_lock(&shelf->post_lock);
  Parcel parcel = {++shelf->last_key, layout, records, count};
  if (!shelf->gathered)
    shelf->gathered = g_array_new(false, false, sizeof parcel);
  g_array_append_val(shelf->gathered, parcel);
  /* Waking the packer costs more than a short chunk. */
  if ((shelf->gathered_records += count) >= TL_CHUNK_RECORDS)
    send_gathered(shelf, true);
  else
    g_mutex_unlock(&shelf->post_lock);
  return parcel.key;
}

void tl_shelf_settle(TlShelf *shelf) {
  g_mutex_lock(&shelf->post_lock);
  if (shelf->gathered) {
    send_gathered(shelf, false);
    g_mutex_lock(&shelf->post_lock);
  }
  while (shelf->sent > 0)
    g_cond_wait(&shelf->delivered, &shelf->post_lock);
  g_mutex_unlock(&shelf->post_lock);
}

static GBytes *ask_keeper(TlShelf *shelf, int64_t key) {
  g_mutex_lock(&shelf->lock);
  GBytes *packed = shelf->functions.get(shelf->keeper, key);
  g_mutex_unlock(&shelf->lock);
  return packed;
}

GBytes *tl_shelf_get(TlShelf *shelf, int64_t key) {
  GBytes *packed = ask_keeper(shelf, key);
  if (packed)
    return packed;
  tl_shelf_settle(shelf);
  return ask_keeper(shelf, key);
}

void tl_shelf_set_limit(TlShelf *shelf, TlFieldType type, uint64_t highest) {
  shelf->limits[type] = highest;
}

static GBytes *recall(TlShelf *shelf, int64_t key, const TlLayout *layout, uint32_t count) {
  GBytes *records = NULL;
  g_mutex_lock(&shelf->lock);
  Cached *cached = g_hash_table_lookup(shelf->cache, &key);
  /* A damaged file can give one key to two different chunks. */
  if (cached && cached->layout == layout &&
      g_bytes_get_size(cached->records) == count * layout->size) {
    g_queue_unlink(&shelf->recent, &cached->link);
    g_queue_push_head_link(&shelf->recent, &cached->link);
    records = g_bytes_ref(cached->records);
  }
  g_mutex_unlock(&shelf->lock);
  return records;
}

/* A full cache takes only a chunk that is wanted again soon. So a pass over a long stream drives
 * nothing out, and unpacks into memory that is still in the processor's cache. */
static bool admits(TlShelf *shelf, int64_t key, size_t size) {
  int64_t *missed = &shelf->missed[(uint64_t)key % MISSES_NOTED];
  bool again = *missed == key;
  *missed = key;
  return again || shelf->cached_bytes + size <= CACHE_BYTES;
}

static void remember(TlShelf *shelf, int64_t key, const TlLayout *layout, GBytes *records) {
  g_mutex_lock(&shelf->lock);
  if (admits(shelf, key, g_bytes_get_size(records)) && !g_hash_table_contains(shelf->cache, &key)) {
    Cached *cached = g_new(Cached, 1);
    *cached = (Cached){key, layout, g_bytes_ref(records), {.data = cached}};
    g_hash_table_insert(shelf->cache, &cached->key, cached);
    g_queue_push_head_link(&shelf->recent, &cached->link);
    shelf->cached_bytes += g_bytes_get_size(records);
  }
  while (shelf->cached_bytes > CACHE_BYTES) {
    Cached *oldest = g_queue_pop_tail_link(&shelf->recent)->data;
    shelf->cached_bytes -= g_bytes_get_size(oldest->records);
    g_hash_table_remove(shelf->cache, &oldest->key);
  }
  g_mutex_unlock(&shelf->lock);
}

GBytes *tl_shelf_unpack(TlShelf *shelf, int64_t key, const TlLayout *layout, uint32_t count) {
  GBytes *records = recall(shelf, key, layout, count);
  if (records)
    return records;

  g_autoptr(GBytes) packed = tl_shelf_get(shelf, key);
  records = packed ? tl_chunk_codec_unpack(layout, packed, count, shelf->limits) : NULL;
  if (records)
    remember(shelf, key, layout, records);
  else
    shelf->damaged = true;
  return records;
}

bool tl_shelf_is_damaged(TlShelf *shelf) {
  return shelf->damaged;
}

void tl_shelf_set_damaged(TlShelf *shelf) {
  shelf->damaged = true;
}

bool tl_shelf_charge(TlShelf *shelf, ptrdiff_t bytes) {
  return atomic_fetch_add(&shelf->charged, bytes) + bytes < UNPACKED_BUDGET;
}
