/* Cuts a spool down to its last part, for the flight recorder. */
#pragma once

#include "core/model/units.h"

#include <gio/gio.h>

/* How much to keep; 0 sets no limit. */
typedef struct {
  TlTime time;
  uint64_t bytes;
} TlSpoolWindow;

/* The window ends at the recorder's latest note. The file is replaced in one step, so a reader or a
 * crash meets the old one or the new. O(its size). */
bool tl_spool_trim(const char *path, TlSpoolWindow window, GError **error);
