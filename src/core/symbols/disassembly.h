/* The machine code around a frame's address, for frames that have no source. */
#pragma once

#include "core/model/run.h"

#include <gio/gio.h>

typedef struct {
  uint64_t address;
  char *text;   /* "call 0x1040" */
  char *target; /* the name of what it calls or jumps to, or NULL; valid UTF-8 */
} TlInstruction;

typedef struct {
  GArray *instructions; /* TlInstruction, in order; never empty */
  unsigned marked;      /* the index of the one that holds the address */
} TlDisassembly;

/* Decodes the function that holds address (a TlFrame's), or of a very long one the part around it.
 * Fails, with a message for people, unless the module's path is a regular file with the module's
 * build-id. Reaches no network, and is safe on any thread. */
TlDisassembly *tl_disassembly_new(const TlModule *module, uint64_t address, GError **error);
void tl_disassembly_free(TlDisassembly *disassembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDisassembly, tl_disassembly_free)
