/* A program and the libraries that the loader would give it, read from the files alone: unlike
 * ldd, this runs nothing. */
#pragma once

#include "core/model/terms.h"

#include <gio/gio.h>

typedef struct {
  char *name;      /* as it was asked for: "libz.so.1" */
  char *path;      /* absolute, with links followed; NULL if the loader would not find it */
  char *needed_by; /* the path of the first module to ask for it; NULL for the program */
  TlSymbolStatus symbols;
} TlNeededModule;

/* Returns TlNeededModule, the program first and the rest in the order of loading. A script gives
 * the modules of its interpreter. program is a path or a name on PATH. folder (NULL: this
 * process's) and environment (the whole of it; NULL: this process's) are those of the launch.
 * Fails if the program is missing or is neither ELF nor a script. Safe on any thread. */
GPtrArray *tl_needed_modules_list(const char *program, const char *folder,
                                  const char *const *environment, GCancellable *cancellable,
                                  GError **error);

/* The same, a little sooner, with every symbols left at TL_SYMBOLS_MISSING. */
GPtrArray *tl_needed_modules_locate(const char *program, const char *folder,
                                    const char *const *environment, GCancellable *cancellable,
                                    GError **error);

/* The absolute path of the file that execvp() would try in that folder and environment, or NULL if
 * there is none. Links are not followed, and the file may lack the right to run. */
char *tl_needed_modules_find_program(const char *program, const char *folder,
                                     const char *const *environment);
