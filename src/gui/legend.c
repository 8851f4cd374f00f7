/* Says what each colour and term means, in the place where it is used. */
#include "config.h"

#include "gui/legend.h"

#include "gui/palette.h"

#include <glib/gi18n.h>

static const char *const category_texts[TL_N_CATEGORIES] = {
    [TL_CATEGORY_CRUISE] = N_("The thread on the critical path runs and holds nobody up."),
    [TL_CATEGORY_IMPACT] = N_("The thread on the critical path keeps the next one waiting on an "
                              "object. Look here first."),
    [TL_CATEGORY_BLOCKING] = N_("The thread on the critical path sleeps, or waits for input, "
                                "output or a time-out, and holds nobody up."),
    [TL_CATEGORY_OVERHEAD] = N_("The thread on the critical path has been signalled or created, "
                                "and is not yet running."),
};
static const char *const class_texts[TL_N_CLASSES] = {
    [TL_CLASS_IDLE] = N_("No thread is running or ready to run."),
    [TL_CLASS_SERIAL] = N_("One thread works while the other processors have nothing to do."),
    [TL_CLASS_UNDER_SUBSCRIBED] = N_("Several threads work, but fewer than there are processors."),
    [TL_CLASS_PARALLEL] = N_("As many threads work as there are processors."),
    [TL_CLASS_OVER_SUBSCRIBED] = N_("More threads want to run than there are processors."),
};
static const char *const state_texts[TL_N_STATES] = {
    [TL_STATE_RUNNING] = N_("The thread is in no wait."),
    [TL_STATE_READY] = N_("The thread has been signalled or created, and is not yet running."),
    [TL_STATE_SPINNING] = N_("The thread waits for another, and uses a processor meanwhile."),
    [TL_STATE_BLOCKED] = N_("The thread sleeps, or waits for input or output."),
    [TL_STATE_UNKNOWN] = N_("The thread was not observed."),
};

const char *tl_legend_explain(TlTerms terms, unsigned value) {
  if (terms == TL_TERMS_CATEGORY)
    return _(category_texts[value]);
  return terms == TL_TERMS_CLASS ? _(class_texts[value]) : _(state_texts[value]);
}

/* A swatch outlives a change of style, so it knows its paint by its place in a palette. */
static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *offset) {
  const TlPalette *palette = tl_palette_get();
  const TlPaint *paint = G_STRUCT_MEMBER_P(palette, GPOINTER_TO_SIZE(offset));
  cairo_set_source(cr, paint->pattern);
  cairo_paint(cr);
}

static void add_entry(GtkWidget *part, const TlPaint *paint, const char *label, const char *text) {
  GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 13, "content-height", 13,
                                   "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_widget_add_css_class(swatch, "swatch");
  size_t offset = (size_t)((const char *)paint - (const char *)tl_palette_get());
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GSIZE_TO_POINTER(offset),
                                 NULL);
  tl_palette_watch(swatch);

  GtkWidget *entry = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
  gtk_box_append(GTK_BOX(entry), swatch);
  gtk_box_append(GTK_BOX(entry), gtk_label_new(label));
  gtk_widget_set_tooltip_text(entry, text);
  gtk_box_append(GTK_BOX(part), entry);
}

static GtkWidget *add_part(GtkWidget *legend, const char *title) {
  GtkWidget *part = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *label = gtk_label_new(title);
  gtk_widget_add_css_class(label, "dim-label");
  gtk_box_append(GTK_BOX(part), label);
  gtk_flow_box_append(GTK_FLOW_BOX(legend), part);
  gtk_widget_set_focusable(gtk_widget_get_parent(part), false);
  return part;
}

static void add_term(GtkWidget *part, const TlPaint *paints, TlTerms terms, unsigned value) {
  add_entry(part, &paints[value], tl_term_label(terms, value), tl_legend_explain(terms, value));
}

GtkWidget *tl_legend_new(TlLegendParts parts) {
  const TlPalette *palette = tl_palette_get();
  GtkWidget *legend = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                   "column-spacing", 24, "row-spacing", 4, NULL);
  gtk_widget_add_css_class(legend, "legend");
  if (parts & TL_LEGEND_CATEGORIES) {
    GtkWidget *part = add_part(legend, _("Shade"));
    static const TlCategory order[] = {TL_CATEGORY_IMPACT, TL_CATEGORY_OVERHEAD,
                                       TL_CATEGORY_BLOCKING, TL_CATEGORY_CRUISE};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
      add_term(part, palette->categories, TL_TERMS_CATEGORY, order[i]);
  }
  if (parts & TL_LEGEND_CLASSES) {
    GtkWidget *part = add_part(legend, _("Hue"));
    for (unsigned level = 0; level < TL_N_CLASSES; level++)
      add_term(part, palette->classes, TL_TERMS_CLASS, level);
  }
  if (parts & TL_LEGEND_STATES) {
    GtkWidget *part = add_part(legend, _("Thread"));
    for (unsigned state = 0; state < TL_N_STATES; state++) {
      if (state == TL_STATE_BLOCKED)
        add_entry(part, &palette->waiting, _("Waiting"),
                  _("The thread cannot go on until another acts on an object."));
      add_term(part, palette->states, TL_TERMS_STATE, state);
    }
  }
  return legend;
}
