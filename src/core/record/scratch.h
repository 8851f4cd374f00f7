/* The files of a run that has no result yet: a private folder on disk for the spool and the notes,
 * and one in memory for the arena. Whoever works on them holds a lock, which dies with its holder:
 * that is how a lost run is told from a live one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TL_SCRATCH_FOLDERS "runs" /* for core/record/private-folder.h */

typedef struct {
  char *folder;
  char *spool;
  char *arena;
  int lock;
} TlScratch;

/* Unless in_memory, the arena is on disk too, and outlasts a restart. */
TlScratch *tl_scratch_new(bool in_memory, GError **error);
/* Fails with G_IO_ERROR_BUSY while another holds it. */
TlScratch *tl_scratch_open(const char *folder, GError **error);
/* Leaves the files. */
void tl_scratch_free(TlScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlScratch, tl_scratch_free)

/* The bytes free on the spool's disk. */
uint64_t tl_scratch_room(const TlScratch *scratch);
void tl_scratch_remove_arena(const TlScratch *scratch);
void tl_scratch_remove(const TlScratch *scratch);
