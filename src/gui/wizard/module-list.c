/* The tick list of modules, for the wizard and for an existing result. */
#include "config.h"

#include "gui/wizard/module-list.h"

#include "core/record/activity.h"
#include "gui/wizard/level-row.h"

#include <glib/gi18n.h>

#define ROWS_AT_ONCE 6

typedef struct {
  GtkCheckButton *tick;
  GtkLabel *name;
  GtkLabel *folder;
  GtkLabel *status;
  GtkWidget *warning;
  GtkMenuButton *level;
} Row;

struct _TlModuleList {
  AdwBin parent_instance;
  GtkListBox *box;
  GArray *modules; /* TlShownModule */
  GStringChunk *strings;
  GArray *rows; /* Row, for the first so many modules */
  bool with_levels;
  bool showing;
  unsigned filling;
};

G_DEFINE_FINAL_TYPE(TlModuleList, tl_module_list, ADW_TYPE_BIN)

static unsigned position_of(void *widget) {
  GtkWidget *row = gtk_widget_get_ancestor(widget, GTK_TYPE_LIST_BOX_ROW);
  return (unsigned)gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row));
}

static void on_ticked(TlModuleList *self, GtkCheckButton *tick) {
  if (!self->showing)
    g_signal_emit_by_name(self, "interest-chosen", position_of(tick),
                          gtk_check_button_get_active(tick));
}

static void on_row_activated(TlModuleList *self, GtkListBoxRow *row) {
  GtkCheckButton *tick = g_array_index(self->rows, Row, position_of(row)).tick;
  gtk_check_button_set_active(tick, !gtk_check_button_get_active(tick));
}

static void choose_level(GtkWidget *widget, const char *action, GVariant *parameter) {
  unsigned position = 0;
  int level = 0;
  g_variant_get(parameter, "(ui)", &position, &level);
  g_signal_emit_by_name(widget, "level-chosen", position, level);
}

/* A menu costs ten times as much as the rest of a row, so it waits until it is opened. */
static void make_level_menu(GtkMenuButton *button, void *data) {
  if (gtk_menu_button_get_menu_model(button) != NULL)
    return;
  g_autoptr(GMenu) menu = g_menu_new();
  for (int level = TL_LEVEL_DEFAULT; level < TL_N_LEVELS; level++) {
    g_autoptr(GMenuItem) item = g_menu_item_new(
        level == TL_LEVEL_DEFAULT ? _("Default") : tl_term_label(TL_TERMS_LEVEL, (unsigned)level),
        NULL);
    g_menu_item_set_action_and_target(item, "modules.level", "(ui)", position_of(button), level);
    g_menu_append_item(menu, item);
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void show_row(TlModuleList *self, unsigned position) {
  const Row *row = &g_array_index(self->rows, Row, position);
  const TlShownModule *shown = &g_array_index(self->modules, TlShownModule, position);
  const TlModule *module = &shown->module;
  g_autofree char *name = g_filename_display_basename(module->path);
  g_autofree char *folder = g_path_get_dirname(module->path);
  g_autofree char *shown_folder = g_filename_display_name(folder);
  gtk_label_set_text(row->name, name);
  gtk_label_set_text(row->folder, g_str_equal(folder, ".") ? _("In any folder") : shown_folder);
  gtk_label_set_text(row->status, shown->note != NULL
                                      ? shown->note
                                      : tl_term_label(TL_TERMS_SYMBOLS, module->symbols));
  self->showing = true;
  gtk_check_button_set_active(row->tick, module->of_interest);
  self->showing = false;
  gtk_accessible_update_property(GTK_ACCESSIBLE(row->tick), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 -1);
  if (row->level == NULL)
    return;
  const char *level = tl_term_label(TL_TERMS_LEVEL, module->level);
  if (g_strcmp0(gtk_menu_button_get_label(row->level), level) != 0) /* setting it rebuilds it */
    gtk_menu_button_set_label(row->level, level);
  g_autofree char *purpose = g_strdup_printf(_("Instrumentation level of %s"), name);
  gtk_widget_set_tooltip_text(GTK_WIDGET(row->level), purpose);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row->level), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                 -1);
  gtk_widget_set_visible(row->warning, module->of_interest && module->level == TL_LEVEL_MODULES);
}

static GtkLabel *add_label(GtkWidget *box, const char *style, const char *second_style) {
  GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "css-classes",
                                 (const char *[]){style, second_style, NULL}, NULL);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(label));
  return label;
}

static void add_row(TlModuleList *self) {
  GtkWidget *line = g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-start", 10, "margin-end", 10,
                                 "margin-top", 5, "margin-bottom", 5, NULL);
  GtkWidget *names =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
  Row row = {.tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL)};
  g_signal_connect_swapped(row.tick, "toggled", G_CALLBACK(on_ticked), self);
  gtk_box_append(GTK_BOX(line), GTK_WIDGET(row.tick));
  gtk_box_append(GTK_BOX(line), names);
  row.name = add_label(names, NULL, NULL);
  row.folder = add_label(names, "caption", "dim-label");
  gtk_label_set_ellipsize(row.name, PANGO_ELLIPSIZE_MIDDLE);
  gtk_label_set_ellipsize(row.folder, PANGO_ELLIPSIZE_MIDDLE);
  row.status = add_label(line, "caption", "dim-label");
  if (self->with_levels) {
    GtkLabel *warning = add_label(names, "caption", "warning");
    g_object_set(warning, "label", tl_level_row_warning(), "wrap", TRUE, NULL);
    row.warning = GTK_WIDGET(warning);
    row.level = g_object_new(GTK_TYPE_MENU_BUTTON, "valign", GTK_ALIGN_CENTER, "has-frame", FALSE,
                             "width-request", 160, NULL);
    gtk_menu_button_set_create_popup_func(row.level, make_level_menu, NULL, NULL);
    gtk_box_append(GTK_BOX(line), GTK_WIDGET(row.level));
  }
  gtk_list_box_append(self->box, line);
  g_array_append_val(self->rows, row);
  show_row(self, self->rows->len - 1);
}

static gboolean fill(void *data) {
  TlModuleList *self = data;
  for (unsigned i = 0; i < ROWS_AT_ONCE && self->rows->len < self->modules->len; i++)
    add_row(self);
  if (self->rows->len < self->modules->len)
    return G_SOURCE_CONTINUE;
  self->filling = 0;
  return G_SOURCE_REMOVE;
}

void tl_module_list_show(TlModuleList *self, const GArray *modules, bool with_levels) {
  self->with_levels = with_levels;
  g_array_set_size(self->modules, 0);
  for (unsigned i = 0; i < modules->len; i++) {
    TlShownModule shown = g_array_index(modules, TlShownModule, i);
    shown.module.path = g_string_chunk_insert_const(self->strings, shown.module.path);
    shown.note = shown.note ? g_string_chunk_insert_const(self->strings, shown.note) : NULL;
    g_array_append_val(self->modules, shown);
  }
  while (self->rows->len > modules->len) {
    g_array_set_size(self->rows, self->rows->len - 1);
    gtk_list_box_remove(self->box, gtk_widget_get_last_child(GTK_WIDGET(self->box)));
  }
  for (unsigned position = 0; position < self->rows->len; position++)
    show_row(self, position);
  gtk_widget_set_visible(GTK_WIDGET(self), modules->len > 0);
  if (self->filling == 0)
    self->filling = g_idle_add(fill, self);
}

static void tl_module_list_dispose(GObject *object) {
  TlModuleList *self = TL_MODULE_LIST(object);
  g_clear_handle_id(&self->filling, g_source_remove);
  g_clear_pointer(&self->modules, g_array_unref);
  g_clear_pointer(&self->rows, g_array_unref);
  g_clear_pointer(&self->strings, g_string_chunk_free);
  G_OBJECT_CLASS(tl_module_list_parent_class)->dispose(object);
}

static void tl_module_list_class_init(TlModuleListClass *class) {
  G_OBJECT_CLASS(class)->dispose = tl_module_list_dispose;
  g_signal_new("interest-chosen", TL_TYPE_MODULE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
  g_signal_new("level-chosen", TL_TYPE_MODULE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_INT);
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "modules.level", "(ui)", choose_level);
}

static void tl_module_list_init(TlModuleList *self) {
  self->modules = g_array_new(FALSE, FALSE, sizeof(TlShownModule));
  self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
  self->strings = g_string_chunk_new(4096);
  self->box = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->box), "boxed-list");
  gtk_widget_add_css_class(GTK_WIDGET(self->box), "module-list");
  g_signal_connect_swapped(self->box, "row-activated", G_CALLBACK(on_row_activated), self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->box));
}
