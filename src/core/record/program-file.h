/* What the kernel would make of a file that it is asked to run. */
#pragma once

#include "core/symbols/elf-headers.h"

typedef enum {
  TL_PROGRAM_UNREADABLE, /* or not a regular file */
  TL_PROGRAM_ELF,
  TL_PROGRAM_SCRIPT, /* has a #! line */
  TL_PROGRAM_MARKED, /* has a #! line behind a byte order mark */
  TL_PROGRAM_TEXT,   /* a script without one */
  TL_PROGRAM_OTHER,
} TlProgramKind;

/* The kernel gives up on scripts that run scripts at about this depth. */
#define TL_PROGRAM_FILE_MAX_DEPTH 5

typedef struct {
  TlProgramKind kind;
  TlElfHeaders *headers; /* of an ELF file */
  char *interpreter;     /* of a script: a path or, after "#!/usr/bin/env", a name on PATH */
  bool crlf;             /* a script's first line ends as on Windows */
} TlProgramFile;

TlProgramFile *tl_program_file_read(const char *path);
void tl_program_file_free(TlProgramFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProgramFile, tl_program_file_free)
