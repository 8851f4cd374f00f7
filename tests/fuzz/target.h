/* What libFuzzer calls in each target. scripts/fuzz builds and runs them. */
#pragma once

#include <glib/gstdio.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The file that a target may write. scripts/fuzz gives each run a folder of its own. */
#define FUZZ_FILE "input"

static inline void fuzz_write_file(const uint8_t *data, size_t size) {
  g_unlink(FUZZ_FILE); /* GLib 2.74 does not truncate it */
  g_assert_true(g_file_set_contents_full(FUZZ_FILE, (const char *)data, (gssize)size,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}
