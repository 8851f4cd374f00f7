/* Where a run's packed chunks are kept, with a cache of unpacked ones in front.
 *
 * The model brings a shelf in memory; the store brings one in a result file. Any thread may use a
 * shelf: it calls its keeper under one lock.
 */
#pragma once

#include "core/model/events.h"

typedef struct TlShelf TlShelf;

typedef struct {
  /* Keeps the bytes, if it can. Keys count from 1, and come roughly in order. */
  bool (*put)(void *keeper, int64_t key, GBytes *packed);
  /* Returns a new reference, or NULL if they cannot be read. */
  GBytes *(*get)(void *keeper, int64_t key);
  void (*free)(void *keeper);
} TlShelfKeeper;

TlShelf *tl_shelf_new(const TlShelfKeeper *functions, void *keeper);
TlShelf *tl_shelf_new_in_memory(void);
TlShelf *tl_shelf_ref(TlShelf *shelf);
void tl_shelf_unref(TlShelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlShelf, tl_shelf_unref)

/* Returns the chunk's key, or 0 if it cannot be kept. */
int64_t tl_shelf_put(TlShelf *shelf, GBytes *packed);
/* Takes records, and returns the key that they will have once a thread of the shelf's has packed
 * them. If that thread is behind, the caller does it. */
int64_t tl_shelf_pack(TlShelf *shelf, const TlLayout *layout, void *records, uint32_t count);
/* Waits until the keeper has been given every chunk. */
void tl_shelf_settle(TlShelf *shelf);
GBytes *tl_shelf_get(TlShelf *shelf, int64_t key);

/* The highest id of one type that a record may hold. A chunk with a higher one is damaged. */
void tl_shelf_set_limit(TlShelf *shelf, TlFieldType type, uint64_t highest);

/* A chunk's count records, or NULL if it is damaged. Everything in them is within its limits. */
GBytes *tl_shelf_unpack(TlShelf *shelf, int64_t key, const TlLayout *layout, uint32_t count);

/* Whether a chunk could not be kept, or was found damaged. Cursors pass over such chunks. */
bool tl_shelf_is_damaged(TlShelf *shelf);
void tl_shelf_set_damaged(TlShelf *shelf);

/* Streams share one budget for records that they have yet to pack, so that ten thousand threads
 * make smaller chunks instead of taking more memory. Adds bytes, which may be negative, and says
 * whether there is room for more. */
bool tl_shelf_charge(TlShelf *shelf, ptrdiff_t bytes);
