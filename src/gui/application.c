/* Starts the toolkit, and opens a window for each file. */
#include "config.h"

#include "gui/application.h"

#include "core/record/installation.h"
#include "core/record/settings.h"
#include "gui/alert.h"
#include "gui/toolkit.h"
#include "gui/window.h"
#include "gui/wizard/preferences.h"

#include <glib/gi18n.h>

#define SETTINGS_GROUP "Window"

static const char *const accelerators[][2] = {
    {"win.new-activity", "<Ctrl>n"},
    {"win.open", "<Ctrl>o"},
    {"win.close-result", "<Ctrl>w"},
    {"win.save-picture", "<Ctrl><Shift>s"},
    {"win.sidebar", "F9"},
    {"win.back", "<Alt>Left"},
    {"win.forward", "<Alt>Right"},
    {"win.page::summary", "<Ctrl>1"},
    {"win.page::profile", "<Ctrl>2"},
    {"win.page::timeline", "<Ctrl>3"},
    {"win.page::source", "<Ctrl>4"},
    {"win.page::what-if", "<Ctrl>5"},
    {"app.help", "F1"},
    {"app.preferences", "<Ctrl>comma"},
    {"app.quit", "<Ctrl>q"},
};

static void show_preferences(GSimpleAction *action, GVariant *parameter, void *application) {
  gtk_window_present(tl_preferences_new(gtk_application_get_active_window(application)));
}

static void show_help(GSimpleAction *action, GVariant *parameter, void *application) {
  GtkWindow *window = gtk_application_get_active_window(application);
  g_autoptr(GError) error = NULL;
  g_autofree char *page = tl_installation_find(TL_PART_MANUAL, &error);
  g_autofree char *address = page ? g_filename_to_uri(page, NULL, &error) : NULL;
  if (address)
    gtk_show_uri(window, address, GDK_CURRENT_TIME);
  else
    tl_alert_show(GTK_WIDGET(window), &(TlAlert){_("The File Could Not Be Opened"), error->message},
                  NULL, NULL);
}

static void show_about(GSimpleAction *action, GVariant *parameter, void *application) {
  adw_show_about_window(
      gtk_application_get_active_window(application), "application-name", "Tautline",
      "application-icon", TL_APP_ID, "version", TL_VERSION, "comments",
      _("Finds what holds a threaded program up, and on which source line."), NULL);
}

/* Window by window, so that one with a running program can ask first. */
static void quit(GSimpleAction *action, GVariant *parameter, void *application) {
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
  for (const GList *window = windows; window; window = window->next)
    gtk_window_close(window->data);
}

static void apply_style(GAction *action, GVariant *style) {
  const char *name = g_variant_get_string(style, NULL);
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     g_str_equal(name, "light")  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                     : g_str_equal(name, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                 : ADW_COLOR_SCHEME_DEFAULT);
  g_simple_action_set_state(G_SIMPLE_ACTION(action), style);
}

static void choose_style(GSimpleAction *action, GVariant *style, void *application) {
  apply_style(G_ACTION(action), style);
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_key_file_set_string(settings->keys, SETTINGS_GROUP, "Style", g_variant_get_string(style, NULL));
  g_autoptr(GError) error = NULL;
  if (!tl_settings_save(settings, &error))
    tl_alert_show(GTK_WIDGET(gtk_application_get_active_window(application)),
                  &(TlAlert){_("The Style Will Not Be Remembered"), error->message}, NULL, NULL);
}

static const GActionEntry actions[] = {
    {"preferences", show_preferences},
    {"help", show_help},
    {"about", show_about},
    {"quit", quit},
    {"style", NULL, "s", "'desktop'", choose_style},
};

/* Under a prefix of its own, the schema is not among the system's. */
static GSettings *open_window_settings(void) {
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  g_autofree char *compiled = tl_installation_find(TL_PART_SCHEMAS, NULL);
  g_autofree char *folder = compiled ? g_path_get_dirname(compiled) : NULL;
  g_autoptr(GSettingsSchemaSource) own =
      folder ? g_settings_schema_source_new_from_directory(folder, system, true, NULL) : NULL;
  g_autoptr(GSettingsSchema) schema =
      own || system ? g_settings_schema_source_lookup(own ? own : system, TL_APP_ID, true) : NULL;
  return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

static void remember_size(GtkApplication *application, GtkWindow *window) {
  if (!TL_IS_WINDOW(window))
    return;
  static const char *const keys[] = {"default-width", "default-height", "maximized"};
  g_autoptr(GSettings) settings = open_window_settings();
  for (size_t i = 0; settings && i < G_N_ELEMENTS(keys); i++)
    g_settings_bind(settings, keys[i], window, keys[i],
                    G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES);
}

static void on_startup(GtkApplication *application) {
  tl_toolkit_init();
  g_signal_connect(application, "window-added", G_CALLBACK(remember_size), NULL);
  gtk_window_set_default_icon_name(TL_APP_ID);
  GActionMap *map = G_ACTION_MAP(application);
  g_action_map_add_action_entries(map, actions, G_N_ELEMENTS(actions), application);
  for (size_t i = 0; i < G_N_ELEMENTS(accelerators); i++)
    gtk_application_set_accels_for_action(application, accelerators[i][0],
                                          (const char *[]){accelerators[i][1], NULL});

  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autofree char *style = g_key_file_get_string(settings->keys, SETTINGS_GROUP, "Style", NULL);
  if (style)
    apply_style(g_action_map_lookup_action(map, "style"), g_variant_new_string(style));
}

static void on_open(GtkApplication *application, GFile **files, int count) {
  TlWindow *window = tl_window_new(application);
  gtk_window_present(GTK_WINDOW(window));
  for (int i = 0; i < count; i++)
    if (g_file_peek_path(files[i]))
      tl_window_open(window, g_file_peek_path(files[i]));
}

static void on_activate(GtkApplication *application) {
  on_open(application, NULL, 0);
}

AdwApplication *tl_application_new(void) {
  AdwApplication *application =
      adw_application_new(TL_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);
  g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
  return application;
}
