/* A source file that a run names, found and made fit to show. */
#pragma once

#include "core/model/run.h"

#define TL_SOURCE_FILE_LIMIT (32 * 1024 * 1024)
/* Longer lines are cut, as laying one out takes time that grows faster than its length. */
#define TL_SOURCE_LINE_LIMIT 2000

typedef struct {
  char *path;   /* where it was read, absolute; NULL if only the result holds this text */
  char *text;   /* valid UTF-8, with "\n" exactly where a compiler counts a new line */
  bool changed; /* its checksum is not the recorded one */
} TlSourceFile;

/* Prefers a file with the recorded checksum, then embedded text, then any file: see remap.h for
 * where it looks. Reads only regular files of at most TL_SOURCE_FILE_LIMIT, or returns NULL. */
TlSourceFile *tl_source_file_find(const TlRun *run, const char *recorded_path);
void tl_source_file_free(TlSourceFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSourceFile, tl_source_file_free)
