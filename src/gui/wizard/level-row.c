/* The row for an instrumentation level, in the wizard and in the preferences. */
#include "config.h"

#include "gui/wizard/level-row.h"

#include "core/model/terms.h"

#include <glib/gi18n.h>

struct _TlLevelRow {
  AdwComboRow parent_instance;
  GtkWidget *warning_icon;
  bool own_code;
};

G_DEFINE_FINAL_TYPE(TlLevelRow, tl_level_row, ADW_TYPE_COMBO_ROW)

const char *tl_level_row_warning(void) {
  return _("Results will be less accurate: waits in this code are not recorded.");
}

static void explain(TlLevelRow *self) {
  static const char *const meanings[TL_N_LEVELS] = {
      [TL_LEVEL_MODULES] = N_("Only their loading and their threads"),
      [TL_LEVEL_API] = N_("Every wait and signal, with its stack"),
      [TL_LEVEL_ALL] = N_("Also locks taken without waiting, for exact hold times"),
  };
  unsigned level = adw_combo_row_get_selected(ADW_COMBO_ROW(self));
  if (level >= TL_N_LEVELS) /* while the row is being disposed */
    return;
  bool warn = self->own_code && level == TL_LEVEL_MODULES;
  gtk_widget_set_visible(self->warning_icon, warn);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self),
                              warn ? tl_level_row_warning() : _(meanings[level]));
}

static void tl_level_row_set_property(GObject *object, unsigned id, const GValue *value,
                                      GParamSpec *spec) {
  TL_LEVEL_ROW(object)->own_code = g_value_get_boolean(value);
}

static void tl_level_row_class_init(TlLevelRowClass *class) {
  G_OBJECT_CLASS(class)->set_property = tl_level_row_set_property;
  g_object_class_install_property(
      G_OBJECT_CLASS(class), 1,
      g_param_spec_boolean("own-code", NULL, NULL, FALSE, G_PARAM_WRITABLE));
}

static void tl_level_row_init(TlLevelRow *self) {
  self->warning_icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");
  gtk_widget_add_css_class(self->warning_icon, "warning");
  adw_action_row_add_suffix(ADW_ACTION_ROW(self), self->warning_icon);

  g_autoptr(GtkStringList) levels = gtk_string_list_new(NULL);
  for (TlLevel level = 0; level < TL_N_LEVELS; level++)
    gtk_string_list_append(levels, tl_term_label(TL_TERMS_LEVEL, level));
  adw_combo_row_set_model(ADW_COMBO_ROW(self), G_LIST_MODEL(levels));
  adw_combo_row_set_selected(ADW_COMBO_ROW(self), TL_LEVEL_API);
  g_signal_connect(self, "notify::selected", G_CALLBACK(explain), NULL);
  explain(self);
}
