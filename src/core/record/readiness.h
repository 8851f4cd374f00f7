/* What would stop a launch or spoil its result, found before the launch by reading files. */
#pragma once

#include "core/model/terms.h"

typedef struct {
  const char *program;            /* the application of interest: a path, or a name on PATH */
  const char *const *arguments;   /* without the program; may be NULL */
  const char *launcher;           /* started instead of the program; may be NULL */
  const char *folder;             /* NULL: this process's */
  const char *const *environment; /* the whole of it; NULL: this process's */
} TlReadinessInput;

typedef enum {
  TL_CHECK_NOT_FOUND,
  TL_CHECK_NOT_RUNNABLE, /* a folder, no run bit, or no kind of program */
  TL_CHECK_SCRIPT,       /* CRLF line ends, a byte order mark, or no #! line */
  TL_CHECK_MISSING_INTERPRETER,
  TL_CHECK_MISSING_LIBRARY,
  TL_CHECK_ARCHITECTURE,
  TL_CHECK_C_LIBRARY,
  TL_CHECK_STATIC,
  TL_CHECK_PRIVILEGED,
  TL_CHECK_ELSEWHERE, /* docker, podman, ssh */
  TL_CHECK_THREAD_SANITIZER,
  TL_CHECK_OPENMP_RUNTIMES,
  TL_CHECK_STATIC_OPENMP,
  TL_CHECK_STRIPPED,
  TL_CHECK_NO_DEBUG_INFO,
  TL_CHECK_UNOPTIMISED,
} TlCheckKind;

typedef struct {
  TlCheckKind kind;
  TlSeverity severity;
  char *text;           /* whole sentences in valid UTF-8, not markup */
  char *remedy;         /* likewise */
  bool about_launcher;  /* else about the program */
  bool prevents_launch; /* starting it would fail; anything else can be recorded regardless */
  int exit_status;      /* if it prevents the launch: 126 or 127, as a shell would give */
} TlCheck;

/* Returns TlCheck, the gravest first; none if all is well. Takes a few milliseconds, runs nothing,
 * and is safe on any thread. */
GPtrArray *tl_readiness_check(const TlReadinessInput *input);

/* Whether the import says the same in the result's diagnostics, so that it need not be repeated. */
static inline bool tl_check_is_about_symbols(const TlCheck *check) {
  return check->kind == TL_CHECK_STRIPPED || check->kind == TL_CHECK_NO_DEBUG_INFO;
}
