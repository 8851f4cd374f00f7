/* Edits the settings that the window and the command share. */
#include "config.h"

#include "gui/wizard/preferences.h"

#include "core/record/settings.h"
#include "gui/alert.h"
#include "gui/wizard/level-row.h"

#include <glib/gi18n.h>

struct _TlPreferences {
  AdwPreferencesWindow parent_instance;
  AdwComboRow *user_level;
  AdwComboRow *system_level;
};

G_DEFINE_FINAL_TYPE(TlPreferences, tl_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static void save_level(TlPreferences *self, GParamSpec *spec, AdwComboRow *row) {
  g_autoptr(TlSettings) settings = tl_settings_load();
  *(row == self->user_level ? &settings->user_level : &settings->system_level) =
      adw_combo_row_get_selected(row);
  g_autoptr(GError) error = NULL;
  if (!tl_settings_save(settings, &error))
    tl_alert_show(GTK_WIDGET(self), &(TlAlert){_("Cannot Save Preferences"), error->message}, NULL,
                  NULL);
}

static void bind_level(TlPreferences *self, AdwComboRow *row, TlLevel level) {
  adw_combo_row_set_selected(row, level);
  g_signal_connect_object(row, "notify::selected", G_CALLBACK(save_level), self, G_CONNECT_SWAPPED);
}

GtkWindow *tl_preferences_new(GtkWindow *parent) {
  return g_object_new(TL_TYPE_PREFERENCES, "transient-for", parent, NULL);
}

static void tl_preferences_class_init(TlPreferencesClass *class) {
  g_type_ensure(TL_TYPE_LEVEL_ROW);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/preferences.ui");
  gtk_widget_class_bind_template_child(widget_class, TlPreferences, user_level);
  gtk_widget_class_bind_template_child(widget_class, TlPreferences, system_level);
}

static void tl_preferences_init(TlPreferences *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_autoptr(TlSettings) settings = tl_settings_load();
  bind_level(self, self->user_level, settings->user_level);
  bind_level(self, self->system_level, settings->system_level);
}
