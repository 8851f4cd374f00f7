/* Finds Tautline's parts from the running executable, in a build folder or under any prefix. */
#pragma once

#include <glib.h>

typedef enum {
  TL_PART_COMMAND,
  TL_PART_WINDOW,
  TL_PART_COLLECTOR,
  TL_PART_EXAMPLE,
  TL_PART_TRANSLATIONS,
  TL_PART_SCHEMAS,
  TL_PART_MANUAL,
} TlPart;

/* An absolute path, or NULL with an error that says where the part was expected. */
char *tl_installation_find(TlPart part, GError **error);

/* The words that start the command where the user's programs are, with descriptor open unless it is
 * 0. From a Flatpak sandbox, that is on the host. */
GStrvBuilder *tl_installation_command(int descriptor, GError **error);

/* The example, at a path that the host has too. */
char *tl_installation_example(GError **error);

/* For the start of main(): takes the user's locale, and this installation's translations. */
void tl_installation_use_locale(void);
