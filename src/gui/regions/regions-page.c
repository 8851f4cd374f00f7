#include "config.h"

#include "gui/regions/regions-page.h"

#include "core/report/openmp-sheets.h"
#include "gui/curve.h"
#include "gui/picture.h"
#include "gui/sheet-view.h"

#include <glib/gi18n.h>

GtkWidget *tl_regions_page_new(TlViewState *state) {
  const TlRun *run = tl_view_state_run(state);
  GtkWidget *page = gtk_overlay_new();
  GtkBox *box = tl_sheet_view_fill_page(page);
  gtk_box_append(box, tl_sheet_view_new(
                          tl_openmp_runs_sheet(&run, (const char *[]){_("This run")}, 1), state));
  gtk_box_append(box, tl_sheet_view_new(tl_openmp_regions_sheet(run), state));
  gtk_box_append(box, tl_sheet_view_new(tl_openmp_threads_sheet(run), state));
  gtk_box_append(box, tl_sheet_view_section(_("Estimated Speed-up, by Processors"),
                                            tl_curve_new(tl_openmp_scaling_sheet(run))));
  tl_picture_offer(page, GTK_WIDGET(box));
  return page;
}
