/* Where the chunks of a spool are. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  uint64_t offset;
  uint32_t stream, sequence, used;
} TlSpoolPlace;

/* TlSpoolPlace by stream and sequence, and of two copies of a chunk the fuller first. Of a last
 * chunk that is cut short, lists what there is. Adds to *damaged if the spool does not end well. */
GArray *tl_spool_index(int fd, uint64_t size, uint64_t *damaged);
