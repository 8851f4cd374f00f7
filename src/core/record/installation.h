/* Finds Tautline's parts from the running executable, in a build folder or under any prefix. */
#pragma once

#include <glib.h>

typedef enum {
  TL_PART_COMMAND,
  TL_PART_WINDOW,
  TL_PART_COLLECTOR,
  TL_PART_EXAMPLE,
} TlPart;

/* An absolute path, or NULL with an error that says where the part was expected. */
char *tl_installation_find(TlPart part, GError **error);
