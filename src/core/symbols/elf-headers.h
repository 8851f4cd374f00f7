/* What the kernel and the loader read from an ELF file, as plain data. */
#pragma once

#include "core/model/terms.h"

typedef struct {
  unsigned bits;
  unsigned machine;  /* EM_X86_64 and so on */
  bool runnable;     /* a program, as against a library, an object file or a core dump */
  char *interpreter; /* this and the next three may be NULL */
  char *soname;
  char *rpath;
  char *runpath;
  GPtrArray *needed;    /* names */
  bool no_default_path; /* linked with -z nodefaultlib */
} TlElfHeaders;

/* NULL unless path is a regular ELF file. */
TlElfHeaders *tl_elf_headers_read(const char *path);
void tl_elf_headers_free(TlElfHeaders *headers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlElfHeaders, tl_elf_headers_free)

static inline bool tl_elf_headers_compatible(const TlElfHeaders *a, const TlElfHeaders *b) {
  return a->bits == b->bits && a->machine == b->machine;
}
