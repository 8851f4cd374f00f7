/* Does to a result all that the command and the window would, to see that no file can hurt them.
 * The tests of damage and the fuzzers share it. */
#pragma once

#include "core/model/run.h"

typedef enum {
  WALK_REFUSED,
  WALK_PARTIAL, /* it opened, and some events proved damaged */
  WALK_WHOLE,
} WalkOutcome;

WalkOutcome walk_result(const char *path);

/* Saves a small run whose records are well packed but need not make sense. Each 8 bytes of edits
 * change one field of one record. Checksums keep changes to a file's bytes from getting this far.
 */
void walk_save_forgery(const char *path, const uint8_t *edits, size_t size);
