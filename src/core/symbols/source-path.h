/* Turns a compiler's name for a source file into a path that can be opened and compared. */
#pragma once

/* folder is where the compiler ran, and may be NULL. If -fdebug-prefix-map has made that relative,
 * the file is looked for in the folders above module; the path stays relative if it is in none. */
char *tl_source_path_resolve(const char *name, const char *folder, const char *module);
