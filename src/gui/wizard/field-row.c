/* The wizard's text field, which shows its own mistakes and keeps names that are not UTF-8. */
#include "config.h"

#include "gui/wizard/field-row.h"

#include "gui/file-chooser.h"

#include <glib/gi18n.h>

struct _TlFieldRow {
  AdwPreferencesRow parent_instance;
  GtkEntry *entry;
  GtkWidget *choose;
  GtkWidget *mistake_box;
  GtkLabel *mistake;
  GtkButton *offer;

  GtkFileChooserAction action;
  char *value;
  bool showing; /* the entry is being set from the value */
  TlDraft *draft;
  char **bound;
};

enum {
  PROP_PLACEHOLDER = 1,
  PROP_CHOOSES,
};

G_DEFINE_FINAL_TYPE(TlFieldRow, tl_field_row, ADW_TYPE_PREFERENCES_ROW)

const char *tl_field_row_get_value(TlFieldRow *self) {
  return self->value != NULL ? self->value : "";
}

void tl_field_row_set_value(TlFieldRow *self, const char *value) {
  if (g_str_equal(tl_field_row_get_value(self), value != NULL ? value : ""))
    return;
  tl_activity_set_text(&self->value, value);
  g_autofree char *shown = g_utf8_make_valid(tl_field_row_get_value(self), -1);
  self->showing = true;
  gtk_editable_set_text(GTK_EDITABLE(self->entry), shown);
  gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
  self->showing = false;
}

void tl_field_row_set_mistake(TlFieldRow *self, const char *text, const char *offer) {
  gtk_widget_set_visible(self->mistake_box, text != NULL);
  gtk_label_set_text(self->mistake, text != NULL ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(self->offer), offer != NULL);
  if (offer != NULL)
    gtk_button_set_label(self->offer, offer);

  /* What one click mends is not painted as an error. */
  bool error = text != NULL && offer == NULL;
  (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->entry),
                                                                   "error");
  (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->mistake),
                                                                   "error");
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                              text ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                              -1);
}

void tl_field_row_check(TlFieldRow *self, const TlActivity *activity, TlActivityField field) {
  g_autoptr(GError) error = NULL;
  bool right = tl_activity_check_field(activity, field, &error);
  tl_field_row_set_mistake(self, right ? NULL : error->message, NULL);
}

static void show_bound(TlFieldRow *self) {
  tl_field_row_set_value(self, *self->bound);
}

void tl_field_row_bind(TlFieldRow *self, TlDraft *draft, char **text) {
  self->draft = g_object_ref(draft);
  self->bound = text;
  g_signal_connect_object(draft, "changed", G_CALLBACK(show_bound), self, G_CONNECT_SWAPPED);
  show_bound(self);
}

static void announce_edit(TlFieldRow *self) {
  if (self->bound != NULL) {
    tl_activity_set_text(self->bound, self->value);
    tl_draft_changed(self->draft);
  }
  g_signal_emit_by_name(self, "edited");
}

static void on_entry_changed(TlFieldRow *self) {
  if (self->showing)
    return;
  g_free(self->value);
  self->value = g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry)));
  if (gtk_widget_get_visible(self->choose)) {
    g_strstrip(self->value);
    if (g_str_equal(self->value, "~") || g_str_has_prefix(self->value, "~/")) {
      g_autofree char *typed = self->value;
      self->value = g_strconcat(g_get_home_dir(), typed + 1, NULL);
    }
  }
  announce_edit(self);
}

static void on_chosen(GtkWidget *asker, const char *path, void *data) {
  tl_field_row_set_value(TL_FIELD_ROW(asker), path);
  announce_edit(TL_FIELD_ROW(asker));
  gtk_widget_grab_focus(asker);
}

static void on_choose(TlFieldRow *self) {
  const TlActivity *activity = tl_draft_get_activity(self->draft);
  g_autofree char *folder = tl_activity_path(activity, ".");
  TlFileQuestion question = {
      .action = self->action,
      .title = gtk_widget_get_tooltip_text(self->choose),
      .folder = folder,
  };
  tl_file_chooser_ask(GTK_WIDGET(self), &question, on_chosen, NULL);
}

static void on_offer(TlFieldRow *self) {
  g_signal_emit_by_name(self, "offer-taken");
}

static gboolean on_drop(TlFieldRow *self, const GValue *value) {
  const char *path = g_file_peek_path(g_value_get_object(value));
  if (path != NULL)
    on_chosen(GTK_WIDGET(self), path, NULL);
  return path != NULL;
}

static void add_chooser(TlFieldRow *self, GtkFileChooserAction action) {
  self->action = action;
  gtk_widget_set_visible(self->choose, TRUE);
  const char *purpose =
      action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER ? _("Choose a Folder") : _("Choose a File");
  gtk_widget_set_tooltip_text(self->choose, purpose);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->choose), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 purpose, -1);
  /* Ahead of the entry, which would take a dropped file as the text of its URI. */
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(target), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}

static gboolean tl_field_row_grab_focus(GtkWidget *widget) {
  return gtk_entry_grab_focus_without_selecting(TL_FIELD_ROW(widget)->entry);
}

/* A list row takes the focus itself before its children. Here only they have a use for it. */
static gboolean tl_field_row_focus(GtkWidget *widget, GtkDirectionType direction) {
  return gtk_widget_child_focus(gtk_widget_get_first_child(widget), direction);
}

static void tl_field_row_set_property(GObject *object, unsigned id, const GValue *value,
                                      GParamSpec *spec) {
  TlFieldRow *self = TL_FIELD_ROW(object);
  if (id == PROP_PLACEHOLDER)
    gtk_entry_set_placeholder_text(self->entry, g_value_get_string(value));
  else
    add_chooser(self, (GtkFileChooserAction)g_value_get_enum(value));
}

static void tl_field_row_finalize(GObject *object) {
  TlFieldRow *self = TL_FIELD_ROW(object);
  g_free(self->value);
  g_clear_object(&self->draft);
  G_OBJECT_CLASS(tl_field_row_parent_class)->finalize(object);
}

static void tl_field_row_class_init(TlFieldRowClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->set_property = tl_field_row_set_property;
  object_class->finalize = tl_field_row_finalize;
  g_object_class_install_property(
      object_class, PROP_PLACEHOLDER,
      g_param_spec_string("placeholder", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property(
      object_class, PROP_CHOOSES,
      g_param_spec_enum("chooses", NULL, NULL, GTK_TYPE_FILE_CHOOSER_ACTION,
                        GTK_FILE_CHOOSER_ACTION_OPEN, G_PARAM_WRITABLE));
  g_signal_new("edited", TL_TYPE_FIELD_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("offer-taken", TL_TYPE_FIELD_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);

  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->grab_focus = tl_field_row_grab_focus;
  widget_class->focus = tl_field_row_focus;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/field-row.ui");
  gtk_widget_class_bind_template_child(widget_class, TlFieldRow, entry);
  gtk_widget_class_bind_template_child(widget_class, TlFieldRow, choose);
  gtk_widget_class_bind_template_child(widget_class, TlFieldRow, mistake_box);
  gtk_widget_class_bind_template_child(widget_class, TlFieldRow, mistake);
  gtk_widget_class_bind_template_child(widget_class, TlFieldRow, offer);
  gtk_widget_class_bind_template_callback(widget_class, on_entry_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_choose);
  gtk_widget_class_bind_template_callback(widget_class, on_offer);
}

static void tl_field_row_init(TlFieldRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
