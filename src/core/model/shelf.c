#include "core/model/shelf.h"

#include "core/model/chunk-codec.h"

#include <stdatomic.h>

#define CACHE_BYTES (32 << 20)
#define UNPACKED_BUDGET (32 << 20)
#define MISSES_NOTED 1024

typedef struct {
  int64_t key;
  const TlLayout *layout;
  GBytes *records;
  GList link;
} Cached;

struct TlShelf {
  GMutex lock;
  TlShelfKeeper functions;
  void *keeper;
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

static int64_t memory_put(void *keeper, GBytes *packed) {
  GPtrArray *chunks = keeper;
  g_ptr_array_add(chunks, g_bytes_ref(packed));
  return chunks->len;
}

static GBytes *memory_get(void *keeper, int64_t key) {
  GPtrArray *chunks = keeper;
  return key > 0 && key <= chunks->len ? g_bytes_ref(chunks->pdata[key - 1]) : NULL;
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
  if (shelf->functions.free)
    shelf->functions.free(shelf->keeper);
  g_hash_table_unref(shelf->cache);
  g_mutex_clear(&shelf->lock);
}

void tl_shelf_unref(TlShelf *shelf) {
  g_atomic_rc_box_release_full(shelf, shelf_clear);
}

int64_t tl_shelf_put(TlShelf *shelf, GBytes *packed) {
  g_mutex_lock(&shelf->lock);
  int64_t key = shelf->functions.put(shelf->keeper, packed);
  g_mutex_unlock(&shelf->lock);
  if (key == 0)
    shelf->damaged = true;
  return key;
}

GBytes *tl_shelf_get(TlShelf *shelf, int64_t key) {
  g_mutex_lock(&shelf->lock);
  GBytes *packed = shelf->functions.get(shelf->keeper, key);
  g_mutex_unlock(&shelf->lock);
  return packed;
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
