/* tautline view: becomes the window, which is a program of its own so that this one needs no GTK.
 */
#include "cli/command.h"
#include "config.h"
#include "core/record/installation.h"
#include "core/store/store.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

static bool has_display(void) {
  const char *const variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "GDK_BACKEND"};
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
    const char *value = g_getenv(variables[i]);
    if (value && *value)
      return true;
  }
  return false;
}

int tl_view_main(int argc, char **argv) {
  const TlSyntax syntax = {.operands = _("[FILE]"), .most = 1};
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_EXIT_USAGE;

  g_autoptr(GError) error = NULL;
  if (argc > 1 && !tl_store_check_kind(argv[1], &error))
    return tl_command_fail(error);
  g_autofree char *window = tl_installation_find(TL_PART_WINDOW, &error);
  if (!window)
    return tl_command_fail(error);
  if (!has_display()) {
    tl_command_say(_("There is no display for the window. Use “tautline report FILE” here, or "
                     "copy the result to a desktop."));
    return EXIT_FAILURE;
  }

  /* As a whole path, no name is taken for an option or a URI. */
  g_autofree char *file = argc > 1 ? realpath(argv[1], NULL) : NULL;
  execl(window, window, file, NULL);
  tl_command_say(_("Cannot start “%s”: %s."), window, g_strerror(errno));
  return EXIT_FAILURE;
}
