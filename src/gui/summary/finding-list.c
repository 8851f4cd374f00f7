#include "config.h"

#include "gui/summary/finding-list.h"

#include "gui/sheet-view.h"

#include <glib/gi18n.h>

#define MOST_SHOWN 6

static const TlFinding *finding_of(GtkWidget *widget) {
  return g_object_get_data(G_OBJECT(gtk_widget_get_ancestor(widget, GTK_TYPE_LIST_BOX_ROW)),
                           "finding");
}

static void on_activated(GtkListBox *list, GtkWidget *row, TlViewState *state) {
  tl_sheet_view_follow(state, (TlSheetLink){finding_of(row)->stack, finding_of(row)->object});
}

static void on_what_if(GtkWidget *button, TlViewState *state) {
  const TlFinding *finding = finding_of(button);
  tl_view_state_select(state, &(TlSelection){TL_SELECTED_BAR, 0, finding->object, finding->stack});
  tl_view_state_set_page(state, TL_PAGE_WHAT_IF);
}

static GtkWidget *make_row(const TlFinding *finding, TlViewState *state) {
  g_autofree char *text = g_utf8_make_valid(finding->text ? finding->text : "", -1);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 18);
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand",
                                            true, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                            "width-chars", TL_NARROWEST_PARAGRAPH, NULL));
  if (finding->gain > 0) {
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("What If…"), "valign", GTK_ALIGN_CENTER, NULL);
    g_signal_connect(button, "clicked", G_CALLBACK(on_what_if), state);
    gtk_box_append(GTK_BOX(box), button);
  }
  GtkWidget *row =
      g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", finding->stack != 0, NULL);
  g_object_set_data(G_OBJECT(row), "finding", (void *)finding);
  return row;
}

GtkWidget *tl_finding_list_new(TlViewState *state) {
  const GArray *findings = tl_view_state_run(state)->findings;
  GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                                 "css-classes", (const char *[]){"boxed-list", NULL}, NULL);
  for (guint i = 0; i < MIN(findings->len, MOST_SHOWN); i++)
    gtk_list_box_append(GTK_LIST_BOX(list),
                        make_row(&g_array_index(findings, TlFinding, i), state));
  g_signal_connect(list, "row-activated", G_CALLBACK(on_activated), state);
  GtkWidget *section = tl_sheet_view_section(_("Findings"), list);
  gtk_widget_remove_css_class(list, "card");
  gtk_widget_set_visible(section, findings->len > 0);
  return section;
}
