/* tautline-window, which `tautline view` starts so that the command itself needs no GTK. */
#include "config.h"

#include "core/record/installation.h"
#include "core/symbols/host.h"
#include "gui/application.h"

#include <glib/gi18n.h>

/* The recorder runs on the host, and both must see the same settings and activities. */
static void use_the_hosts_folders(void) {
  static const char *const names[] = {"HOST_XDG_CONFIG_HOME", "HOST_XDG_DATA_HOME"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    const char *own = names[i] + strlen("HOST_");
    if (g_getenv(names[i]))
      g_setenv(own, g_getenv(names[i]), true);
    else
      g_unsetenv(own);
  }
}

int main(int argc, char **argv) {
  if (tl_host_is_apart())
    use_the_hosts_folders();
  tl_installation_use_locale();
  g_set_prgname(TL_APP_ID);
  g_set_application_name("Tautline");

  if (!gtk_init_check()) {
    g_printerr("tautline: %s\n", _("The display cannot be opened. Try “tautline report” instead."));
    return EXIT_FAILURE;
  }
  g_autoptr(AdwApplication) application = tl_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
