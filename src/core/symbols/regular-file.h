/* Paths in results and in debug information are not ours, and may name a pipe or a device. */
#pragma once

#include <glib.h>

/* A descriptor for reading, or -1 unless path is a regular file. Never blocks. */
int tl_regular_file_open(const char *path);
/* NULL unless path is a regular file of at most limit bytes. */
GBytes *tl_regular_file_read(const char *path, size_t limit);
