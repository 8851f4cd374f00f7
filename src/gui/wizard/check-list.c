/* Lists what the readiness checks found. */
#include "config.h"

#include "gui/wizard/check-list.h"

#include "core/record/activity-check.h"
#include "core/record/readiness.h"

#include <glib/gi18n.h>

struct _TlCheckList {
  AdwPreferencesGroup parent_instance;
  GPtrArray *rows;
  bool quiet;
};

G_DEFINE_FINAL_TYPE(TlCheckList, tl_check_list, ADW_TYPE_PREFERENCES_GROUP)

static void add_row(TlCheckList *self, const char *icon_name, const char *style, const char *text,
                    const char *remedy) {
  GtkWidget *row = adw_action_row_new();
  g_autofree char *title = g_markup_escape_text(text, -1);
  g_autofree char *subtitle = g_markup_escape_text(remedy != NULL ? remedy : "", -1);
  g_object_set(row, "title", title, "subtitle", subtitle, NULL);
  GtkWidget *icon = gtk_image_new_from_icon_name(icon_name);
  gtk_widget_add_css_class(icon, style);
  adw_action_row_add_prefix(ADW_ACTION_ROW(row), icon);
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), row);
  g_ptr_array_add(self->rows, row);
}

static void add_check(TlCheckList *self, TlSeverity severity, const char *text,
                      const char *remedy) {
  static const char *const looks[TL_N_SEVERITIES][2] = {
      [TL_SEVERITY_INFO] = {"dialog-information-symbolic", "accent"},
      [TL_SEVERITY_WARNING] = {"dialog-warning-symbolic", "warning"},
      [TL_SEVERITY_ERROR] = {"dialog-error-symbolic", "error"},
  };
  add_row(self, looks[severity][0], looks[severity][1], text, remedy);
}

static void show_checks(TlCheckList *self, TlDraft *draft) {
  const TlInspection *inspection = tl_draft_get_inspection(draft);
  if (inspection == NULL)
    return;
  while (self->rows->len > 0)
    adw_preferences_group_remove(ADW_PREFERENCES_GROUP(self),
                                 g_ptr_array_steal_index(self->rows, self->rows->len - 1));

  for (unsigned i = 0; i < inspection->checks->len; i++) {
    const TlCheck *check = inspection->checks->pdata[i];
    if (!self->quiet || !check->prevents_launch)
      add_check(self, check->severity, check->text, check->remedy);
  }
  if (!self->quiet && self->rows->len == 0) {
    g_autoptr(GError) error = NULL;
    if (tl_activity_check(tl_draft_get_activity(draft), &error))
      add_row(self, "emblem-ok-symbolic", "success", _("The program is ready to record."), NULL);
    else
      add_check(self, TL_SEVERITY_ERROR, error->message, NULL);
  }
  gtk_widget_set_visible(GTK_WIDGET(self), self->rows->len > 0);
}

void tl_check_list_watch(TlCheckList *self, TlDraft *draft, bool quiet) {
  self->quiet = quiet;
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  g_signal_connect_object(draft, "inspected", G_CALLBACK(show_checks), self, G_CONNECT_SWAPPED);
  show_checks(self, draft);
}

static void tl_check_list_finalize(GObject *object) {
  g_ptr_array_unref(TL_CHECK_LIST(object)->rows);
  G_OBJECT_CLASS(tl_check_list_parent_class)->finalize(object);
}

static void tl_check_list_class_init(TlCheckListClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_check_list_finalize;
}

static void tl_check_list_init(TlCheckList *self) {
  self->rows = g_ptr_array_new();
}
