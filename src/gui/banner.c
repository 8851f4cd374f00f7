/* libadwaita 1.2 has no banner, and GtkInfoBar is deprecated in later versions of GTK. */
#include "config.h"

#include "gui/banner.h"

#include <glib/gi18n.h>

struct _TlBanner {
  GtkBox parent;
  GtkWidget *icon, *spinner, *label;
};

G_DEFINE_FINAL_TYPE(TlBanner, tl_banner, GTK_TYPE_BOX)

static void tl_banner_class_init(TlBannerClass *class) {}

static void tl_banner_init(TlBanner *self) {
  self->icon = gtk_image_new();
  self->spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", true, NULL);
  self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", true, "ellipsize",
                             PANGO_ELLIPSIZE_END, "single-line-mode", true, NULL);
  gtk_box_append(GTK_BOX(self), self->icon);
  gtk_box_append(GTK_BOX(self), self->spinner);
  gtk_box_append(GTK_BOX(self), self->label);
}

TlBanner *tl_banner_new(void) {
  return g_object_new(TL_TYPE_BANNER, "spacing", 8, "visible", false, NULL);
}

void tl_banner_show(TlBanner *self, TlSeverity severity, const char *text) {
  static const char *const looks[TL_N_SEVERITIES][2] = {
      [TL_SEVERITY_INFO] = {"dialog-information-symbolic", NULL},
      [TL_SEVERITY_WARNING] = {"dialog-warning-symbolic", "caution"},
      [TL_SEVERITY_ERROR] = {"dialog-error-symbolic", "fault"},
  };
  const char *const *look = looks[MIN(severity, TL_SEVERITY_ERROR)];
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  gtk_label_set_text(GTK_LABEL(self->label), valid);
  gtk_widget_set_tooltip_text(self->label, valid);
  gtk_image_set_from_icon_name(GTK_IMAGE(self->icon), look[0]);
  gtk_widget_set_css_classes(GTK_WIDGET(self), (const char *[]){"banner", look[1], NULL});
  gtk_widget_set_visible(self->icon, true);
  gtk_widget_set_visible(self->spinner, false);
  gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

void tl_banner_show_busy(TlBanner *self, const char *text) {
  tl_banner_show(self, TL_SEVERITY_INFO, text);
  gtk_widget_set_visible(self->icon, false);
  gtk_widget_set_visible(self->spinner, true);
}

GtkWidget *tl_banner_add_button(TlBanner *self, const char *label, GCallback clicked, void *data) {
  GtkWidget *button = gtk_button_new_with_mnemonic(label);
  g_signal_connect_swapped(button, "clicked", clicked, data);
  gtk_box_append(GTK_BOX(self), button);
  return button;
}

static void dismiss(GtkWidget *banner) {
  gtk_widget_set_visible(banner, false);
}

void tl_banner_add_dismissal(TlBanner *self) {
  GtkWidget *button = tl_banner_add_button(self, "", G_CALLBACK(dismiss), self);
  gtk_button_set_icon_name(GTK_BUTTON(button), "window-close-symbolic");
  gtk_button_set_has_frame(GTK_BUTTON(button), false);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Dismiss"), -1);
}
