/* There are never many chips, so each change makes them all anew. */
#include "config.h"

#include "gui/chips.h"

#include <glib/gi18n.h>

#define TL_TYPE_CHIPS (tl_chips_get_type())
G_DECLARE_FINAL_TYPE(TlChips, tl_chips, TL, CHIPS, GtkBox)

struct _TlChips {
  GtkBox parent;
  TlViewState *state;
  TlChanges shown;
};

G_DEFINE_FINAL_TYPE(TlChips, tl_chips, GTK_TYPE_BOX)

/* What a chip removes, where that is no filter's index. */
enum {
  RANGE = -1,
  CPUS = -2,
};

static void remove_chip(GtkWidget *widget, const char *name, GVariant *parameter) {
  TlViewState *state = TL_CHIPS(widget)->state;
  int which = g_variant_get_int32(parameter);
  if (which == RANGE) {
    tl_view_state_remember(state);
    tl_view_state_set_range(state, (TlRange){0});
  } else if (which == CPUS) {
    tl_view_state_set_cpus(state, 0);
  } else {
    g_autoptr(GArray) filters = g_array_copy(tl_view_state_now(state)->filters);
    tl_view_state_set_filters(state, g_array_remove_index(filters, (guint)which));
  }
}

/* Takes text. */
static void add_chip(TlChips *self, char *text, int which) {
  g_autofree char *label = text;
  g_autofree char *purpose = g_strdup_printf(_("Remove “%s”"), label);
  GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append(GTK_BOX(content), g_object_new(GTK_TYPE_LABEL, "label", label, "ellipsize",
                                                PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append(GTK_BOX(content), gtk_image_new_from_icon_name("window-close-symbolic"));
  GtkWidget *chip = g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", purpose, NULL);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(chip), "i", which);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(chip), "chips.remove");
  gtk_accessible_update_property(GTK_ACCESSIBLE(chip), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose, -1);
  gtk_box_append(GTK_BOX(self), chip);
}

static void on_changed(TlChips *self, unsigned changes) {
  if (!(changes & self->shown))
    return;
  for (GtkWidget *chip; (chip = gtk_widget_get_first_child(GTK_WIDGET(self)));)
    gtk_box_remove(GTK_BOX(self), chip);
  const TlViewpoint *now = tl_view_state_now(self->state);
  if (self->shown & TL_CHANGED_RANGE && tl_view_state_has_range(self->state)) {
    g_autofree char *start = tl_time_format(now->range.start);
    g_autofree char *length = tl_time_format(now->range.end - now->range.start);
    add_chip(self, g_strdup_printf(_("Range: %s from %s"), length, start), RANGE);
  }
  if (self->shown & TL_CHANGED_CPUS && now->cpus)
    add_chip(self,
             g_strdup_printf(ngettext("As if on %u processor", "As if on %u processors", now->cpus),
                             now->cpus),
             CPUS);
  for (guint i = 0; self->shown & TL_CHANGED_FILTERS && i < now->filters->len; i++)
    add_chip(
        self,
        tl_filter_label(&g_array_index(now->filters, TlFilter, i), tl_view_state_run(self->state)),
        (int)i);
  gtk_widget_set_visible(GTK_WIDGET(self), gtk_widget_get_first_child(GTK_WIDGET(self)) != NULL);
}

static void dispose(GObject *object) {
  g_clear_object(&TL_CHIPS(object)->state);
  G_OBJECT_CLASS(tl_chips_parent_class)->dispose(object);
}

static void tl_chips_class_init(TlChipsClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "chips.remove", "i", remove_chip);
}

static void tl_chips_init(TlChips *self) {
  gtk_widget_add_css_class(GTK_WIDGET(self), "chips");
}

GtkWidget *tl_chips_new(TlViewState *state, TlChanges shown) {
  TlChips *self = g_object_new(TL_TYPE_CHIPS, "spacing", 6, NULL);
  self->state = g_object_ref(state);
  self->shown = shown;
  g_signal_connect_object(state, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  on_changed(self, shown);
  return GTK_WIDGET(self);
}
