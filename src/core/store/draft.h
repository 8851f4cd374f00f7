/* A file that appears under its name only when it is whole. For the store's own use.
 *
 * Each function returns false with errno set if it fails.
 */
#pragma once

#include <stdbool.h>

typedef struct {
  int fd;
  char *folder;
  char *name; /* hidden; NULL while it has none, so that a killed writer leaves nothing */
} TlDraft;

/* Starts an empty file in the folder of path. Clear the draft even if this fails. */
bool tl_draft_start(TlDraft *draft, const char *path);
/* Fails with EEXIST rather than replace anything, and may then be tried again. */
bool tl_draft_publish(TlDraft *draft, const char *path);
/* Takes the place and the permissions of the file at path, once its own bytes are on the disk. */
bool tl_draft_replace(TlDraft *draft, const char *path);
/* Removes the file, unless it was published. */
void tl_draft_clear(TlDraft *draft);
