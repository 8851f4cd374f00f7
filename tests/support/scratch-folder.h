/* A folder for each test, which is removed when the test ends. Unlike GLib's isolated folders, it
 * leaks nothing, so it needs no slow unwinder under LeakSanitizer. */
#pragma once

const char *scratch_folder(void);
char *scratch_path(const char *name);
