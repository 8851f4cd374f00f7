/* A label that can never push the window wider. */
#include "gui/source/caption.h"

GtkLabel *tl_caption_add(GtkWidget *box, const char *text, const char *css_class) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, NULL);
  if (css_class)
    gtk_widget_add_css_class(label, css_class);
  gtk_box_append(GTK_BOX(box), label);
  return GTK_LABEL(label);
}
