/* Loads what the widgets expect to find: see data/tautline.gresource.xml. */
#include "gui/toolkit.h"

#include "data/resources.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define PREFIX "/org/tautline/Tautline/"

void tl_toolkit_init(void) {
  adw_init();
  gtk_source_init();
  GdkDisplay *display = gdk_display_get_default();
  gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display), PREFIX "icons");
  /* Naming the resource also makes the linker take it from the static library. */
  g_auto(GStrv) sheets = g_resource_enumerate_children(tl_get_resource(), PREFIX "css", 0, NULL);
  for (char **sheet = sheets; *sheet; sheet++) {
    g_autofree char *path = g_strconcat(PREFIX "css/", *sheet, NULL);
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(provider, path);
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  }
}
