/* tautline-window, which `tautline view` starts so that the command itself needs no GTK. */
#include "config.h"

#include "gui/application.h"

#include <glib/gi18n.h>
#include <locale.h>

int main(int argc, char **argv) {
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, TL_LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  g_set_prgname(TL_APP_ID);
  g_set_application_name("Tautline");

  if (!gtk_init_check()) {
    g_printerr("tautline: %s\n", _("The display cannot be opened. Try “tautline report” instead."));
    return EXIT_FAILURE;
  }
  g_autoptr(AdwApplication) application = tl_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
